"""Mixed transports, abandoned sessions and bad requests, against one worker on loopback.

Run: python benchmarks/soak.py [MINUTES]

It fails on any 500 or traceback, and prints the server's memory as the store fills and turns over.
"""

import json
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx
from harness import megabytes, running_server
from websockets.sync.client import connect

from sentinel_env import Environment, EpisodeRecord, environment_names
from sentinel_env.core.draws import Draws
from sentinel_env.core.play import play
from sentinel_env.core.registry import get_spec

CLIENTS = 4
BAD_BODIES = [b"{", b"[]", b"\xff", b'{"seed": -1}', b"[" * 5000, b'{"text": 1, "x": 2}']


def scripts() -> list[EpisodeRecord]:
    return [
        play(Environment(spec), spec.policy(spec.default_policy), {"task": task.name, "seed": 0})
        for spec in map(get_spec, environment_names())
        for task in spec.tasks
    ]


def visit(http: httpx.Client, server: Any, record: EpisodeRecord, draws: Draws) -> Counter[Any]:
    """One client's whole stay. It has a new seed, so the scripted moves are often refused."""
    base, options = f"/envs/{record.env}", {**record.options, "split": "train"}
    options |= {"curriculum_id": str(draws.below(10**6)), "adaptive": draws.chance(0.2)}
    moves = record.actions if draws.chance(0.1) else record.actions[: draws.below(4)]
    transport = draws.weighted(["http", "mcp", "stream", "ws"], [6, 1, 1, 1])
    if transport == "ws":
        with connect(f"{server.ws_url}{base}/ws") as socket:
            for kind, data in [("reset", options), ("step", 7), *(("step", m) for m in moves)]:
                socket.send(json.dumps({"type": kind, "data": data}))
                socket.recv(60)
        return Counter({"frames": len(moves) + 2})
    replies = [http.post(f"{base}/reset", json=options)]
    session = {"session_id": replies[0].json().get("session_id", "refused")}
    if transport == "stream":
        with http.stream("GET", f"{base}/stream", params=session) as stream:
            replies.append(stream)
            next(stream.iter_lines())
    replies.append(http.post(f"{base}/step", params=session, content=draws.choice(BAD_BODIES)))
    for move in moves:
        if transport == "mcp":
            name, arguments = move.get("tool_name", "act"), move.get("parameters", move)
            params = {"name": name, "arguments": arguments, **session}
            body = {"id": 1, "method": "tools/call", "params": params}
            replies.append(http.post(f"{base}/mcp", json=body))
        else:
            replies.append(http.post(f"{base}/step", params=session, json=move))
    return Counter(reply.status_code for reply in replies)


def client(server: Any, records: list[EpisodeRecord], number: int, end: float) -> Counter[Any]:
    draws, seen = Draws(number, "soak"), Counter[Any]()
    with httpx.Client(base_url=server.url, timeout=60) as http:
        while time.monotonic() < end:
            seen += visit(http, server, draws.choice(records), draws) + Counter(visits=1)
    return seen


def soak(minutes: float) -> Counter[Any]:
    records = scripts()
    with running_server() as server, ThreadPoolExecutor(CLIENTS) as threads:
        end = time.monotonic() + 60 * minutes
        clients = [threads.submit(client, server, records, n, end) for n in range(CLIENTS)]
        for tenth in range(1, 11):
            time.sleep(6 * minutes)
            sessions, size = (
                server.http.get("/health").json()["sessions"],
                megabytes(server.process.pid),
            )
            print(
                f"{minutes * tenth / 10:4.1f} min {sessions:6} sessions {size:4.0f} MB", flush=True
            )
        return sum((each.result() for each in clients), Counter())


if __name__ == "__main__":
    outcomes = soak(float(sys.argv[1]) if len(sys.argv) > 1 else 10)
    print(dict(outcomes))
    sys.exit(1 if outcomes[500] else 0)
