"""A load generator light enough not to be the limit: bare sockets and ready-made requests."""

import asyncio
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field

import orjson

from sentinel_env import EpisodeRecord

# Yields each request with whether it is a step, and is sent each reply.
Script = Generator[tuple[bytes, bool], bytes, None]
Episode = tuple[bytes, list[bytes]]

_UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def encoded(record: EpisodeRecord) -> Episode:
    options = {"task_type": record.options["task_type"], "seed": record.seed}
    return orjson.dumps(options), [orjson.dumps(action) for action in record.actions]


def http_script(episodes: Iterator[Episode]) -> Script:
    post = b"POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"
    for options, moves in episodes:
        reply = yield post % (b"/reset", len(options), options), False
        path = b"/step?session_id=" + reply.partition(b'"session_id":"')[2][:32]
        for move in moves:
            reply = yield post % (path, len(move), move), True
            assert reply.startswith(b"HTTP/1.1 200"), reply


def socket_script(episodes: Iterator[Episode]) -> Script:
    def frame(kind: bytes, data: bytes) -> bytes:
        text = b'{"type":"%s","data":%s}' % (kind, data)
        return bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text  # short, with a zero mask

    yield _UPGRADE, False
    for options, moves in episodes:
        yield frame(b"reset", options), False
        for move in moves:
            reply = yield frame(b"step", move), True
            assert b'"observation"' in reply[:40], reply


def _reply_length(received: bytes) -> int | None:
    """The length of the HTTP reply or WebSocket frame that has begun, once that is known."""
    if received.startswith(b"H"):
        head, ended, _ = received.partition(b"\r\n\r\n")
        length = head.partition(b"content-length: ")[2].partition(b"\r")[0]
        return len(head) + 4 + int(length or 0) if ended else None
    if len(received) < 4:
        return None
    return 4 + int.from_bytes(received[2:4]) if received[1] == 126 else 2 + received[1]


@dataclass
class Load:
    deadline: float
    latencies: list[float] = field(default_factory=list)


class _Client(asyncio.Protocol):
    def __init__(self, script: Script, load: Load) -> None:
        self._script, self._load, self._received = script, load, b""
        self.finished = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._send(*next(self._script))

    def _send(self, request: bytes, is_step: bool) -> None:
        self._is_step, self._sent_at = is_step, time.perf_counter()
        self._transport.write(request)

    def data_received(self, data: bytes) -> None:
        self._received += data
        length = _reply_length(self._received)
        if length is None or len(self._received) < length:
            return
        reply, self._received, now = self._received, b"", time.perf_counter()
        if self._is_step:
            self._load.latencies.append(now - self._sent_at)
        if now > self._load.deadline:
            self._transport.close()
        else:
            self._send(*self._script.send(reply))

    def connection_lost(self, error: Exception | None) -> None:
        if time.perf_counter() < self._load.deadline:
            self.finished.set_exception(error or ConnectionError("the server hung up"))
        else:
            self.finished.set_result(None)


async def generate(port: int, scripts: list[Script], seconds: float) -> list[float]:
    """Run one connection a script on loopback for `seconds`. Gives each step's latency."""
    loop, load = asyncio.get_running_loop(), Load(time.perf_counter() + seconds)
    clients = [_Client(script, load) for script in scripts]
    for client in clients:
        await loop.create_connection(lambda client=client: client, "127.0.0.1", port)
    await asyncio.wait_for(asyncio.gather(*(client.finished for client in clients)), seconds + 30)
    return load.latencies
