"""Real task3 steps over HTTP and /ws, each beside its baseline in the same run.

Run: python benchmarks/transports.py [http] [ws] [redis]

Each episode's reset is paid for and not counted as a step. The servers take turns. A figure is
the median of the rounds, and a ratio is the geometric mean of each round's own, which cancels
the machine's drift. `ws` needs the openenv extra, and `redis` needs redis-server.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import cycle
from math import exp, log
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple

import uvloop
from harness import (
    cpu_seconds,
    free_port,
    running,
    running_redis,
    running_server,
    scripted_episodes,
)
from load import Episode, Script, encoded, generate, http_script, socket_script

from sentinel_env.cli.console import print_table
from sentinel_env.evaluation.statistics import estimate

CONNECTIONS = 64
SECONDS = 2
ROUNDS = 20
EPISODES = [encoded(record) for record in scripted_episodes(200)]

Player = Callable[[Iterator[Episode]], Script]


class Round(NamedTuple):
    cpu_microseconds: float
    rate: float
    p50: float
    p99: float
    generator_busy: float


def baseline(factory: str) -> AbstractContextManager[Any]:
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "--factory", f"baseline_servers:{factory}"]
    command += ["--port", str(port), "--no-access-log", "--log-level", "critical"]
    return running([*command, "--ws-ping-interval", "0"], port, cwd=Path(__file__).parent)


def measure(server: Any, player: Player) -> Round:
    episodes = cycle(EPISODES)
    before, own = cpu_seconds(server.process.pid), time.process_time()
    scripts = [player(episodes) for _ in range(CONNECTIONS)]
    latencies = uvloop.run(generate(server.port, scripts, SECONDS))
    spent, busy = cpu_seconds(server.process.pid) - before, time.process_time() - own
    cuts, steps = quantiles(latencies, n=100), len(latencies)
    return Round(1e6 * spent / steps, steps / SECONDS, cuts[49], cuts[98], busy / SECONDS)


def ratio(pairs: list[tuple[float, float]]) -> str:
    logs = estimate([log(ours / base) for base, ours in pairs])
    low, high = map(exp, logs.ci95)
    return f"{exp(logs.mean):.2f} (95% interval {low:.2f} to {high:.2f})"


def compare(title: str, player: Player, servers: dict[str, Any]) -> None:
    """Of the two servers, the first is the baseline."""
    rounds = [[measure(each, player) for each in servers.values()] for _ in range(ROUNDS)]
    columns = zip(*rounds, strict=True)
    medians = [Round(*map(median, zip(*column, strict=True))) for column in columns]
    headings = ["steps/s", "server CPU us/step", "p50 ms", "p99 ms", "generator"]
    rows = [
        [
            name,
            f"{each.rate:,.0f}",
            f"{each.cpu_microseconds:.0f}",
            f"{1000 * each.p50:.1f}",
            f"{1000 * each.p99:.1f}",
            f"{each.generator_busy:.0%} busy",
        ]
        for name, each in zip(servers, medians, strict=True)
    ]
    print_table(f"{title}, {CONNECTIONS} connections", ["server", *headings], rows)
    print("rate:", ratio([(base.rate, ours.rate) for base, ours in rounds]))
    print("CPU: ", ratio([(base.cpu_microseconds, ours.cpu_microseconds) for base, ours in rounds]))


def http() -> None:
    with baseline("do_nothing") as nothing, running_server() as ours:
        compare("HTTP", http_script, {"do-nothing FastAPI": nothing, "sentinel-env": ours})


def ws() -> None:
    with baseline("stock_openenv") as stock, running_server(ws_ping_interval_seconds=0) as ours:
        compare("/ws", socket_script, {"OpenEnv's stock server": stock, "sentinel-env": ours})


def redis() -> None:
    with (
        running_redis() as store,
        running_server() as memory,
        running_server(redis_url=store.url) as shared,
    ):
        compare("HTTP by store", http_script, {"memory": memory, "Redis": shared})
        before = cpu_seconds(store.process.pid)
        steps = measure(shared, http_script).rate * SECONDS
        own = 1e6 * (cpu_seconds(store.process.pid) - before) / steps
        print(f"redis-server itself, with no persistence: {own:.0f} us of CPU a step")


if __name__ == "__main__":
    parts = {"http": http, "ws": ws, "redis": redis}
    for name in sys.argv[1:] or parts:
        parts[name]()
