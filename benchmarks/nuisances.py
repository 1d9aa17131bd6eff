"""Legal but costly ways to use a server, for neighbours.py.

Each function prepares what it needs, and gives an act to repeat. An act gives an HTTP status.
"""

import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import cycle
from typing import Any

import httpx
import orjson
from missions import mission
from websockets.sync.client import connect

from sentinel_env import environment_names, make
from sentinel_env.core.play import play

Act = Callable[[], int]

DELEGATE = {"action_type": "delegate", "specialist_id": "S1"}
NOTED = {"action_type": "recheck", "subtask_id": "0", "reasoning": "\N{SNOWMAN}" * 256}
WASTED = {"text": "hm " * 200}
LARGE = {"task_type": "task3", "mission": mission("dense", 1000) | {"budget": 10_000}}
LONG = {"task_type": "task4", "mission": mission("chain", 2) | {"budget": 10_000}}
_FRAMES_AHEAD = 50


def _start(http: httpx.Client, options: dict[str, Any]) -> dict[str, str]:
    return {"session_id": http.post("/reset", json=options).raise_for_status().json()["session_id"]}


def _play(http: httpx.Client, session: dict[str, str], moves: list[Any]) -> int:
    """Send the moves on a socket, many at a time. 503 if one finds no room."""
    url = f"ws://{http.base_url.netloc.decode()}/ws?session_id={session['session_id']}"
    with connect(url, max_size=None, max_queue=None) as link:
        for first in range(0, len(moves), _FRAMES_AHEAD):
            batch = moves[first : first + _FRAMES_AHEAD]
            for move in batch:
                link.send(orjson.dumps({"type": "step", "data": move}).decode())
            replies = [link.recv(60) for _ in batch]
            if any("CAPACITY_REACHED" in reply[:300] for reply in replies):
                return 503
    return 200


@cache
def _large_episode(http: httpx.Client) -> dict[str, str]:
    _play(http, session := _start(http, LARGE), [DELEGATE] * 3000)
    return session


@cache
def _long_episode(http: httpx.Client) -> dict[str, str]:
    _play(http, session := _start(http, LONG), [WASTED] * 10_000)
    return session


def _post(http: httpx.Client, path: str, body: object, **query: Any) -> Act:
    content = orjson.dumps(body)
    return lambda: http.post(path, content=content, params=query).status_code


def _status(http: httpx.Client, url: httpx.URL | str) -> int:
    return http.get(url).status_code


def _get(http: httpx.Client, path: str, **query: Any) -> Act:
    return partial(_status, http, httpx.URL(path, params=query))


def _in_turn(*acts: Act) -> Act:
    turns = cycle(acts)
    return lambda: next(turns)()


def nothing(_: httpx.Client) -> Act:
    return lambda: time.sleep(0.1) or 200


def first_visits(http: httpx.Client) -> Act:
    paths = ["/health", "/openapi.json", "/schema", "/tasks?tier=4", "/results", "/envs"]
    pages = [f"/envs/{name}{path}" for name in environment_names() for path in paths]
    return _in_turn(*(partial(_status, http, page) for page in pages))


def catch_up_on_1000_subtasks(http: httpx.Client) -> Act:
    query = {**_large_episode(http), "step": 0}

    def act() -> int:
        with http.stream("GET", "/stream", params=query) as stream:
            deadline = time.monotonic() + 3
            any(time.monotonic() > deadline for _ in stream.iter_raw())
            return stream.status_code

    return act


def read_1000_subtasks(http: httpx.Client) -> Act:
    paths = ("/state", "/summary", "/episode", "/ui/turn")
    return _in_turn(*(_get(http, path, **_large_episode(http)) for path in paths))


def retry_step_10000(http: httpx.Client) -> Act:
    return _post(http, "/step", {**WASTED, "expected_step": 9999}, **_long_episode(http))


def report_on_10000_steps(http: httpx.Client) -> Act:
    return _get(http, "/reward-report", **_long_episode(http))


def record_of_10000_steps(http: httpx.Client) -> Act:
    return _get(http, "/episode", **_long_episode(http))


def new_stream_on_10000_steps(http: httpx.Client) -> Act:
    return _get(http, "/stream", **_long_episode(http))


def replies_of_1_mib(http: httpx.Client) -> Act:
    session = _start(http, LONG)
    texts = ('{"a":' * 40 + "[" + "1," * 490_000, "**a" * 340_000, "word " * 200_000)
    bodies = [*({"text": text} for text in texts), {**DELEGATE, "metadata": {"a": [[]] * 340_000}}]
    return _in_turn(*(_post(http, "/step", body, **session) for body in bodies))


def resets_at_tier_4(http: httpx.Client) -> Act:
    names = environment_names()
    return _in_turn(*(_post(http, f"/envs/{name}/reset", {"tier": 4}) for name in names))


def reviews(http: httpx.Client) -> Act:
    acts = []
    for name, task in (("trust", "task4"), ("trust", "task3"), ("triage", None), ("panel", None)):
        env = make(name)
        options = {"task_type": task, "tier": 0 if name == "trust" else 4, "seed": 0}
        record = play(env, env.spec.policy(env.spec.default_policy), options)
        acts.append(_post(http, f"/envs/{name}/review", record.model_dump(mode="json")))
    return _in_turn(*acts)


def streams_never_read(http: httpx.Client) -> Act:
    target = f"/stream?step=0&session_id={_large_episode(http)['session_id']}"

    def act() -> int:
        with socket.create_connection((http.base_url.host, http.base_url.port), 60) as link:
            link.sendall(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            status = int(link.recv(12)[-3:])
            time.sleep(3)
        return status

    return act


def episodes_never_deleted(http: httpx.Client) -> Act:
    def act() -> int:
        reply = http.post("/reset", json={"task_type": "task1"})
        session = {"session_id": reply.json().get("session_id")}
        while reply.is_success and not reply.json()["done"]:
            reply = http.post("/step", params=session, json=DELEGATE)
        return (http.get("/episode", params=session) if reply.is_success else reply).status_code

    return act


def resets_of_1000_subtasks(http: httpx.Client) -> Act:
    return _post(http, "/reset", LARGE)


def notes_on_every_move(http: httpx.Client) -> Act:
    def act() -> int:
        with suppress(httpx.HTTPStatusError):
            return _play(http, _start(http, LONG), [DELEGATE, *[NOTED] * 4000])
        return 503

    return act
