"""Measure every baseline, and write the results and chart that the server and docs show.

Run: python scripts/publish_results.py [EPISODES]
"""

import shutil
import subprocess
import sys
from pathlib import Path

from sentinel_env import environment_names
from sentinel_env.core.registry import DEFAULT_ENV
from sentinel_env.evaluation.results import Report

ROOT = Path(__file__).parents[1]
OUTPUTS = ROOT / "outputs"
PUBLISHED = ROOT / "src" / "sentinel_env" / "server" / "published"


def evaluate(name: str, episodes: str) -> Report:
    command = [sys.executable, "-m", "sentinel_env", "evaluate", "--json", "--env", name]
    command += ["--episodes", episodes]
    if name == DEFAULT_ENV:
        command += ["--output", str(OUTPUTS / "evaluation_results.json")]
        command += ["--plot", str(OUTPUTS / "baseline_comparison.png")]
    return Report.model_validate_json(subprocess.check_output(command))


if __name__ == "__main__":
    episodes = sys.argv[1] if len(sys.argv) > 1 else "1000"
    results = [each for name in environment_names() for each in evaluate(name, episodes).results]
    report = Report(results=results, differences=[])
    (PUBLISHED / "results.json").write_text(report.model_dump_json(indent=1) + "\n")
    shutil.copy(OUTPUTS / "baseline_comparison.png", PUBLISHED)
