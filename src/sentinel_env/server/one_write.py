"""Sends a reply's head and body together. uvicorn writes each alone, at a system call apiece."""

from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle


class OneWriteProtocol(HttpToolsProtocol):
    """For POST alone, which is what steps use. A reply to HEAD has a length, but no body."""

    def on_headers_complete(self) -> None:
        earlier = self.cycle
        super().on_headers_complete()
        # A WebSocket's handshake starts no cycle.
        if self.cycle is not earlier and self.scope["method"] == "POST":
            self.cycle.transport = cast(Any, _HeadHolder(self.cycle))


class _HeadHolder:
    """Stands in for one reply's transport, until the first bytes go out."""

    __slots__ = ("_cycle", "_head", "_transport")

    def __init__(self, cycle: RequestResponseCycle) -> None:
        self._cycle, self._transport, self._head = cycle, cycle.transport, b""

    def write(self, data: bytes) -> None:
        # Only a head that promises a body waits. That of a stream, or "100 Continue", does not.
        if self._cycle.expected_content_length and not self._head:
            self._head = data
        else:
            self._cycle.transport = self._transport
            self._transport.write(self._head + data)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)
