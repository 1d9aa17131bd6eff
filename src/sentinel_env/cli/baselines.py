"""training/evaluate.py: `sentinel-env evaluate`, writing its results and chart under outputs/."""

from pathlib import Path
from typing import Annotated

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.evaluate import evaluate


def baselines(
    episodes: flags.EpisodesFlag = 100,
    task: flags.TasksFlag = "all",
    policy: flags.PoliciesFlag = None,
    split: flags.SplitFlag = "test",
    adaptive: flags.AdaptiveFlag = False,
    reset_difficulty: Annotated[
        bool, typer.Option("--reset-difficulty", help="Always so: each run has its own curriculum.")
    ] = False,
    output: Path = Path("outputs/evaluation_results.json"),
    plot: Path = Path("outputs/baseline_comparison.png"),
) -> None:
    """Compare the trust game's baselines, and write the results and a chart."""
    evaluate(
        task=task,
        policy=policy,
        episodes=episodes,
        split=split,
        adaptive=adaptive,
        output=output,
        plot=plot,
    )
