"""The time and memory of `diagnose` as a log grows: python benchmarks/diagnose.py

Each figure is for the whole command, in a process of its own. The baseline only parses the file.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.call_logs import simulated, written

SKILLS = {f"worker {number}": 2 - 0.35 * number for number in range(10)}
# The name of each file, and one in how many of its jobs is labelled.
LOGS = {"all labelled.csv": 1, "5% labelled.jsonl": 20}


def measured(path: Path) -> tuple[float, float]:
    """The command's CPU seconds and its peak in megabytes."""
    command = [sys.executable, "-m", "sentinel_env", "diagnose", str(path), "--json"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"diagnose failed on {path}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def parsing_seconds(path: Path) -> float:
    start = time.process_time()
    with path.open() as file:
        for _ in csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file):
            pass
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    most = parser.parse_args().rows
    print(f"{'log':20}{'rows':>10}{'CPU s':>8}{'MB':>6}{'ratio to parsing':>18}{'to a tenth':>12}")
    with tempfile.TemporaryDirectory() as folder:
        for name, every in LOGS.items():
            earlier = None
            for count in (most // 10, most):
                rows = (
                    row | {"right": None} if row["item"] % every else row
                    for row in simulated(count // len(SKILLS), skills=SKILLS)
                )
                path = written(Path(folder, name), rows)
                seconds, megabytes = measured(path)
                ratio, growth = (
                    seconds / parsing_seconds(path),
                    earlier and f"{seconds / earlier:.1f}",
                )
                print(
                    f"{name:20}{count:10,}{seconds:8.1f}{megabytes:6.0f}"
                    f"{ratio:18.1f}{growth or '-':>12}"
                )
                earlier = seconds


if __name__ == "__main__":
    main()
