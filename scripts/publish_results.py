"""Measure every baseline, and write the results and the chart that the server and the docs show.

Run: python scripts/publish_results.py [--episodes N] [--env NAME] [--tiers] [--publish]
"""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from sentinel_env import environment_names, get_spec
from sentinel_env.cli.console import run_command
from sentinel_env.core.models import MAX_TIER
from sentinel_env.core.registry import DEFAULT_ENV
from sentinel_env.core.reports import save_report
from sentinel_env.evaluation import Report, Result, comparison_chart, save_figure

PUBLISHED = Path(__file__).parents[1] / "src" / "sentinel_env" / "server" / "published"
DRAFT = Path("runs/baselines")


def evaluate(name: str, episodes: int, tier: int) -> list[Result]:
    command = [sys.executable, "-m", "sentinel_env", "evaluate", "--json", "--env", name]
    command += ["--option", f"tier={tier}"] if tier else []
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
    tiers: Annotated[
        bool, typer.Option("--tiers", help="Measure tiers 1 to 4, into tiers.json.")
    ] = False,
) -> None:
    """Measure the baselines of every environment."""
    folder, file = PUBLISHED if publish else DRAFT, "tiers.json" if tiers else "results.json"
    levels = range(1, MAX_TIER + 1) if tiers else [0]
    kept = Report.model_validate_json((PUBLISHED / file).read_bytes()).results if env else []
    measured = [get_spec(env).name] if env else environment_names()
    results = {
        name: [each for tier in levels for each in evaluate(name, episodes, tier)]
        if name in measured
        else [each for each in kept if each.env == name]
        for name in environment_names()
    }
    report = Report(results=[each for own in results.values() for each in own], differences=[])
    save_report(report, folder / file, indent=1)
    if not tiers:
        save_figure(comparison_chart(results[DEFAULT_ENV]), folder / "baseline_comparison.png")
    print(f"Wrote {file}{'' if tiers else ' and baseline_comparison.png'} in {folder}")


if __name__ == "__main__":
    run_command(main)
