"""One worker with 10,000 live sessions, 2,000 of them on open sockets; and its start-up time.

Run: python benchmarks/capacity.py

Every episode is held one step from its end while memory is read, then finished and compared
with the same episode played alone.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from statistics import median
from typing import Any

import orjson
import uvloop
from harness import allow_many_sockets, megabytes, running_server, scripted_episodes
from websockets.asyncio.client import connect

from sentinel_env import EpisodeRecord

SESSIONS = 10_000
SOCKETS = 2_000

Ask = Callable[[str, dict[str, Any]], Awaitable[dict[str, Any]]]


async def over_socket(port: int) -> Ask:
    socket = await connect(f"ws://127.0.0.1:{port}/ws", ping_interval=None, open_timeout=60)

    async def ask(kind: str, data: dict[str, Any]) -> dict[str, Any]:
        await socket.send(orjson.dumps({"type": kind, "data": data}).decode())
        return orjson.loads(await socket.recv())["data"]

    return ask


def over_http(connections: asyncio.Queue[Any]) -> Ask:
    session: dict[str, str] = {}

    async def ask(kind: str, data: dict[str, Any]) -> dict[str, Any]:
        reader, writer = await connections.get()
        body = orjson.dumps(data | session)
        head = f"POST /{kind} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write(head.encode() + body)
        length = (await reader.readuntil(b"\r\n\r\n")).partition(b"content-length: ")[2].split()[0]
        reply = orjson.loads(await reader.readexactly(int(length)))
        connections.put_nowait((reader, writer))
        session["session_id"] = reply["session_id"]
        return reply

    return ask


async def all_but_the_end(ask: Ask, record: EpisodeRecord) -> list[float]:
    await ask("reset", {"task_type": "task3", "seed": record.seed})
    return [(await ask("step", action))["reward"] for action in record.actions[:-1]]


async def fill(server: Any, records: list[EpisodeRecord]) -> None:
    connections: asyncio.Queue[Any] = asyncio.Queue()
    players = [await over_socket(server.port) for _ in range(SOCKETS)]
    for _ in range(64):
        connections.put_nowait(await asyncio.open_connection("127.0.0.1", server.port))
    players += [over_http(connections) for _ in range(SESSIONS - SOCKETS)]
    rewards = await asyncio.gather(*map(all_but_the_end, players, records))
    gauges = ("sentinel_sessions ", "sentinel_sockets ")
    print(*(line for line in server.http.get("/metrics").iter_lines() if line.startswith(gauges)))
    print(f"memory: {megabytes(server.process.pid):.0f} MB")
    differing = 0
    for ask, record, earlier in zip(players, records, rewards, strict=True):
        last = await ask("step", record.actions[-1])
        played = ([*earlier, last["reward"]], last["info"]["score"])
        differing += played != (record.rewards, record.score)
    print(f"episodes that differ from their solo run: {differing} of {len(records):,}")


def seconds_to_health() -> float:
    start = time.perf_counter()
    with running_server() as server:
        server.http.get("/health").raise_for_status()
        return time.perf_counter() - start


if __name__ == "__main__":
    allow_many_sockets()
    print(f"start to /health, median of 5: {median(seconds_to_health() for _ in range(5)):.2f} s")
    with running_server() as running:
        uvloop.run(fill(running, scripted_episodes(SESSIONS)))
