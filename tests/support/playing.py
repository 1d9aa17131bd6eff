"""Short ways to play, in process and against a server."""

import json
import subprocess
import sys

from sentinel_env import Environment
from sentinel_env.core.play import play
from sentinel_env.core.registry import get_spec
from support.servers import ROOT, clean_environment

DELEGATE = {"action_type": "delegate", "specialist_id": "S2"}
SKIP = {"action_type": "skip"}


def chain(size):
    """An inline mission of this many subtasks, each of which needs the one before."""
    subtask = {"description": "x", "domain": "PLAN", "stakes": 0.1}
    subtasks = [{"id": n, **subtask, "depends_on": [n - 1] if n else []} for n in range(size)]
    return {"name": "chain", "subtasks": subtasks}


def solo(env="trust", **options):
    """The default policy's episode, played in process."""
    spec = get_spec(env) if isinstance(env, str) else env
    return play(Environment(spec), spec.policy(spec.default_policy), options)


def start(http, base="", **options):
    """Reset, and give the query that names the new session."""
    reply = http.post(f"{base}/reset", json=options)
    assert reply.status_code == 200, reply.text
    return {"session_id": reply.json()["session_id"]}


def step_all(http, session, actions, base=""):
    replies = [http.post(f"{base}/step", params=session, json=action) for action in actions]
    assert {reply.status_code for reply in replies} <= {200}, replies[-1].text
    return [reply.json() for reply in replies]


def refusal(reply):
    """A refused request's status, code and message."""
    error = reply.json()["error"]
    assert set(error) == {"code", "message"}
    return reply.status_code, error["code"], error["message"]


def ask(socket, kind, data=None):
    socket.send(json.dumps({"type": kind, "data": data}))
    return json.loads(socket.recv(60))


def events(lines):
    """Server-sent events, as (name, id, data), from a reply's lines."""
    fields = {}
    for line in lines:
        name, _, value = line.partition(": ")
        if name:
            fields[name] = value
        elif not line and fields:
            yield fields["event"], fields.get("id"), json.loads(fields["data"])
            fields = {}


def python(*arguments, cwd=ROOT, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=clean_environment(**environment),
        capture_output=True,
        text=True,
        timeout=600,
    )
