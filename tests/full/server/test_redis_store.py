import json
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from websockets.sync.client import connect

from support.episodes_contract import EpisodesContract
from support.games import GAMES
from support.playing import SKIP, ask, refusal, solo, start, step_all
from support.redis_server import running_redis
from support.servers import running_server, wait_until
from support.store_contract import StoreContract

STORED = Path(__file__).parents[2] / "fixtures" / "redis_format_1.json"


@pytest.fixture(scope="module")
def redis():
    with running_redis(durable=True) as server:
        yield server


@pytest.fixture(scope="module")
def pair(redis):
    with running_server(redis_url=redis.url) as one, running_server(redis_url=redis.url) as other:
        yield one.http, other.http


@pytest.fixture
def launch():
    @contextmanager
    def alone(**settings):
        with running_redis() as own, running_server(redis_url=own.url, **settings) as server:
            yield server

    return alone


class TestRedisStore(StoreContract, EpisodesContract):
    pass


@pytest.mark.parametrize("game", GAMES)
def test_any_environment_moves_between_workers(pair, game):
    spec, task = game
    options, base = {"task_type": task, "seed": 4, "adaptive": True}, f"/envs/{spec.name}"
    record = solo(spec, **options)
    session = start(pair[0], base, **spec.default_options, **options, curriculum_id=task)
    half = len(record.actions) // 2
    replies = step_all(pair[1], session, record.actions[:half], base)
    replies += step_all(pair[0], session, record.actions[half:], base)
    assert [reply["reward"] for reply in replies] == record.rewards


def test_while_redis_is_down_requests_get_503_and_then_resume(redis, pair):
    session = start(pair[0])
    step_all(pair[0], session, [SKIP])
    redis.kill()
    for reply in (pair[0].post("/step", params=session, json=SKIP), pair[1].get("/health")):
        assert refusal(reply)[:2] == (503, "store_unavailable")
        assert reply.headers["Retry-After"]
    redis.start()
    for http in pair:
        wait_until(lambda http=http: http.get("/health").is_success)
    assert step_all(pair[0], session, [SKIP])[0]["observation"]["step_count"] == 2


def test_a_step_that_timed_out_acts_once_when_retried(redis, pair):
    session, step = start(pair[0]), {**SKIP, "expected_step": 0}
    redis.process.send_signal(signal.SIGSTOP)
    try:
        assert pair[0].post("/step", params=session, json=step).status_code == 503
    finally:
        redis.process.send_signal(signal.SIGCONT)
    assert step_all(pair[0], session, [step])[0]["observation"]["step_count"] == 1


def test_a_socket_s_episode_outlives_its_worker(redis, pair):
    with running_server(redis_url=redis.url) as leaving, connect(f"{leaving.ws_url}/ws") as socket:
        session = {"session_id": ask(socket, "reset")["data"]["session_id"]}
        ask(socket, "step", SKIP)
        leaving.process.terminate()
        leaving.process.wait(30)
    assert pair[0].get("/state", params=session).json()["step_count"] == 1


def restore(redis):
    """Put the stored keys into Redis, as if the session had just been used."""
    stored, client = json.loads(STORED.read_text()), redis.client()
    for key, value in stored["keys"].items():
        client.delete(key)
        client.hset(key, mapping=value) if isinstance(value, dict) else client.rpush(key, *value)
    client.zadd("sentinel:used", {stored["session_id"]: 1000 * client.time()[0]})
    return client, {"session_id": stored["session_id"]}


def test_stored_keys_open_whole():
    with running_redis() as redis, running_server(redis_url=redis.url) as server:
        _, session = restore(redis)
        state = server.http.get("/state", params=session).json()
        assert (state["episode_id"], state["step_count"], state["budget_used"]) == ("kept", 2, 2)
        assert server.http.get("/difficulty?curriculum_id=kept").json()["episodes"] == 1
        assert server.http.get("/leaderboard").json()["tasks"]["task1"][0]["episodes"] == 10
        assert server.http.get("/logs").json()["episodes"][0]["actions"] == {"skip": 20}


def test_a_session_from_other_rules_says_so(redis, pair):
    client, session = restore(redis)
    key = f"sentinel:session:{session['session_id']}"
    client.hset(
        key, "head", json.dumps(json.loads(client.hget(key, "head")) | {"rules_version": 0})
    )
    assert refusal(pair[0].get("/state", params=session))[:2] == (410, "rules_changed")
