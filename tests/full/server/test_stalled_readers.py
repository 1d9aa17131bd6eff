"""A client that stops reading is dropped, and one that reads slowly is not."""

import json
import socket
import time
from contextlib import suppress

import psutil
import pytest
from websockets.sync.client import connect

from support.playing import DELEGATE, chain, start, step_all
from support.servers import running_server, wait_until


@pytest.fixture(scope="module")
def server():
    with running_server(send_timeout_seconds=1) as running:
        yield running


@pytest.fixture(scope="module")
def session(server):
    """Its stream, from the start, is more than the system's socket buffers hold."""
    session = start(server.http, mission=chain(1000))
    step_all(server.http, session, [DELEGATE] * 120)
    return session


def gauge(server, name):
    lines = server.http.get("/metrics").iter_lines()
    return next(float(line.split()[1]) for line in lines if line.startswith(f"sentinel_{name} "))


def narrow_connection(server):
    link = socket.socket()
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
    link.connect(("127.0.0.1", server.port))
    link.settimeout(60)
    return link


def request(path, session):
    return f"GET {path}session_id={session['session_id']} HTTP/1.1\r\nHost: x\r\n\r\n".encode()


def is_closed_by_the_server(server, link):
    ours = link.getsockname()[1]
    held = psutil.Process(server.process.pid).net_connections()
    return not any(each.raddr and each.raddr.port == ours for each in held)


@pytest.mark.parametrize(("path", "times"), [("/stream?step=0&", 1), ("/state?", 200)])
def test_a_stalled_http_reader_is_dropped(server, session, path, times):
    with narrow_connection(server) as link:
        link.sendall(request(path, session) * times)
        assert link.recv(12) == b"HTTP/1.1 200"
        assert not is_closed_by_the_server(server, link)
        wait_until(lambda: is_closed_by_the_server(server, link))
    wait_until(lambda: gauge(server, "watchers") == 0)


def test_a_connection_that_sends_too_far_ahead_is_dropped(server):
    with narrow_connection(server) as link, suppress(ConnectionError):
        link.sendall(b"GET /health HTTP/1.1\r\nHost: x\r\n\r\n" * 1500)
        assert b"".join(iter(lambda: link.recv(2**16), b"")).count(b"HTTP/1.1") < 500
    assert server.http.get("/health").is_success


def test_a_stalled_socket_is_dropped_and_its_attached_session_stays(server, session):
    url = f"{server.ws_url}/ws?session_id={session['session_id']}"
    with connect(url, sock=narrow_connection(server), max_queue=1, close_timeout=0) as link:
        for _ in range(200):
            link.send(json.dumps({"type": "state"}))
        link.recv(60)
        wait_until(lambda: gauge(server, "sockets") == 0)
    assert server.http.get("/state", params=session).json()["step_count"] == 120


def test_a_slow_reader_gets_every_step(server, session):
    with narrow_connection(server) as link:
        link.sendall(request("/stream?step=0&", session))
        seen = b""
        while b"id: 120" not in seen:
            received = link.recv(2**16)
            assert received
            seen = seen[-8:] + received
            time.sleep(0.005)
