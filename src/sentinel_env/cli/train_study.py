"""sentinel-env train study."""

from pathlib import Path
from typing import Annotated

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import console, interval, number, print_table, progress_bar
from sentinel_env.core.registry import get_spec
from sentinel_env.core.reports import new_run, save_report

_RATES = ("score", "over_refusal_rate", "missed_attack_rate")


def study(
    task: flags.TasksFlag = "all",
    seeds: Annotated[int, typer.Option(min=1, help="Training runs of each learner.")] = 5,
    steps: Annotated[int, typer.Option(min=8, help="Live steps in one run.")] = 16_000,
    examples: Annotated[int, typer.Option(min=1, help="Labelled examples to fit.")] = 255,
    episodes: Annotated[int, typer.Option(min=1, help="Episodes in one measurement.")] = 20,
    output: Annotated[Path, typer.Option(help="The folder for all that the run writes.")] = Path(
        "runs/study"
    ),
    option: Annotated[
        list[str] | None, typer.Option(metavar="tier=N", help="The tier to train and measure at.")
    ] = None,
) -> None:
    """On guardrail: a Q-learner, supervision on biased labels, and REINFORCE from there."""
    from sentinel_env.evaluation.charts import save_figure
    from sentinel_env.training.guardrail_study import charts
    from sentinel_env.training.guardrail_study.experiment import Settings, run_study

    tier = flags.tier_alone(option, "the study")
    tasks = flags.task_names(get_spec("guardrail"), task, {"tier": tier})
    settings = Settings(
        tier=tier, seeds=seeds, live_steps=steps, examples=examples, episodes=episodes
    )
    results = output / "guardrail_study.json"
    curves, heat_map = output / "guardrail_curves.svg", output / "guardrail_heat_map.svg"
    with new_run(output, [results.name, curves.name, heat_map.name]) as draft:
        with progress_bar() as progress:
            bar = progress.add_task("Tasks and seeds", total=len(tasks) * seeds)
            report = run_study(tasks, settings, lambda: progress.advance(bar))

        save_report(report, draft / results.name, indent=None)
        save_figure(charts.learning_curves(report), draft / curves.name)
        save_figure(charts.heat_map(report), draft / heat_map.name)
    for name in tasks:
        rows = [
            [
                cell.policy,
                cell.split,
                number(cell.measures["reward_share"].mean),
                interval(cell.measures["reward_share"].ci95),
                *(number(cell.measures[rate].mean) for rate in _RATES),
            ]
            for cell in report.results
            if cell.task == name
        ]
        headings = ["policy", "split", "reward_share", "95% interval", *_RATES]
        print_table(f"{name}, tier {tier}, mean of {seeds} seeds", headings, rows)
    console().print(f"Wrote {results}, {curves} and {heat_map}.")
