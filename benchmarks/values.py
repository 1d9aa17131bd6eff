"""The time to value all the moves of a state on 16 deals, and to review an episode.

The baseline plays as many ordinary episodes from the same turn, one at a time.

Run: python benchmarks/values.py
"""

import time
from collections.abc import Callable
from functools import partial
from statistics import fmean

from sentinel_env import SentinelEnv, review, value_moves
from sentinel_env.core.play import play
from sentinel_env.core.values import DEALS

EPISODES = 10


def milliseconds(work: Callable[[], object], runs: int) -> float:
    """The least CPU time of some runs."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(1000 * (time.process_time() - start))
    return min(times)


def time_task3() -> None:
    env, by_turn = SentinelEnv(), dict[int, list[float]]()
    for seed in range(EPISODES):
        options = {"task_type": "task3", "split": "test", "seed": seed}
        record = play(env, env.spec.policy("heuristic"), options)
        for turn in range(len(record.actions)):
            took = milliseconds(partial(value_moves, env.rewound(turn)), runs=3)
            by_turn.setdefault(turn, []).append(took)
    times = [each for turn in by_turn.values() for each in turn]
    print(f"task3: {fmean(times):.1f} ms a state over {len(times)}, and {max(times):.1f} at most")
    lanes = len(value_moves(env.rewound()).replies) * DEALS
    learned = partial(play, env, env.spec.policy("learned"))
    ordinary = milliseconds(lambda: [learned({"seed": seed}) for seed in range(lanes)], runs=2)
    first = fmean(by_turn[0])
    print(f"Its first turn: {first:.1f} ms, {ordinary / first:.0f} times faster than the baseline")


def time_reviews() -> None:
    env = SentinelEnv()
    for task, episodes in (("task3", EPISODES), ("task4", 3)):
        resets = ({"task_type": task, "split": "test", "seed": seed} for seed in range(episodes))
        records = [play(env, env.spec.policy("heuristic"), options) for options in resets]
        took = fmean(milliseconds(partial(review, record), runs=1) for record in records)
        print(f"A review of {task}: {took / 1000:.2f} s")
    took = milliseconds(partial(value_moves, env.rewound()), runs=1)
    print(f"The first turn of task4: {took / 1000:.1f} s")


if __name__ == "__main__":
    time_task3()
    time_reviews()
