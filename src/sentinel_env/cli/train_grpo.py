"""sentinel-env train grpo."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import console, interval, number, print_table, progress_bar
from sentinel_env.cli.coverage import print_coverage
from sentinel_env.core.fields import validate
from sentinel_env.core.registry import DEFAULT_ENV, get_spec
from sentinel_env.evaluation.sampling import shared_rows_warning
from sentinel_env.training.grpo import GrpoSettings

if TYPE_CHECKING:
    from sentinel_env.training.grpo.game import Game
    from sentinel_env.training.grpo.report import GrpoReport
    from sentinel_env.training.grpo.run import OnProgress

_DEFAULT = GrpoSettings()
_LOG_LINES_A_STAGE = 20


def _setting(name: str, panel: str) -> Any:
    """The flag for one of the settings, with that setting's description."""
    setting, flag = GrpoSettings.model_fields[name], name.replace("_", "-")
    spelling = f"--{flag}/--no-{flag}" if setting.default is True else f"--{flag}"
    return typer.Option(spelling, help=setting.description, rich_help_panel=panel)


def grpo(
    context: typer.Context,
    env: flags.EnvFlag = DEFAULT_ENV,
    task: flags.TaskFlag = None,
    option: flags.OptionsFlag = None,
    data: flags.DataFlag = None,
    url: Annotated[str | None, typer.Option(help="Play on this server, not in process.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check prompts and rewards; needs no torch.")
    ] = False,
    output: Annotated[Path, _setting("output", "Run")] = _DEFAULT.output,
    resume: Annotated[bool, _setting("resume", "Run")] = False,
    episodes: Annotated[int, _setting("episodes", "Run")] = _DEFAULT.episodes,
    save_every: Annotated[int, _setting("save_every", "Run")] = _DEFAULT.save_every,
    seed: Annotated[int, _setting("seed", "Run")] = _DEFAULT.seed,
    model: Annotated[str, _setting("model", "Model")] = _DEFAULT.model,
    adapter: Annotated[Path | None, _setting("adapter", "Model")] = None,
    lora_rank: Annotated[int, _setting("lora_rank", "Model")] = _DEFAULT.lora_rank,
    load_in_4bit: Annotated[bool, _setting("load_in_4bit", "Model")] = False,
    precision: Annotated[str, _setting("precision", "Model")] = _DEFAULT.precision,
    compact: Annotated[bool, _setting("compact", "Model")] = False,
    max_reply_tokens: Annotated[
        int, _setting("max_reply_tokens", "Model")
    ] = _DEFAULT.max_reply_tokens,
    teacher: Annotated[str | None, _setting("teacher", "Learning")] = None,
    warm_start_steps: Annotated[int, _setting("warm_start_steps", "Learning")] = 0,
    warm_start_rate: Annotated[
        float, _setting("warm_start_rate", "Learning")
    ] = _DEFAULT.warm_start_rate,
    steps: Annotated[int, _setting("steps", "Learning")] = _DEFAULT.steps,
    learning_rate: Annotated[float, _setting("learning_rate", "Learning")] = _DEFAULT.learning_rate,
    batch_size: Annotated[int, _setting("batch_size", "Learning")] = _DEFAULT.batch_size,
    accumulate: Annotated[int, _setting("accumulate", "Learning")] = _DEFAULT.accumulate,
    group_size: Annotated[int, _setting("group_size", "Learning")] = _DEFAULT.group_size,
    temperature: Annotated[float, _setting("temperature", "Learning")] = _DEFAULT.temperature,
    kl_weight: Annotated[float, _setting("kl_weight", "Learning")] = _DEFAULT.kl_weight,
    finish_with: Annotated[str, _setting("finish_with", "Learning")] = _DEFAULT.finish_with,
    legal_only: Annotated[bool, _setting("legal_only", "Learning")] = False,
    column: flags.ColumnsFlag = None,
    hold_out: flags.HoldOutFlag = None,
    score_on: Annotated[str, _setting("score_on", "Run")] = _DEFAULT.score_on,
    score_before: Annotated[bool, _setting("score_before", "Run")] = True,
    lora_layers: Annotated[int | None, _setting("lora_layers", "Model")] = None,
    terse: Annotated[bool, _setting("terse", "Model")] = False,
    reward: Annotated[str, _setting("reward", "Learning")] = _DEFAULT.reward,
    deals: Annotated[int, _setting("deals", "Learning")] = _DEFAULT.deals,
    all_replies: Annotated[bool, _setting("all_replies", "Learning")] = False,
    entropy_weight: Annotated[float, _setting("entropy_weight", "Learning")] = 0.0,
) -> None:
    """Train a language model's LoRA adapter with GRPO, and score it before and after."""
    from sentinel_env.training.grpo import train_grpo
    from sentinel_env.training.grpo.folder import protect
    from sentinel_env.training.grpo.game import Game

    given = [name for name in GrpoSettings.model_fields if flags.was_given(context, name)]
    settings = validate(GrpoSettings, {name: context.params[name] for name in given})
    spec = get_spec(env, data, columns=flags.columns(column), hold_out=hold_out)
    options = flags.reset_options("named", option) | ({"task_type": task} if task else {})
    connect = flags.connector(url)
    # Under `accelerate launch`, only the first process speaks.
    speaks = os.environ.get("RANK", "0") == "0"
    if dry_run:
        if speaks and (warning := shared_rows_warning(spec, options)):
            console(stderr=True).print(warning, soft_wrap=True)
        game = Game(spec, options, teacher=teacher, compact=compact, terse=terse, connect=connect)
        with closing(game):
            game.check(settings)
            _print_dry_run(game, range(seed, seed + max(1, episodes)), settings)
        return
    protect(output, [("--data", data)])
    if not speaks:
        train_grpo(spec, settings, options, connect=connect)
        return
    with _progress() as on_progress:
        report = train_grpo(spec, settings, options, connect=connect, on_progress=on_progress)
    _print_report(report)
    print_coverage(report.results)
    console().print(f"Wrote adapter/, report.json and curve.svg in {output}")


@contextmanager
def _progress() -> Iterator["OnProgress"]:
    """A bar for each stage on a terminal; in a log, a line now and then."""
    errors = console(stderr=True)

    def write_line(stage: str, done: int, total: int) -> None:
        if done == total or done % max(1, total // _LOG_LINES_A_STAGE) == 0:
            errors.print(f"{stage} {done}/{total}")

    if not errors.is_terminal:
        yield write_line
        return
    with progress_bar() as progress:
        bars = {}

        def move_bar(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                bars[stage] = progress.add_task(stage, total=total)
            progress.update(bars[stage], completed=done)

        yield move_bar


def _print_dry_run(game: "Game", seeds: range, settings: GrpoSettings) -> None:
    from sentinel_env.training.grpo.dry_run import dry_episode

    deals = settings.deals if settings.reward == "move_values" else None
    episodes = [dry_episode(game, seed, deals) for seed in seeds]
    for message in episodes[0].first_prompt:
        console().print(f"[{message['role']}]\n{message['content']}\n")
    console().print(f"[{game.teacher.name} replies]\n{episodes[0].first_reply}\n")
    print_table(
        f"Dry run of {game.spec.name} {game.task}: no model was loaded, and nothing was trained",
        ["seed", "turns", "teacher's score", "turns where rewards differ", "mean reward spread"],
        [
            [each.seed, each.turns, number(each.score), each.turns_with_signal, number(each.spread)]
            for each in episodes
        ],
    )


def _print_report(report: "GrpoReport") -> None:
    from sentinel_env.training.grpo.report import STAGES

    gaps = {(each.policy, each.baseline): each for each in report.differences}
    rows, previous = [], ""
    for result in report.results:
        name, mix = result.policy, report.mixes[result.policy]
        gap = gaps[name, previous] if previous in STAGES else None
        change = f"{gap.difference:+.3f} ({interval(gap.ci95)})" if gap else ""
        move, share = next(iter(mix.shares.items()))
        scores = [number(result.score), interval(result.ci95), change]
        rows.append([name, *scores, f"{mix.readable:.1%}", f"{move} ({share:.0%})"])
        previous = name
    if rows:
        first, split = report.results[0], report.settings["score_on"]
        headings = ["score", "95% interval", "gap to the stage above (paired)", "readable"]
        title = f"{first.env} {first.task}, {first.episodes:,} {split} episodes"
        print_table(title, ["policy", *headings, "commonest move"], rows)
    if report.steps and all(step.tied_groups == 1 for step in report.steps):
        console(stderr=True).print(
            "warning: the rewards tied in every group, so GRPO learned nothing; "
            "try --warm-start-steps, --legal-only or a higher --temperature"
        )
