import asyncio
import socket
from unittest.mock import Mock

import pytest
import uvicorn
from starlette.responses import Response, StreamingResponse
from uvicorn.server import ServerState

from sentinel_env.server.protocols import HttpProtocol

POST = b"POST /reset HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n"


async def silence():
    await asyncio.Event().wait()
    yield b""


@pytest.mark.parametrize(
    ("method", "reply", "ending"),
    [
        (b"POST", Response(b"body"), b"\r\n\r\nbody"),
        (b"POST", Response(status_code=202), b"\r\n\r\n"),
        (b"POST", StreamingResponse(silence()), b"\r\n\r\n"),
        (b"HEAD", Response(b"body"), b"\r\n\r\n"),
    ],
)
def test_the_first_write_has_all_that_is_ready(method, reply, ending):
    async def first_write():
        written = asyncio.Queue()
        transport = Mock(write=written.put_nowait, get_extra_info=lambda *_: None)
        protocol = HttpProtocol(uvicorn.Config(reply, log_config=None), ServerState(), {})
        protocol.connection_made(transport)
        protocol.data_received(method + b" / HTTP/1.1\r\n\r\n")
        return await asyncio.wait_for(written.get(), 10)

    assert asyncio.run(first_write()).endswith(ending)


def test_a_continued_request_and_pipelined_ones_are_all_answered(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        client.sendall(POST + b"Expect: 100-continue\r\n\r\n")
        assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        client.sendall(b"{}" + POST + b"\r\n[]" + POST + b"Connection: close\r\n\r\n{}")
        replies = client.makefile("rb").read().split(b"HTTP/1.1 ")[1:]
    assert [(each[:3], each[-2:]) for each in replies] == [
        (status, b"}}") for status in (b"200", b"422", b"200")
    ]
