"""A client that plays episodes back to back on one socket, as a trainer does."""

import json
from contextlib import contextmanager

from websockets.sync.client import connect

SKIP = {"action_type": "skip"}


class Agent:
    def __init__(self, socket):
        self._socket = socket

    def send(self, kind, **data):
        self._socket.send(json.dumps({"type": kind, "data": data}))
        return json.loads(self._socket.recv())["data"]

    def finish(self, move=SKIP):
        while not self.send("step", **move)["done"]:
            pass

    def play(self, move=SKIP, **options):
        self.send("reset", **options)
        self.finish(move)

    def link(self, url):
        return f"{url}/trust-dashboard?session_id={self.send('state')['session_id']}"


@contextmanager
def agent(server):
    with connect(f"{server.ws_url}/ws") as socket:
        yield Agent(socket)
