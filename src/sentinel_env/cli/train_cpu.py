"""sentinel-env train cpu."""

from pathlib import Path
from typing import Annotated

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import progress_bar
from sentinel_env.cli.report import print_report
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import MAX_SEED
from sentinel_env.core.reports import new_run, save_report
from sentinel_env.evaluation.charts import save_figure


def cpu(
    task: Annotated[
        str, typer.Option(help="task1, task2, task3, or all for one policy that plays the three.")
    ] = "all",
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED, help="Fixes the whole run.")] = 0,
    steps: Annotated[
        int, typer.Option(min=1, max=10**12, help="Steps to learn from.")
    ] = 32_000_000,
    episodes: Annotated[
        int, typer.Option(min=1, max=100_000, help="Test episodes a task and policy.")
    ] = 1000,
    output: Annotated[Path, typer.Option(help="The folder for all that the run writes.")] = Path(
        "runs/cpu"
    ),
    option: Annotated[
        list[str] | None, typer.Option(metavar="tier=N", help="Train on a tier of task3.")
    ] = None,
) -> None:
    """Learn a small trust policy from reward alone, in a few minutes on one core."""
    from sentinel_env.training.cpu.curve import curve_chart
    from sentinel_env.training.cpu.run import choose_tasks, train_and_compare

    options = flags.reset_options("named", option)
    for name in options:
        if name != "tier":
            raise InvalidInputError(f"--option: train cpu takes only tier, not {quote(name)}")
    tier = flags.tier_of(options)
    tasks = choose_tasks(task, tier)
    policy, results, curve = output / "policy.json", output / "report.json", output / "curve.svg"
    with new_run(output, [policy.name, results.name, curve.name]) as draft:
        with progress_bar() as progress:
            report = train_and_compare(
                tasks,
                seed=seed,
                steps=steps,
                episodes=episodes,
                output=draft / policy.name,
                progress=progress,
                tier=tier,
            )
        save_report(report, draft / results.name)
        save_figure(curve_chart(report), draft / curve.name)
    print_report(report)
    print(
        f"Learned from {report.training.steps:,} steps ({report.training_episodes:,} episodes) "
        f"and tested, in {report.cpu_seconds:.0f} s of CPU.\n"
        f"Wrote {policy}, {results} and {curve}.\n"
        f"Watch it: sentinel-env play --task {tasks[-1]} --policy {policy}"
        + (f" --option tier={tier}" if tier else "")
    )
