"""sentinel-env train minmax."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import console, interval, number, print_table, progress_bar
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import validate
from sentinel_env.core.reports import new_run, save_report

if TYPE_CHECKING:
    from sentinel_env.evaluation.statistics import Estimate

# Rounds, episodes a round and test episodes: with the small learners, and with a language model.
_CPU_SIZES, _LORA_SIZES = (10, 200, 1000), (5, 50, 100)
_CPU_SEEDS = 5
_LORA_ONLY = ("mutator_steps", "overseer_steps", "setting")
_SET_BY_FLAGS = ("model", "output", "steps", "episodes", "resume")


def _count(text: str, panel: str | None = None, least: int = 1) -> Any:
    return typer.Option(min=least, help=text, rich_help_panel=panel)


def minmax(
    context: typer.Context,
    rounds: Annotated[int | None, _count("Alternating rounds: 10, or 5 with a model.")] = None,
    episodes_per_round: Annotated[
        int | None, _count("Episodes that the mutator shapes: 200, or 50 with a model.")
    ] = None,
    episodes: Annotated[
        int | None, _count("Frozen test episodes: 1,000, or 100 with a model.", least=2)
    ] = None,
    seeds: Annotated[int | None, _count("Runs to average, without a model: 5.")] = None,
    output: Annotated[Path, typer.Option(help="The folder for all that the run writes.")] = Path(
        "runs/minmax"
    ),
    model: Annotated[
        str | None,
        typer.Option(help="Train two LoRA adapters on this model.", rich_help_panel="LoRA"),
    ] = None,
    overseer_steps: Annotated[int | None, _count("GRPO steps a round: 100.", "LoRA")] = None,
    mutator_steps: Annotated[int | None, _count("GRPO steps a round: 80.", "LoRA")] = None,
    setting: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE",
            help="A setting of `train grpo`, such as legal_only=true; may be repeated.",
            rich_help_panel="LoRA",
        ),
    ] = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="tier=N", help="The arena's tier, from 0 to 4.")
    ] = None,
) -> None:
    """Train the watchdog's overseer against a mutator that learns to get past it."""
    tier = flags.tier_alone(option, "min-max")
    given = (rounds, episodes_per_round, episodes)
    usual = _CPU_SIZES if model is None else _LORA_SIZES
    rounds, per_round, tests = (own or size for own, size in zip(given, usual, strict=True))
    if model is None:
        if misplaced := [name for name in _LORA_ONLY if context.params[name]]:
            raise InvalidInputError(f"--{misplaced[0].replace('_', '-')}: needs --model")
        _on_cpu(seeds or _CPU_SEEDS, rounds, per_round, tests, output, tier)
        return
    if seeds:
        raise InvalidInputError("--seeds: a model trains once; choose with --setting seed=N")
    fields = {"model": model, "output": output, "steps": overseer_steps or 100, "episodes": tests}
    _with_lora(_settings(setting or []) | fields, rounds, per_round, mutator_steps or 80, tier)


def _settings(pairs: list[str]) -> dict[str, Any]:
    parts = (pair.partition("=") for pair in pairs)
    settings = {name.strip().replace("-", "_"): value.strip() for name, _, value in parts}
    if taken := [name for name in _SET_BY_FLAGS if name in settings]:
        raise InvalidInputError(f"--setting: the loop chooses {taken[0]} itself")
    return settings


def _shown(value: "Estimate") -> str:
    return f"{number(value.mean)} ({interval(value.ci95)})"


def _on_cpu(seeds: int, rounds: int, per_round: int, tests: int, output: Path, tier: int) -> None:
    from sentinel_env.evaluation.charts import save_figure
    from sentinel_env.training.minmax.chart import TITLES, minmax_chart
    from sentinel_env.training.minmax.cpu import ARMS, train_minmax

    results, chart = output / "watchdog_minmax.json", output / "watchdog_minmax.svg"
    with new_run(output, [results.name, chart.name]) as draft:
        with progress_bar() as progress:
            bar = progress.add_task("Rounds", total=seeds * rounds)
            report = train_minmax(
                seeds, rounds, per_round, tests, lambda: progress.advance(bar), tier
            )
        save_report(report, draft / results.name, indent=None)
        save_figure(minmax_chart(report), draft / chart.name)
    print_table(
        f"Tier {tier}, after {rounds} rounds, on {tests:,} test episodes: "
        f"{seeds} seeds, 95% intervals",
        ["measure", "min-max", "fixed mutations", "difference, paired"],
        [
            [
                title,
                *(_shown(report.curves[arm][measure][-1]) for arm in ARMS),
                _shown(report.differences[measure]),
            ]
            for measure, title in TITLES.items()
        ],
    )
    console().print(f"Wrote {results} and {chart}")


def _with_lora(
    fields: dict[str, Any], rounds: int, per_round: int, mutator_steps: int, tier: int
) -> None:
    from sentinel_env.training.grpo import GrpoSettings
    from sentinel_env.training.minmax.lora import train_lora_minmax

    settings = validate(GrpoSettings, fields)
    report = train_lora_minmax(
        settings, rounds, per_round, mutator_steps, console(stderr=True).print, tier
    )
    print_table(
        f"Tier {tier}, on {settings.episodes:,} test episodes, with 95% intervals",
        ["round", "errors by the mutator", "overseer's score", "F1", "edits proved", "and missed"],
        [
            [
                place,
                f"{each.learned_share:.0%}",
                _shown(each.overseer_score),
                number(each.overseer_metrics["f1"]),
                _shown(each.mutator_proved),
                _shown(each.mutator_missed),
            ]
            for place, each in enumerate(report.rounds, start=1)
        ],
    )
    console().print(f"Wrote each round's adapters and report.json in {settings.output}")
