"""A loopback proxy that strips a path prefix, and can cut, stall, or drop a client's pings."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

_CHUNK = 65536
_PING_OR_PONG = (b"\x89", b"\x8a")


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        if self.server.is_cut:
            return
        with socket.create_connection(("127.0.0.1", self.server.target)) as upstream:
            self.server.connections.append(self.request)
            back = threading.Thread(target=_pump, args=(upstream, self.request, self._when_flowing))
            back.start()
            _pump(self.request, upstream, self._edit)
            back.join()

    def _when_flowing(self, chunk):
        self.server.flowing.wait()
        self.server.answers.append(chunk)
        return chunk

    def _edit(self, chunk):
        if self.server.drops_pings and chunk.startswith(_PING_OR_PONG):
            return b""
        method, _, rest = chunk.partition(b" ")
        if method not in (b"GET", b"POST", b"DELETE"):
            return chunk
        inside = rest.startswith(self.server.prefix)
        return method + b" " + (rest.removeprefix(self.server.prefix) if inside else b"/x" + rest)


def _pump(source, sink, edit):
    with suppress(OSError):
        while chunk := source.recv(_CHUNK):
            sink.sendall(edit(chunk))
    _hang_up(sink)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Proxy(socketserver.ThreadingTCPServer):
    """A request outside the prefix gets a 404."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, target, prefix):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target, self.prefix = target, prefix.encode()
        self.connections, self.answers = [], []
        self.is_cut = self.drops_pings = False
        self.flowing = threading.Event()
        self.flowing.set()
        self.url = f"http://127.0.0.1:{self.server_address[1]}{prefix}"

    def received(self):
        """All that has been sent to clients."""
        return b"".join(self.answers).decode(errors="replace")

    @contextmanager
    def cut(self):
        self.is_cut = True
        for connection in self.connections:
            _hang_up(connection)
        yield
        self.is_cut = False

    @contextmanager
    def stalled(self):
        """Requests still arrive and connections stay open, but no answer comes back."""
        self.flowing.clear()
        try:
            yield
        finally:
            self.flowing.set()


@contextmanager
def proxy(target, prefix=""):
    with Proxy(target, prefix) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            with relay.cut():
                relay.shutdown()
