"""sentinel-env train cpu."""

from pathlib import Path
from typing import Annotated

import typer

from sentinel_env.cli.console import progress_bar
from sentinel_env.cli.report import print_report
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import MAX_SEED
from sentinel_env.evaluation.charts import check_chart_path, save_figure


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
    output: Annotated[Path, typer.Option(help="The policy file.")] = Path("runs/cpu/policy.json"),
    plot: Annotated[
        Path | None, typer.Option(help="The curve: .png, .svg or .pdf. Default: by the policy.")
    ] = None,
    results: Annotated[
        Path | None, typer.Option(help="The scores and curve as JSON. Default: by the policy.")
    ] = None,
) -> None:
    """Learn a small trust policy from reward alone, in a few minutes on one core."""
    from sentinel_env.training.cpu.curve import curve_chart
    from sentinel_env.training.cpu.run import choose_tasks, train_and_compare

    tasks = choose_tasks(task)
    if output.suffix.lower() != ".json":
        raise InvalidInputError(f"--output: should be a file whose name ends in .json: {output}")
    plot = plot or output.with_name(f"{output.stem}_curve.svg")
    results = results or output.with_name(f"{output.stem}_results.json")
    check_chart_path(plot)
    _prepare(output, plot, results)
    with progress_bar() as progress:
        report = train_and_compare(
            tasks, seed=seed, steps=steps, episodes=episodes, output=output, progress=progress
        )
    results.write_text(report.model_dump_json(indent=2) + "\n", encoding="utf-8")
    save_figure(curve_chart(report), plot)
    print_report(report)
    print(
        f"Learned from {report.training.steps:,} steps ({report.training_episodes:,} episodes) "
        f"and tested, in {report.cpu_seconds:.0f} s of CPU.\n"
        f"Wrote {output}, {plot} and {results}.\n"
        f"Watch it: sentinel-env play --task {tasks[-1]} --policy {output}"
    )


def _prepare(*paths: Path) -> None:
    """Fail now, not after the training, if a file cannot be written."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InvalidInputError("--output, --plot and --results should be three different files")
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        existed = path.exists()
        path.open("a").close()
        if not existed:
            path.unlink()
