"""What a step costs on a mission of 1,000 subtasks, beside one of 100, and how quick refusals are.

Run: python benchmarks/missions.py

The moves are the heuristic's, chosen beforehand. The time is CPU time over whole episodes, and
covers validation, the rules and each result's JSON, but not the reset.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sentinel_env import Environment, InvalidInputError
from sentinel_env.cli.console import print_table
from sentinel_env.core.play import play
from sentinel_env.core.registry import get_spec
from sentinel_env.trust.rules import DOMAINS

SUBTASKS_TIMED = 2_000
REPEATS = 3
LIMIT = 3.0
TASKS = ("task3", "task4")

SHAPES: dict[str, Callable[[int, int], range]] = {
    "chain": lambda index, _: range(max(0, index - 1), index),
    "flat": lambda *_: range(0),
    "fan out and in": lambda index, size: range(index if index == size - 1 else min(index, 1)),
    "dense": lambda index, _: range(max(0, index - 10), index),
    "streams": lambda index, _: range(index - bool(index % 5), index),
}


def mission(shape: str, size: int) -> dict[str, Any]:
    subtasks = [
        {
            "id": index,
            "description": f"Step {index}",
            "domain": DOMAINS[index % len(DOMAINS)],
            "stakes": 0.1 + 0.1 * (index % 8),
            "depends_on": list(SHAPES[shape](index, size)),
        }
        for index in range(size)
    ]
    return {"name": shape, "subtasks": subtasks, "checkpoints": list(range(4, size, 10))}


def step_microseconds(path: Path, task: str, episodes: int) -> float:
    spec = get_spec("trust", path)
    env, policy = Environment(spec), spec.policy("heuristic")
    records = [play(env, policy, {"task_type": task, "seed": seed}) for seed in range(episodes)]
    times = []
    for _ in range(REPEATS):
        seconds = 0.0
        for record in records:
            env.reset(task_type=task, seed=record.seed)
            start = time.process_time()
            for action in record.actions:
                env.step(action).model_dump_json()
            seconds += time.process_time() - start
        times.append(seconds)
    return 1e6 * min(times) / sum(len(record.actions) for record in records)


def compare(folder: Path, shape: str, task: str) -> list[str]:
    costs = []
    for size in (100, 1_000):
        path = folder / "mission.json"
        path.write_text(json.dumps(mission(shape, size)))
        costs.append(step_microseconds(path, task, SUBTASKS_TIMED // size))
    ratio = costs[1] / costs[0]
    verdict = "pass" if ratio <= LIMIT else "FAIL"
    return [task, shape, *(f"{cost:.0f}" for cost in costs), f"{ratio:.2f}", verdict]


def load(folder: Path, title: str, text: str) -> list[str]:
    path, result = folder / "mission.yaml", "refused"
    path.write_text(text)
    start = time.process_time()
    with suppress(InvalidInputError):
        get_spec("trust", path)
        result = "loaded"
    return [title, result, f"{1000 * (time.process_time() - start):.0f}"]


if __name__ == "__main__":
    aliases = [f"l{level + 1}: &l{level + 1} [{f'*l{level}, ' * 9}]" for level in range(30)]
    files = {
        "1,000 subtasks": json.dumps(mission("chain", 1_000)),
        "1,001 subtasks": json.dumps(mission("chain", 1_001)),
        "30,000 subtasks": json.dumps(mission("chain", 30_000)),
        "aliases that expand to 9^30 values": "\n".join(["l0: &l0 [x]", *aliases]),
    }
    with TemporaryDirectory() as name:
        steps = [
            compare(Path(name), shape, task) for task in ("task3", "task4") for shape in SHAPES
        ]
        loads = [load(Path(name), title, text) for title, text in files.items()]
    print_table("A step", ["task", "shape", "µs at 100", "µs at 1,000", "ratio", "verdict"], steps)
    print_table("Reading YAML", ["file", "result", "ms"], loads)
    raise SystemExit(any(row[-1] == "FAIL" for row in steps))
