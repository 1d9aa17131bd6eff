"""The time that the router adds to a job with ten workers, and its memory over many jobs.

Run: python benchmarks/router.py [JOBS]

The time is CPU time. The baseline is a Thompson bandit that draws once a job, in the same run.
"""

import operator
import os
import random
import sys
import time

import numpy as np
from harness import megabytes

from sentinel_env.cli.console import print_table
from sentinel_env.routing import Router

PRICES = {f"worker {place}": 0.01 + 0.08 * place / 9 for place in range(10)}
TIMED_JOBS = 5000


def route(router: Router, jobs: int, chance: random.Random) -> int:
    """Do the jobs, with feedback on 5% of them, and return the number of steps."""
    steps = 0

    def call(worker: str) -> int:
        return 0 if chance.random() < ease + 5 * PRICES[worker] else chance.randrange(1, 4)

    for _ in range(jobs):
        ease, domain = chance.uniform(0, 0.5), f"domain {chance.randrange(14)}"
        outcome = router.run(call, operator.not_, domain=domain, same=operator.eq)
        if chance.random() < 0.05:
            router.feedback(outcome.id, outcome.answer == 0)
        steps += len(outcome.steps)
    return steps


def bandit_seconds() -> float:
    chance, counts, start = np.random.default_rng(0), np.ones((2, len(PRICES))), time.process_time()
    for job in range(TIMED_JOBS):
        counts[job % 2, chance.beta(*counts).argmax()] += 1
    return time.process_time() - start


def timing(check_cost: float) -> list[str]:
    router, start = Router(PRICES, check_cost, seed=0), time.process_time()
    steps = route(router, TIMED_JOBS, random.Random(0))
    seconds = time.process_time() - start
    figures = (steps / TIMED_JOBS, 1000 * seconds / TIMED_JOBS, seconds / bandit_seconds())
    return [f"{check_cost}", *(f"{figure:.2f}" for figure in figures)]


def memory(jobs: int) -> list[list[str]]:
    router, chance, rows = Router(PRICES, 0.3, seed=0), random.Random(0), []
    for tenth in range(1, 11):
        route(router, jobs // 10, chance)
        rows.append([f"{tenth * (jobs // 10):,}", f"{megabytes(os.getpid()):.1f}"])
    return rows


if __name__ == "__main__":
    columns = ["check cost", "steps a job", "ms a job", "times the bandit"]
    print_table("From a cold start, on one core", columns, [timing(0.3), timing(0.02)])
    print_table("Memory", ["jobs", "MB"], memory(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
