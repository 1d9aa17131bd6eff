"""In-process speed and memory of each task, beside a do-nothing environment in the same run.

Run: python benchmarks/steps.py [ENV ...] [--tier N]

The moves are the default policy's, chosen beforehand and sent as plain dicts. The time is CPU
time, and covers validation, resets on the test split and full observations.
"""

import argparse
import gc
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel

from sentinel_env import Environment, EpisodeRecord, environment_names
from sentinel_env.cli.console import print_table
from sentinel_env.core.play import play
from sentinel_env.core.registry import get_spec
from sentinel_env.core.spec import AnySpec

EPISODES = 200
REPEATS = 5


class Message(BaseModel):
    count: int


def best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def do_nothing(steps: int) -> None:
    """The least that a typed environment can do: check one model and return another."""
    for count in range(steps):
        Message(count=Message.model_validate({"count": count}).count)


def replay_all(spec: AnySpec, records: list[EpisodeRecord]) -> list[Any]:
    envs = []
    for record in records:
        env = Environment(spec)
        env.reset(**record.options, seed=record.seed)
        for action in record.actions:
            env.step(action)
        envs.append(env)
    return envs


def reset_seconds(spec: AnySpec, options: dict[str, Any], count: int) -> float:
    """Generators keep recent episodes and their twins, so each reset here has a new, even seed."""
    start = time.process_time()
    for seed in range(EPISODES, EPISODES + 2 * count, 2):
        Environment(spec).reset(**options, seed=seed)
    return (time.process_time() - start) / count


def kilobytes_each(spec: AnySpec, records: list[EpisodeRecord]) -> float:
    tracemalloc.start()
    envs = replay_all(spec, records)
    gc.collect()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size / len(envs) / 1000


def measure(spec: AnySpec, task: str, tier: int) -> list[str]:
    policy = spec.policy(spec.default_policy)
    options = {"task_type": task, "split": "test", "tier": tier}
    seeds = range(EPISODES // (1 + tier))
    records = [play(Environment(spec), policy, {**options, "seed": seed}) for seed in seeds]
    steps = sum(len(record.actions) for record in records)
    seconds = best_seconds(partial(replay_all, spec, records))
    baseline = best_seconds(partial(do_nothing, steps))
    return [
        spec.name,
        task,
        f"{steps / seconds:,.0f}",
        f"{baseline / seconds:.3f}",
        f"{1000 * reset_seconds(spec, options, len(seeds)):.2f}",
        f"{kilobytes_each(spec, records[:50]):.1f}",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("env", nargs="*")
    parser.add_argument("--tier", type=int, default=0)
    args = parser.parse_args()
    specs = [get_spec(name) for name in args.env or environment_names()]
    print_table(
        f"In process, on one core, at tier {args.tier}",
        ["env", "task", "steps/s", "of do-nothing", "reset ms", "finished KB"],
        [
            measure(spec, task.name, args.tier)
            for spec in specs
            for task in spec.at_tier(args.tier).tasks
        ],
    )
