"""uvicorn's protocols, changed to drop a client that stops reading.

An application cannot do it: a connection that it closes stays open until all has been read.
"""

import asyncio
from functools import cache
from typing import Any

from uvicorn.protocols.http.httptools_impl import RequestResponseCycle
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from sentinel_env.server.one_write import OneWriteProtocol
from sentinel_env.server.settings import Settings, load_settings

# What all of a worker's slow readers may hold together, in replies that are yet to be sent.
MAX_UNSENT_BYTES = 2**27
# The requests that one connection may send ahead of their replies.
MAX_PIPELINED = 1000


@cache
def _settings() -> Settings:
    return load_settings()


class _Backlogs:
    """The connections that are behind, longest without progress first."""

    def __init__(self) -> None:
        self._watched: dict[asyncio.Transport, tuple[asyncio.TimerHandle, int]] = {}
        self._unsent = 0

    def watch(self, transport: asyncio.Transport) -> None:
        self.forget(transport)
        unsent = transport.get_write_buffer_size()
        while self._watched and self._unsent + unsent > MAX_UNSENT_BYTES:
            self._drop(next(iter(self._watched)))
        loop, seconds = asyncio.get_running_loop(), _settings().send_timeout_seconds
        self._watched[transport] = loop.call_later(seconds, self._check, transport), unsent
        self._unsent += unsent

    def forget(self, transport: asyncio.Transport) -> None:
        if watched := self._watched.pop(transport, None):
            watched[0].cancel()
            self._unsent -= watched[1]

    def _check(self, transport: asyncio.Transport) -> None:
        if transport.get_write_buffer_size() < self._watched[transport][1]:
            self.watch(transport)
        else:
            self._drop(transport)

    def _drop(self, transport: asyncio.Transport) -> None:
        self.forget(transport)
        transport.abort()


_BACKLOGS = _Backlogs()


class _DropsStalledReaders(asyncio.Protocol):
    transport: asyncio.Transport

    def pause_writing(self) -> None:
        super().pause_writing()
        _BACKLOGS.watch(self.transport)

    def resume_writing(self) -> None:
        _BACKLOGS.forget(self.transport)
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        _BACKLOGS.forget(self.transport)
        super().connection_lost(exc)


class HttpProtocol(_DropsStalledReaders, OneWriteProtocol):
    _answering: RequestResponseCycle | None = None

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def on_headers_complete(self) -> None:
        # uvicorn reads on after each reply, however many requests are already waiting.
        if len(self.pipeline) < MAX_PIPELINED:
            super().on_headers_complete()
        else:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        # uvicorn tells only the last of several pipelined requests.
        if self._answering and not self._answering.response_complete:
            self._answering.disconnected = True
            self._answering.message_event.set()
        super().connection_lost(exc)


class SocketProtocol(_DropsStalledReaders, WebSocketsSansIOProtocol):
    pass
