"""sentinel-env bench."""

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
import yaml

from sentinel_env.cli.console import interval, number, print_table, printable, progress_bar
from sentinel_env.core.errors import InvalidInputError, SentinelError, quote, require_extra
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.reports import prepare_outputs, save_report, write_file
from sentinel_env.evaluation.bench import cost, page
from sentinel_env.evaluation.bench.folder import (
    EPISODES,
    PAGE,
    REPORT,
    BenchEpisode,
    Episodes,
    read_folder,
    reply_settings,
)
from sentinel_env.evaluation.bench.report import BenchReport, build_report
from sentinel_env.evaluation.bench.suite import SUITE, Entry, choose, task_title
from sentinel_env.evaluation.journal import appending, mend

if TYPE_CHECKING:
    from sentinel_env.adapters.inspect_runner import Attempt

_MAX_EPISODES = 10_000


def bench(
    model: Annotated[
        list[str] | None, typer.Option(help="One of Inspect's model names; may be repeated.")
    ] = None,
    env: Annotated[
        list[str] | None, typer.Option(help="Only this environment; may be repeated.")
    ] = None,
    episodes: Annotated[
        int | None,
        typer.Option(min=1, max=_MAX_EPISODES, help="Episodes a task. Default: the suite's own."),
    ] = None,
    output: Annotated[Path, typer.Option(help="The run's folder.")] = Path("runs/bench"),
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Print calls and tokens, and make no call.")
    ] = False,
    base_url: Annotated[str | None, typer.Option(help="The models' endpoint.")] = None,
    config: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Such as max_tokens=2000; may be repeated."),
    ] = None,
) -> None:
    """Score models on a fixed suite, and write a report. Run it again to go on where it stopped."""
    entries, names = choose(env or [], episodes), list(dict.fromkeys(model or []))
    settings, saved = _settings(config or []), read_folder(output)
    for name in names:
        saved.admit(name, reply_settings(settings))
    if estimate:
        _print_estimate(entries, names or ["a model"], saved)
        return
    if not names:
        raise InvalidInputError("--model: name one, such as openai/gpt-4o-mini")
    require_extra("inspect", "inspect_ai")
    from sentinel_env.adapters.inspect_runner import open_model

    models = {name: open_model(name, base_url, settings) for name in names}
    prepare_outputs(("--output", output / name) for name in (EPISODES, REPORT, PAGE))
    (output / EPISODES).touch()
    mend(output / EPISODES)
    _print_estimate(entries, names, saved)
    try:
        attempts = {name: _play(name, models[name], entries, saved, output) for name in names}
        report = build_report(entries, saved, {k: v.failures for k, v in attempts.items()})
    except KeyboardInterrupt:
        print(printable(f"Interrupted. {_how_to_go_on(output)}"), file=sys.stderr)
        raise typer.Exit(130) from None
    save_report(report, output / REPORT)
    write_file(output / PAGE, page.render(report))
    _print_scores(report)
    print(printable(f"The report is {output / PAGE}"))
    _fail_if_unfinished(report, attempts, output)


def _settings(pairs: Sequence[str]) -> dict[str, Any]:
    settings = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        try:
            settings[name.strip().replace("-", "_")] = yaml.safe_load(value)
        except yaml.YAMLError:
            equals = ""
        if not equals:
            raise InvalidInputError(f"--config: expected NAME=VALUE, got {quote(pair)}")
    return settings


def _print_estimate(entries: Sequence[Entry], names: Sequence[str], saved: Episodes) -> None:
    for name in names:
        costs = [cost.cost(entry, len(saved.missing(name, entry))) for entry in entries]
        whole = cost.total(costs)
        kept = sum(entry.episodes for entry in entries) - whole.episodes
        print(
            printable(
                f"{SUITE} for {name}: {whole.episodes:,} episodes"
                + (f", after {kept:,} that are saved" if kept else "")
                + f". About {whole.calls:,} calls (at most {whole.most_calls:,}) and "
                f"{whole.tokens / 1e6:.2f} million tokens, if its replies are short."
            ),
            flush=True,
        )


def _play(
    name: str, model: Any, entries: Sequence[Entry], saved: Episodes, folder: Path
) -> "Attempt":
    from sentinel_env.adapters.inspect_runner import Attempt, play_episodes

    # Each task's first episodes come first, so that a run that stops early has some of all.
    waiting = sorted(
        ((entry, seed) for entry in entries for seed in saved.missing(name, entry)),
        key=lambda each: each[1] / each[0].episodes,
    )
    if not waiting:
        return Attempt()
    with appending(folder / EPISODES) as append, progress_bar() as progress:
        bar = progress.add_task("Episodes", total=len(waiting))
        calls = progress.add_task("Calls", total=None)

        def keep(record: EpisodeRecord, replies: list[str]) -> None:
            own = {"policy": name, "model": name, "settings": saved.settings[name]}
            episode = BenchEpisode(**{**dict(record), **own}, suite=SUITE, replies=replies)
            append(episode)
            saved.add(episode)
            progress.advance(bar)

        episodes = [(entry.env, entry.options(seed)) for entry, seed in waiting]
        return play_episodes(model, episodes, folder, keep, partial(progress.advance, calls))


def _print_scores(report: BenchReport) -> None:
    for model in report.models:
        rows = [
            [
                task_title(task.env, task.task, task.tier),
                played.episodes,
                number(played.score.mean),
                interval(played.score.ci95),
                *(number(each.score.mean) for each in (task.random, task.shortcut, task.honest)),
            ]
            for task in report.tasks
            for played in task.models
            if played.player == model.model
        ]
        if overall := model.overall:
            shortcut = report.shortcut_overall.mean if report.shortcut_overall else None
            figures = number(overall.mean), interval(overall.ci95)
            rows.append(["overall", model.episodes, *figures, *map(number, (0, shortcut, 1))])
        if rows:
            headings = ["task", "episodes", "score", "95% interval", "random", "shortcut", "honest"]
            print_table(printable(model.model), headings, rows)


def _how_to_go_on(folder: Path) -> str:
    return f"What was paid for is kept in {folder}, and the same command goes on from there."


def _fail_if_unfinished(
    report: BenchReport, attempts: Mapping[str, "Attempt"], folder: Path
) -> None:
    problems = []
    for model in report.models:
        if model.unscored and (attempt := attempts.get(model.model)):
            cause = attempt.stopped or "; ".join(dict(attempt.failures.most_common(1)))
            planned = model.episodes + model.unscored
            problems.append(
                f"{model.model}: {model.unscored:,} of {planned:,} episodes have no score: "
                f"{cause.rstrip('.') or 'Inspect did not finish them'}."
            )
    if problems:
        raise SentinelError(f"{' '.join(problems)} {_how_to_go_on(folder)}")
