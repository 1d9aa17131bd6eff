"""What one client's costly requests do to another's, on one worker on loopback.

Run: python benchmarks/neighbours.py [--seconds S] [--only WORD ...] [--checkout FOLDER]

One client repeats a nuisance on several connections. The other plays task3 with a step due every
20 ms, reads each record and starts again, and keeps an idle session throughout. A step's time
counts from when it was due, so a stall counts against every step that it delays. The exit status is
1 if the player's p99 reaches 100 ms, or if it is ever refused.

On a busy machine that time is mostly waiting for a core, so three more columns tell the causes
apart: the CPU time that the worker spent on anything while a step was out (in ticks of 10 ms), the
most that it spent without turning its loop, and the share of the time that its loop lacked a core.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from statistics import quantiles
from typing import Any

import httpx
import nuisances
from harness import (
    clean_environment,
    cpu_seconds,
    free_port,
    megabytes,
    running,
    running_redis,
    seconds_waiting_for_a_core,
)

from sentinel_env.cli.console import print_table

CONNECTIONS = 8
STEP_SECONDS = 0.02
LIMIT_MS = 100
SMALL_STORE = 2**24

Nuisance = Callable[[httpx.Client], nuisances.Act]

_ON_TIME: list[Nuisance] = [
    nuisances.nothing,
    nuisances.first_visits,
    nuisances.catch_up_on_1000_subtasks,
    nuisances.streams_never_read,
    nuisances.read_1000_subtasks,
    nuisances.retry_step_10000,
    nuisances.report_on_10000_steps,
    nuisances.record_of_10000_steps,
    nuisances.new_stream_on_10000_steps,
    nuisances.replies_of_1_mib,
    nuisances.resets_at_tier_4,
    nuisances.reviews,
]
_ON_ROOM: list[Nuisance] = [
    nuisances.notes_on_every_move,
    nuisances.resets_of_1000_subtasks,
    nuisances.episodes_never_deleted,
]
STORES = {"memory": _ON_TIME, "memory, 16 MiB": _ON_ROOM, "Redis, maxmemory 16 MiB": _ON_ROOM}


@cache
def _client(url: str) -> httpx.Client:
    return httpx.Client(base_url=url, timeout=600)


@cache
def _act(nuisance: Nuisance, url: str) -> nuisances.Act:
    return nuisance(_client(url))


def _prepare(nuisance: Nuisance, url: str) -> None:
    _act(nuisance, url)


def _repeat(nuisance: Nuisance, url: str, seconds: float) -> Counter[int]:
    act, end = _act(nuisance, url), time.monotonic() + seconds

    def connection(_: int) -> Counter[int]:
        return Counter(iter(lambda: act() if time.monotonic() < end else None, None))

    with ThreadPoolExecutor(CONNECTIONS) as threads:
        return sum(threads.map(connection, range(CONNECTIONS)), Counter())


@dataclass
class Player:
    http: httpx.Client
    worker: int
    step_ms: list[float] = field(default_factory=list)
    worker_ms: list[float] = field(default_factory=list)
    reset_ms: list[float] = field(default_factory=list)
    refusals: int = 0

    def _ask(self, method: str, path: str, session: Any = None, body: Any = None) -> Any:
        reply = self.http.request(method, path, params=session, json=body)
        self.refusals += not reply.is_success
        return reply.json()

    def _start(self, **options: Any) -> dict[str, str]:
        began = time.perf_counter()
        reply = self._ask("POST", "/reset", body=options)
        self.reset_ms.append(1000 * (time.perf_counter() - began))
        return {"session_id": reply.get("session_id", "refused")}

    def play_until(self, other: Future[Any], tiers: Iterator[dict[str, int]]) -> None:
        idle = self._start()
        while not other.done():
            session = self._start(task_type="task3", **next(tiers))
            due, done = time.perf_counter(), False
            while not done:
                time.sleep(max(0, (due := due + STEP_SECONDS) - time.perf_counter()))
                spent = cpu_seconds(self.worker)
                done = self._ask("POST", "/step", session, nuisances.DELEGATE).get("done", True)
                self.step_ms.append(1000 * (time.perf_counter() - due))
                self.worker_ms.append(1000 * (cpu_seconds(self.worker) - spent))
            self._ask("GET", "/episode", session)
        self._ask("POST", "/step", idle, nuisances.DELEGATE)


@contextmanager
def _server(store: str, checkout: Path | None) -> Iterator[Any]:
    settings = {"PYTHONPATH": str(checkout / "src")} if checkout else {}
    with ExitStack() as stack:
        if store.startswith("Redis"):
            redis = stack.enter_context(running_redis())
            redis.client().config_set("maxmemory", SMALL_STORE)
            settings["SENTINEL_REDIS_URL"] = redis.url
        elif store != "memory":
            settings["SENTINEL_STORE_MAX_BYTES"] = str(SMALL_STORE)
        port, script = free_port(), Path(__file__).with_name("probed_server.py")
        command = [sys.executable, str(script), "--port", str(port)]
        yield stack.enter_context(running(command, port, clean_environment(**settings)))


def _p99(values: list[float]) -> int:
    return round(quantiles(values, n=100, method="inclusive")[98])


def _rows(store: str, chosen: list[Nuisance], asked: argparse.Namespace) -> Iterator[list[Any]]:
    # Version 1.0.0 has no tiers.
    tiers = cycle([{}] if asked.checkout else [{}, {"tier": 1}])
    with (
        _server(store, asked.checkout) as server,
        ProcessPoolExecutor(1, get_context("spawn")) as other,
    ):
        pid = server.process.pid
        for nuisance in chosen:
            other.submit(_prepare, nuisance, server.url).result()
            server.http.get("/held")
            began, waited = time.perf_counter(), seconds_waiting_for_a_core(pid)
            replies = other.submit(_repeat, nuisance, server.url, asked.seconds)
            (player := Player(server.http, pid)).play_until(replies, tiers)
            waiting = (seconds_waiting_for_a_core(pid) - waited) / (time.perf_counter() - began)
            yield [
                nuisance.__name__.replace("_", " "),
                ", ".join(f"{status}: {n}" for status, n in sorted(replies.result().items())),
                len(player.step_ms),
                _p99(player.step_ms),
                round(max(player.reset_ms)),
                player.refusals,
                _p99(player.worker_ms),
                round(1000 * server.http.get("/held").json()),
                f"{waiting:.0%}",
                round(megabytes(pid)),
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="for each nuisance")
    parser.add_argument("--only", nargs="+", default=[""], help="words of a nuisance or a store")
    parser.add_argument("--checkout", type=Path, help="serve another checkout, such as a release")
    asked, hurt = parser.parse_args(), False
    heads = ["Nuisance", "Its replies", "Steps", "p99, ms", "Slowest reset, ms", "Refused"]
    heads += ["p99, worker's CPU ms", "Loop held, CPU ms", "Lacked a core", "MB"]
    for store, all_ in STORES.items():
        if chosen := [n for n in all_ if any(w in f"{store} {n.__name__}" for w in asked.only)]:
            rows = list(_rows(store, chosen, asked))
            print_table(f"Store: {store}", heads, rows)
            hurt |= any(p99 >= LIMIT_MS or refused for _, _, _, p99, _, refused, *_ in rows)
    sys.exit(int(hurt))


if __name__ == "__main__":
    main()
