"""Where a step's CPU time goes, by module: in process, or in a server under HTTP load.

Run: python benchmarks/profiles.py [ENV/TASK | http ...]

The stack is sampled on a CPU timer, so a busy machine hardly changes the shares. Time in compiled
code counts for the module that called it. In process, resets are included, on the test split.
"""

import signal
import sys
import time
from collections import Counter
from itertools import cycle
from types import FrameType
from typing import Any

from harness import cpu_seconds, free_port, running

from sentinel_env import make
from sentinel_env.cli.console import print_table
from sentinel_env.cli.serve import serve
from sentinel_env.evaluation import play

SECONDS = 6
MOST_ROUNDS = 40
EPISODES = 300  # more than any generator keeps
ROWS = 14
SAMPLES: Counter[str] = Counter()


def sample(_: int, frame: FrameType | None) -> None:
    name = frame.f_globals.get("__name__", "other") if frame else "other"
    ours = name.startswith("sentinel_env.")
    SAMPLES[name.partition(".")[2 if ours else 0]] += 1


def start_sampling(*_: Any) -> None:
    SAMPLES.clear()
    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)


def report(title: str) -> None:
    signal.setitimer(signal.ITIMER_PROF, 0)
    total = SAMPLES.total()
    rows = [[name, f"{count / total:.0%}"] for name, count in SAMPLES.most_common(ROWS)]
    print_table(f"{title}: {total:,} samples", ["module", "share"], rows)


def in_process(part: str) -> None:
    name, _, task = part.partition("/")
    env = make(name)
    policy = env.spec.policy(env.spec.default_policy)
    options = [{"task": task or None, "seed": seed, "split": "test"} for seed in range(EPISODES)]
    episodes = cycle([(each, play(env, policy, each).actions) for each in options])
    end = time.process_time() + SECONDS
    start_sampling()
    while time.process_time() < end:
        each, actions = next(episodes)
        env.reset(**each)
        for action in actions:
            env.step(action)
    report(part)


def sampled_server(port: int) -> None:
    signal.signal(signal.SIGUSR1, start_sampling)
    # uvicorn raises the signal again once it has shut down.
    signal.signal(signal.SIGTERM, lambda *_: report("HTTP, task3"))
    serve(host="127.0.0.1", port=port)


def over_http() -> None:
    import transports

    port = free_port()
    with running([sys.executable, __file__, "--serve", str(port)], port) as server:
        transports.measure(server, transports.http_script)  # fills the caches
        server.process.send_signal(signal.SIGUSR1)
        end = cpu_seconds(server.process.pid) + SECONDS
        for _ in range(MOST_ROUNDS):
            transports.measure(server, transports.http_script)
            if cpu_seconds(server.process.pid) > end:
                break


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        sampled_server(int(sys.argv[2]))
    else:
        for part in sys.argv[1:] or ["trust/task3", "http"]:
            over_http() if part == "http" else in_process(part)
