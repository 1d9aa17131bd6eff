"""Everything that the server sends about one episode before its end."""

import json
import re
import threading
from contextlib import contextmanager

import httpx
import uvicorn
from websockets.sync.client import connect

from sentinel_env.server import Settings, create_app
from support.servers import free_port, wait_until

_SESSION_ID = re.compile(r"\b[0-9a-f]{32}\b")
READS = ("/state", "/reward-report", "/summary", "/grader", "/episode")


@contextmanager
def server_in_this_process():
    """A real socket, with rules that the test can patch."""
    port = free_port()
    server = uvicorn.Server(uvicorn.Config(create_app(Settings()), port=port, log_level="error"))
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        wait_until(lambda: server.started)
        yield f"127.0.0.1:{port}"
    finally:
        server.should_exit = True
        thread.join()


def session_transcript(options, moves, patch, reads=READS, env=None):
    """The bytes of every session route after each move, ids masked, and then the last reply.

    `patch` is a context manager, in force throughout, that injects the hidden results.
    """
    with patch, server_in_this_process() as host, httpx.Client() as http:
        address = f"{host}/envs/{env}" if env else host
        http.base_url = f"http://{address}"
        reply = http.post("/reset", json=options)
        session = {"session_id": reply.json()["session_id"]}
        sent = []
        with connect(f"ws://{address}/ws?session_id={session['session_id']}") as socket:
            for move in moves:
                sent += [reply.text, *_read_everything(http, socket, session, reads)]
                reply = http.post("/step", params=session, json=move)
                if reply.json().get("done"):
                    break
    return [_SESSION_ID.sub("ID", text) for text in sent], reply.json()


def _read_everything(http, socket, session, reads):
    yield from (http.get(path, params=session).text for path in reads)
    yield http.post("/step", params=session, json={"action_type": "nonsense"}).text
    call = {"id": 1, "method": "tools/call", "params": {"name": "get_state", **session}}
    yield http.post("/mcp", json=call).text
    socket.send(json.dumps({"type": "state"}))
    yield socket.recv()
    with http.stream("GET", "/stream", params=session) as stream:
        yield next(line for line in stream.iter_lines() if line.startswith("data:"))
