import json
import socket

import httpx
import jsonschema
import pytest

from sentinel_env import SentinelEnv
from sentinel_env.trust.rules import StepWeights
from support.playing import DELEGATE, SKIP, refusal, start, step_all


@pytest.fixture
def http(server):
    return server.http


@pytest.mark.parametrize("body", [b"", b"{}", b" \n", b'{"seed": null}'])
def test_a_reset_needs_no_options(http, body):
    reply = http.post("/reset", content=body).json()
    assert list(reply) == ["session_id", "observation", "reward", "done", "info"]
    assert (reply["reward"], reply["done"]) == (None, False)
    assert reply["info"]["session_id"] == reply["session_id"]


def test_every_way_to_send_a_step_gives_the_in_process_result(http):
    env = SentinelEnv()
    env.reset(seed=0)
    expected = env.step(DELEGATE).model_dump(mode="json")["observation"]
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    for build in (
        lambda named: {"params": named, "json": DELEGATE},
        lambda named: {"json": {**named, **DELEGATE}},
        lambda named: {"params": named, "json": {**named, **DELEGATE, "task_type": "task3"}},
        lambda named: {"json": {**named, "action": {**DELEGATE, "metadata": {}}, "timeout_s": 5}},
        lambda named: {
            "params": named,
            "json": {"action_type": " Delegate", "specialist_id": "s2"},
        },
        lambda named: {"params": named, "json": {"text": "delegate S2", "expected_step": "0"}},
        lambda named: {"params": named, "content": json.dumps(DELEGATE), "headers": form},
    ):
        named = {"session_id": http.post("/reset?task_id=3&seed=0").json()["session_id"]}
        assert http.post("/step", **build(named)).json()["observation"] == expected


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "action_type: required, one of delegate, verify"),
        ({"action_type": "dance"}, "action_type: should be 'delegate', 'verify'"),
        ({"action_type": "verify"}, "specialist_id: required to verify, one of S0"),
        ({**DELEGATE, "specialist_id": "S9"}, "specialist_id: should be 'S0'"),
        ({**DELEGATE, "colour": 1}, "colour: unknown field"),
        ({**DELEGATE, "task_type": "task1"}, "task_type: this episode is task3"),
        ({**DELEGATE, "session_id": "another"}, "'session_id' is given twice"),
        ({**DELEGATE, "expected_step": -1}, "expected_step"),
        ({"action": "skip"}, "action: should be a JSON object"),
        ({"text": None}, "text: should be a valid string"),
    ],
)
def test_a_bad_field_is_422_and_changes_nothing(http, body, cause):
    session = start(http)
    before = http.get("/state", params=session).content
    status, code, message = refusal(http.post("/step", params=session, json=body))
    assert (status, code) == (422, "invalid_input")
    assert cause in message
    assert http.get("/state", params=session).content == before


@pytest.mark.parametrize(
    "route",
    ["POST /step", "DELETE /session", *(f"GET /{n}" for n in ("state", "episode", "stream"))],
)
def test_no_session_is_422_and_an_unknown_one_404(http, route):
    method, path = route.split()
    assert refusal(http.request(method, path))[0] == 422
    assert "session_id: required" in refusal(http.request(method, path))[2]
    assert refusal(http.request(method, f"{path}?session_id=x"))[:2] == (404, "unknown_session")


def test_the_record_waits_for_the_end_and_steps_stop_there(http):
    session = start(http, task_type="task1")
    assert refusal(http.get("/episode", params=session))[:2] == (409, "episode_state")
    last = step_all(http, session, [SKIP] * 10)[-1]
    assert set(last["info"]) >= {"score", "metrics", "truth", "seed", "rules_version"}
    assert refusal(http.post("/step", params=session, json=SKIP))[:2] == (409, "episode_state")
    assert http.get("/grader", params=session).json()["score"] == last["info"]["score"]
    assert len(http.get("/reward-report", params=session).json()["events"]) == 11


@pytest.mark.parametrize("path", ["/reset", "/step", "/difficulty/reset"])
@pytest.mark.parametrize(
    "body",
    [
        b"[]",
        b"null",
        b"{",
        b"\xff\xfe{}",
        b'{"seed": NaN}',
        b'{"seed": -1}',
        b'{"seed": 1e400}',
        b'{"seed": 1.5}',
        b'{"\\ud800": 1}',
        b'{"seed": ' + b"9" * 5000 + b"}",
        b'{"seed": "' + b"9" * 5000 + b'"}',
        b"[" * 100_000,
        b'{"seed":' * 1000 + b"1" + b"}" * 1000,
        b'{"session_id":' + b"[" * 1000 + b"]" * 1000 + b"}",
        b'{"' + b"k" * 500_000 + b'": 1}',
    ],
    ids=lambda body: repr(body[:16]),
)
def test_hostile_bodies_get_a_short_422(http, path, body):
    query = start(http) if path == "/step" else None
    reply = http.post(path, params=query, content=body)
    assert refusal(reply)[0] == 422
    assert len(reply.content) < 600


def test_the_largest_seed_works(http):
    assert http.post("/reset", json={"seed": 2**63 - 1}).status_code == 200


@pytest.mark.parametrize("path", ["/reset", "/step", "/mcp"])
@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 999999999\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n100001\r\n" + b" " * (2**20 + 1),
    ],
    ids=["declared", "chunked"],
)
def test_a_huge_body_is_413_before_it_ends(server, path, rest):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as raw:
        raw.sendall(f"POST {path} HTTP/1.1\r\nHost: x\r\n".encode() + rest)
        assert raw.recv(100).startswith(b"HTTP/1.1 413")


def test_unknown_routes_and_methods_use_the_same_error_shape(http):
    assert refusal(http.get("/envs/nothing/health"))[:2] == (404, "not_found")
    assert refusal(http.get("/step"))[:2] == (405, "method_not_allowed")


def test_the_describing_routes_come_from_the_rules(http):
    assert http.get("/grader").json()["step"]["weights"] == StepWeights()._asdict()
    assert [task["budget"] for task in http.get("/tasks").json()["tasks"]][:3] == [18, 26, 38]
    assert len(http.get("/mission?task_type=task2").json()["example"]["subtasks"]) == 15
    assert refusal(http.get("/mission?task_type=task9"))[0] == 422
    assert "Adversarial" in http.get("/problem").json()["profiles"]
    assert http.get("/assets/baseline_comparison.png").content[:4] == b"\x89PNG"
    assert "POST /step" in http.get("/api").json()["routes"]


def test_openapi_describes_the_step_that_skips_the_router(http):
    document = http.get("/openapi.json").json()
    operation = document["paths"]["/step"]["post"]

    def check(value, part):
        jsonschema.validate(value, {**document, **part["content"]["application/json"]["schema"]})

    body = {**start(http), **DELEGATE}
    check(body, operation["requestBody"])
    check(http.post("/step", json=body).json(), operation["responses"]["200"])
    check(http.post("/step").json(), operation["responses"]["4XX"])
    with pytest.raises(jsonschema.ValidationError):
        check({"action_type": "dance"}, operation["requestBody"])


def test_metrics_count_steps(http):
    def steps():
        lines = http.get("/metrics").text.splitlines()
        return float(next(x for x in lines if 'sentinel_steps_total{env="trust"}' in x).split()[1])

    before = steps()
    step_all(http, start(http), [SKIP] * 3)
    assert steps() == before + 3


def test_cors_is_off_by_default(server):
    reply = httpx.get(f"{server.url}/health", headers={"Origin": "http://elsewhere.example"})
    assert "access-control-allow-origin" not in reply.headers
