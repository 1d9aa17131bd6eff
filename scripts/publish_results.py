"""Measure every baseline, and write the results and the chart that the server and the docs show.

Run: python scripts/publish_results.py [--episodes N] [--env NAME] [--publish]
"""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from sentinel_env import environment_names, get_spec
from sentinel_env.cli.console import run_command
from sentinel_env.core.registry import DEFAULT_ENV
from sentinel_env.core.reports import save_report
from sentinel_env.evaluation import Report, Result, comparison_chart, save_figure

PUBLISHED = Path(__file__).parents[1] / "src" / "sentinel_env" / "server" / "published"
DRAFT = Path("runs/baselines")


def evaluate(name: str, episodes: int) -> list[Result]:
    command = [sys.executable, "-m", "sentinel_env", "evaluate", "--json", "--env", name]
    printed = subprocess.check_output([*command, "--episodes", str(episodes)])
    return Report.model_validate_json(printed).results


def main(
    episodes: Annotated[int, typer.Option(min=2, help="Episodes a task and policy.")] = 1000,
    publish: Annotated[
        bool, typer.Option("--publish", help=f"Replace the published files, not those in {DRAFT}.")
    ] = False,
    env: Annotated[
        str | None, typer.Option(help="Measure only this one, and keep the others' rows.")
    ] = None,
) -> None:
    """Measure the baselines of every environment."""
    folder = PUBLISHED if publish else DRAFT
    kept = Report.model_validate_json((PUBLISHED / "results.json").read_bytes()).results
    measured = [get_spec(env).name] if env else environment_names()
    results = {
        name: evaluate(name, episodes)
        if name in measured
        else [each for each in kept if each.env == name]
        for name in environment_names()
    }
    report = Report(results=[each for own in results.values() for each in own], differences=[])
    save_report(report, folder / "results.json", indent=1)
    save_figure(comparison_chart(results[DEFAULT_ENV]), folder / "baseline_comparison.png")
    print(f"Wrote results.json and baseline_comparison.png in {folder}")


if __name__ == "__main__":
    run_command(main)
