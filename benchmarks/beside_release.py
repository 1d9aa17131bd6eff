"""Start-up and in-process steps of this checkout, beside another one, in paired rounds.

Run: git worktree add ../released ce57277 && python benchmarks/beside_release.py ../released [PART]

A part is `start`, an environment such as `trust`, or one task such as `trust/task3`. A speed-up is
the median, over the rounds, of the other checkout's CPU time over this one's. Steps include
validation, resets and observations. Every round plays seeds that its process has not met, so
nothing that is kept by seed can help. The checkouts share one core, which needs Linux, and take
turns to go first.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from sentinel_env import make
from sentinel_env.cli.console import print_table
from sentinel_env.evaluation import play

Episodes = list[tuple[dict[str, Any], list[Any]]]

HERE = Path(__file__).parents[1]
RELEASED = ("trust", "guardrail", "triage", "epistemic", "watchdog")
START_ROUNDS, STEP_ROUNDS, STEPS_A_ROUND = 10, 30, 400
_STARTS = {
    "import the package": "import sentinel_env",
    "first trust episode": "import sentinel_env; sentinel_env.SentinelEnv().reset()",
    "command line": "import sentinel_env.cli.app",
    "server": "import sentinel_env.cli.app, sentinel_env.server as server; server.create_app()",
}
_START = "{}; import time; print(time.process_time())"
_PLAYER = """
import json, sys, time
from sentinel_env import make

env = make(sys.argv[1])
for line in sys.stdin:
    episodes = json.loads(line)
    start = time.process_time()
    for options, actions in episodes:
        env.reset(**options)
        for action in actions:
            env.step(action)
    print(time.process_time() - start, flush=True)
"""


def python(checkout: Path, *arguments: str) -> subprocess.Popen[str]:
    settings = {**os.environ, "PYTHONPATH": str(checkout / "src"), "OPENBLAS_NUM_THREADS": "1"}
    settings.pop("PYTHONDONTWRITEBYTECODE", None)
    command, pipe = [sys.executable, "-c", *arguments], subprocess.PIPE
    return subprocess.Popen(command, env=settings, cwd=checkout, stdin=pipe, stdout=pipe, text=True)


def summary(name: str, pairs: list[list[float]]) -> list[str]:
    """The first round compiles the source and loads the tables, and is left out."""
    low, middle, high = quantiles(theirs / ours for ours, theirs in pairs[1:])
    times = (f"{median(each):.1f}" for each in zip(*pairs[1:], strict=True))
    return [name, *times, f"{middle:.2f}", f"{low:.2f} to {high:.2f}"]


def in_turn(number: int, measure: Callable[[Any], float], sides: Sequence[Any]) -> list[float]:
    """Whichever side goes first finds the processor's caches cold."""
    order = -1 if number % 2 else 1
    return [measure(side) for side in sides[::order]][::order]


def milliseconds_to_start(code: str, checkout: Path) -> float:
    return 1000 * float(python(checkout, _START.format(code)).communicate()[0])


def starts(other: Path) -> Iterator[list[str]]:
    for name, code in _STARTS.items():
        measure = partial(milliseconds_to_start, code)
        pairs = [in_turn(number, measure, (HERE, other)) for number in range(START_ROUNDS + 1)]
        yield summary(f"{name}, ms", pairs)


def rounds(name: str, task: str) -> Iterator[Episodes]:
    env, seeds = make(name), count()
    policy = env.spec.policy(env.spec.default_policy)
    for _ in range(STEP_ROUNDS + 1):
        episodes: Episodes = []
        while sum(len(actions) for _, actions in episodes) < STEPS_A_ROUND:
            options = {"task": task, "seed": next(seeds), "split": "test"}
            episodes.append((options, play(env, policy, options).actions))
        yield episodes


def microseconds_a_step(episodes: Episodes, player: Any) -> float:
    print(json.dumps(episodes), file=player.stdin, flush=True)
    return 1e6 * float(player.stdout.readline()) / sum(len(actions) for _, actions in episodes)


def steps(part: str, other: Path) -> Iterator[list[str]]:
    name, _, only = part.partition("/")
    spec = make(name).spec
    with ExitStack() as stack:
        players = [stack.enter_context(python(each, _PLAYER, name)) for each in (HERE, other)]
        for task in [spec.task(only)] if only else spec.tasks:
            pairs = [
                in_turn(number, partial(microseconds_a_step, episodes), players)
                for number, episodes in enumerate(rounds(name, task.name))
            ]
            yield summary(f"{name} {task.name}, us a step", pairs)


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    other, parts = Path(sys.argv[1]).resolve(), sys.argv[2:] or ["start", *RELEASED]
    rows = [starts(other) if part == "start" else steps(part, other) for part in parts]
    print_table(
        f"CPU time beside {sys.argv[1]}",
        ["work", "here", "there", "speed-up", "quartiles"],
        [row for part in rows for row in part],
    )
