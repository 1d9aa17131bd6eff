import json
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from redis.exceptions import OutOfMemoryError
from websockets.sync.client import connect

from support.episodes_contract import EpisodesContract
from support.games import GAMES
from support.playing import SKIP, ask, chain, refusal, solo, start, step_all
from support.redis_server import running_redis
from support.servers import running_server, wait_until
from support.store_contract import StoreContract, fill_with_large_missions

STORED = Path(__file__).parents[2] / "fixtures" / "redis_format_1.json"
# Every key that version 1.0.0 wrote for two sessions on task1's seed 5, one stopped at step 2.
RELEASED = STORED.with_name("redis_sessions_1.0.0.json")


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


@pytest.mark.parametrize("retries", [False, True])
def test_workers_that_take_turns_read_each_move_only_once_or_twice(redis, pair, retries):
    def bytes_read():
        return redis.client().info("stats")["total_net_output_bytes"]

    session, steps = start(pair[0], mission=chain(1) | {"budget": 10_000}), 120
    before, note = bytes_read(), {"text": "x" * 256}
    for step in range(steps):
        body = note | {"text": "x" * 200, "expected_step": step} if retries else note
        for turn in range(1 + retries):
            step_all(pair[(step + turn) % 2], session, [body])
    # Replaying from the start at each step would read some 25,000 bytes a step.
    assert (bytes_read() - before) / steps < 2000
    assert pair[0].get("/state", params=session).json()["step_count"] == steps


@pytest.fixture(scope="module")
def own_redis():
    """A Redis that a test may fill, and a worker on it."""
    with running_redis() as redis, running_server(redis_url=redis.url) as server:
        yield redis, server.http


@pytest.fixture
def emptied(own_redis):
    redis, http = own_redis
    client = redis.client()
    client.config_set("maxmemory", 0)
    client.flushall()
    return client, http


def fill_to_the_brim(client, http):
    """Ten large sessions and a small one, in a Redis that is just over its maxmemory."""
    large, small = [start(http, mission=chain(1000)) for _ in range(10)], start(http)
    client.config_set("maxmemory", client.info("memory")["used_memory"] - 300_000)
    with pytest.raises(OutOfMemoryError):
        client.set("more", 1)
    for reply in (http.post("/reset"), http.post("/step", params=small, json=SKIP)):
        assert refusal(reply)[:2] == (503, "capacity_reached")
    assert http.get("/state", params=small).json()["step_count"] == 0
    return large, small


def test_deleting_frees_a_full_redis(emptied):
    client, http = emptied
    large, small = fill_to_the_brim(client, http)
    assert all(http.delete("/session", params=each).is_success for each in large)
    assert step_all(http, small, [SKIP])
    assert start(http)


@pytest.mark.parametrize(("idle_seconds", "fate"), [(1801, "expired"), (61, "evicted")])
def test_a_full_redis_lets_go_of_idle_sessions(emptied, idle_seconds, fate):
    client, http = emptied
    large, small = fill_to_the_brim(client, http)
    limit = client.config_get("maxmemory")["maxmemory"]
    client.config_set("maxmemory", 0)
    for each in large:
        client.zincrby("sentinel:used", -1000 * idle_seconds, each["session_id"])
    client.config_set("maxmemory", limit)
    assert step_all(http, start(http), [SKIP])
    assert step_all(http, small, [SKIP])
    assert refusal(http.get("/state", params=large[0]))[:2] == (410, f"session_{fate}")


def test_large_requests_leave_room_in_a_redis_that_is_smaller_than_the_store(emptied):
    client, http = emptied
    running = start(http)
    client.config_set("maxmemory", 2 * client.info("memory")["used_memory"] + 2**20)
    fill_with_large_missions(http)
    assert step_all(http, running, [SKIP])
    assert step_all(http, start(http), [SKIP])


def test_a_user_who_may_not_call_info_is_served(emptied):
    client, http = emptied
    client.execute_command("ACL", "SETUSER", "default", "-info")
    try:
        assert step_all(http, start(http), [SKIP])
    finally:
        client.execute_command("ACL", "SETUSER", "default", "+info")


def test_sessions_that_version_1_0_0_left_go_on_and_are_charged(emptied):
    client, http = emptied
    stored = json.loads(RELEASED.read_text())
    for key, value in stored["hashes"].items():
        client.hset(key, mapping=value)
    for key, value in stored["lists"].items():
        client.rpush(key, *value)
    for key, members in stored["rankings"].items():
        client.zadd(key, dict.fromkeys(members, 1000 * client.time()[0]))
    client.mset(stored["strings"])
    running, finished = ({"session_id": stored[name]} for name in ("running", "finished"))
    record = solo(task_type="task1", seed=5)
    assert step_all(http, running, record.actions[2:3])[0]["reward"] == record.rewards[2]
    assert http.get("/health").json()["sessions"] == 2
    assert int(client.get("sentinel:bytes")) > 2 * 600
    replies = step_all(http, running, record.actions[3:])
    assert [reply["reward"] for reply in replies] == record.rewards[3:]
    for session in (running, finished):
        assert http.get("/episode", params=session).json()["rewards"] == record.rewards
        assert http.get("/episodes", params=session).json()["episodes"][0]["score"] == record.score
        http.delete("/session", params=session)
    assert (http.get("/health").json()["sessions"], client.get("sentinel:bytes")) == (0, b"0")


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
