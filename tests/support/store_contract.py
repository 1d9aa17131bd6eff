"""What a server does with sessions on any store. Subclass it with `launch` and `pair` fixtures."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.sync.client import connect

from support.playing import DELEGATE, SKIP, ask, chain, events, refusal, solo, start, step_all

SMALL_STORE = 2**16


def fill_with_large_missions(http):
    """Reset with 1,000 subtasks until that is refused. Gives the sessions, and the refusal."""
    sessions = []
    while (reply := http.post("/reset", json={"mission": chain(1000)})).is_success:
        sessions.append({"session_id": reply.json()["session_id"]})
        assert len(sessions) < 100
    assert sessions
    assert refusal(reply)[:2] == (503, "capacity_reached")
    return sessions, reply


class StoreContract:
    """`pair` is two clients of one store: with Redis, each talks to a worker of its own."""

    def test_an_episode_equals_its_solo_run(self, pair):
        record = solo(seed=7, reward_mode="delta", episode_id="mine")
        session = start(pair[0], seed=7, reward_mode="delta", episode_id="mine")
        rewards = [
            pair[turn // 2 % 2].post("/step", params=session, json=action).json()["reward"]
            for turn, action in enumerate(record.actions)
        ]
        assert rewards == record.rewards
        for http in pair:
            stored = http.get("/episode", params=session).json()
            assert stored == record.model_dump(mode="json") | {"policy": None}

    def test_a_retried_step_gets_the_same_reply_and_acts_once(self, pair):
        session = start(pair[0], task_type="task1")
        for step in range(10):
            body = {**SKIP, "expected_step": step}
            first, again = (http.post("/step", params=session, json=body) for http in pair)
            assert (first.status_code, first.content) == (200, again.content)
        assert first.json()["done"]
        assert pair[0].get("/state", params=session).json()["step_count"] == 10

    @pytest.mark.parametrize(("expected", "action"), [(0, SKIP), (1, DELEGATE), (3, SKIP)])
    def test_a_stale_step_is_409(self, pair, expected, action):
        session = start(pair[0])
        step_all(pair[1], session, [SKIP, SKIP])
        reply = pair[0].post("/step", params=session, json={**action, "expected_step": expected})
        assert refusal(reply)[:2] == (409, "stale_step")
        assert pair[0].get("/state", params=session).json()["step_count"] == 2

    def test_a_move_is_judged_on_the_current_state(self, pair):
        session = start(pair[0], task_type="task1")
        step_all(pair[1], session, [SKIP])
        assert step_all(pair[0], session, [{**SKIP, "subtask_id": "T02"}])

    def test_two_clients_racing_get_one_order(self, pair):
        session = start(pair[0], seed=3)

        def race(lane):
            action = {"text": f"gibberish {lane}"}
            replies = [pair[lane % 2].post("/step", params=session, json=action) for _ in range(12)]
            return [(r.json()["observation"]["step_count"], lane) for r in replies if r.is_success]

        with ThreadPoolExecutor(4) as threads:
            order = sorted(step for steps in threads.map(race, range(4)) for step in steps)
        assert [step for step, _ in order] == list(range(1, 39))
        stored = pair[1].get("/episode", params=session).json()["actions"]
        assert [action["text"] for action in stored] == [f"gibberish {lane}" for _, lane in order]

    def test_a_deleted_session_is_unknown(self, pair):
        session = start(pair[0])
        assert pair[1].delete("/session", params=session).status_code == 200
        reply = pair[0].post("/step", params=session, json=SKIP)
        assert refusal(reply)[:2] == (404, "unknown_session")

    def test_a_stream_follows_steps_made_elsewhere(self, pair):
        session = start(pair[0], task_type="task1")
        with pair[1].stream("GET", "/stream", params=session, timeout=10) as stream:
            received = events(stream.iter_lines())
            assert next(received)[:2] == ("state", "0")
            for step in range(1, 4):
                step_all(pair[0], session, [SKIP])
                assert next(received)[:2] == ("step", str(step))
            step_all(pair[0], session, [SKIP])
            pair[0].delete("/session", params=session)
            assert [(name, data.get("reason")) for name, _, data in received] == [
                ("step", None),
                ("end", "closed"),
            ]

    def test_curricula_are_shared_by_id_and_kept_apart(self, pair):
        for episode in range(20):
            session = start(pair[episode % 2], adaptive=True, curriculum_id="weak")
            step_all(pair[0], session, [SKIP] * 20)

        def trigger(**options):
            reply = pair[1].post("/reset", json={"adaptive": True, **options}).json()
            return reply["observation"]["difficulty_profile"]["trigger_stakes"]

        assert (trigger(curriculum_id="weak"), trigger(curriculum_id="other")) == (0.75, 0.70)
        assert pair[0].get("/difficulty?curriculum_id=weak").json()["episodes"] == 20
        pair[0].post("/difficulty/reset", json={"curriculum_id": "weak"})
        assert trigger(curriculum_id="weak") == 0.70

    def test_the_leaderboard_counts_abandoned_episodes_and_no_chosen_seed(self, pair):
        run = {"task_type": "task1", "split": "test", "run_id": "s3cret", "agent_name": "<solver>"}
        solve = [{"action_type": "solve_independently"}] * 5
        for episode in range(9):
            session = start(pair[episode % 2], **run)
            score = step_all(pair[0], session, solve)[-1]["info"]["score"]
        for unranked in ({"seed": 0}, {"split": "train"}, {"adaptive": True}):
            assert not pair[0].post("/reset", json=run | unranked).json()["info"]["ranked"]
        assert pair[1].get("/leaderboard").json()["tasks"]["task1"] == []
        start(pair[0], **run)
        (row,) = pair[1].get("/leaderboard").json()["tasks"]["task1"]
        mean = pytest.approx(0.9 * score, abs=1e-4)
        assert (row.pop("rank"), row.pop("lower_bound") < row["score"]) == (None, True)
        assert row == {"agent_name": "<solver>", "score": mean, "episodes": 10, "unfinished": 1}
        assert pair[1].get("/logs").json()["episodes"][-1]["actions"] == {"solve_independently": 5}
        shown = "".join(pair[1].get(path).text for path in ("/results", "/logs", "/leaderboard"))
        assert "s3cret" not in shown
        assert session["session_id"] not in shown

    def test_a_full_store_evicts_the_abandoned_and_neither_the_busy_nor_the_finished(self, launch):
        with launch(session_max_active=3, session_protect_seconds=2) as server:
            http = server.http
            abandoned = [start(http) for _ in range(3)]
            time.sleep(2)
            finished = start(http, task_type="task1")
            step_all(http, finished, [SKIP] * 10)
            with connect(f"{server.ws_url}/ws") as socket:
                busy = [start(http) for _ in range(3)]
                refused = http.post("/reset")
                assert ask(socket, "reset")["data"]["code"] == "CAPACITY_REACHED"
            assert refusal(refused)[:2] == (503, "capacity_reached")
            assert refused.headers["Retry-After"] == "1"
            for session in abandoned:
                assert refusal(http.get("/state", params=session))[:2] == (410, "session_evicted")
            assert http.get("/episode", params=finished).status_code == 200
            assert all(step_all(http, session, [SKIP]) for session in busy)

    def test_idle_sessions_expire_and_the_least_recently_used_goes_first(self, launch):
        settings = {"session_max_active": 2, "session_protect_seconds": 0}
        with launch(session_ttl_seconds=2, stream_heartbeat_seconds=0.1, **settings) as server:
            http = server.http
            older, newer = start(http), start(http)
            step_all(http, newer, [SKIP])
            http.get("/state", params=older)
            watched = start(http)
            assert refusal(http.get("/state", params=newer))[:2] == (410, "session_evicted")
            lines = http.get("/stream", params=watched).text.splitlines()
            assert any(line.startswith(": ping") for line in lines)
            assert list(events(lines))[-1][2] == {"reason": "expired"}
            time.sleep(0.1)
            assert refusal(http.get("/state", params=older))[:2] == (410, "session_expired")
            assert http.get("/health").json()["sessions"] == 0

    @pytest.mark.parametrize("text", ["hm", "hm " * 20_000, "recheck T01"], ids=len)
    def test_a_retried_wasted_reply_acts_once(self, pair, text):
        session, body = start(pair[0]), {"text": text, "expected_step": 0}
        first, again = (http.post("/step", params=session, json=body) for http in pair)
        assert (first.status_code, first.content) == (200, again.content)
        other = pair[0].post("/step", params=session, json=body | {"text": f"{text}\nAction: skip"})
        assert refusal(other)[:2] == (409, "stale_step")

    def test_a_client_that_never_deletes_is_never_refused_and_reads_each_record(self, launch):
        settings = {"session_protect_seconds": 0, "session_grace_seconds": 60}
        with launch(store_max_bytes=SMALL_STORE, session_max_active=5, **settings) as server:
            http, played = server.http, []
            for _ in range(12):
                played.append(start(http, mission=chain(1)))
                step_all(http, played[-1], [SKIP])
                start(http)
            assert all(http.get("/episode", params=each).is_success for each in played)

    def test_finished_episodes_make_room_once_their_grace_is_over(self, launch):
        with launch(store_max_bytes=SMALL_STORE, session_grace_seconds=0) as server:
            http, played = server.http, []
            running = start(http)
            for _ in range(20):
                played.append(start(http, task_type="task4", mission=chain(50)))
                step_all(http, played[-1], [{"action_type": "finish"}])
            assert refusal(http.get("/episode", params=played[0]))[:2] == (410, "session_evicted")
            assert http.get("/episode", params=played[-1]).is_success
            assert step_all(http, running, [SKIP])

    def test_large_requests_are_refused_first_and_evict_nobody_in_use(self, launch):
        with launch(store_max_bytes=2**20) as server:
            http = server.http
            fresh, finished = start(http), start(http, mission=chain(1))
            step_all(http, finished, [SKIP])
            large, refused = fill_with_large_missions(http)
            assert refused.headers["Retry-After"] == "1"
            assert step_all(http, fresh, [SKIP])
            assert step_all(http, start(http), [SKIP])
            assert http.get("/episode", params=finished).is_success
            assert all(http.delete("/session", params=each).is_success for each in large)
            assert start(http, mission=chain(1000))

    def test_a_session_is_charged_for_its_moves(self, launch):
        with launch(store_max_bytes=SMALL_STORE) as server:
            http = server.http
            small, hoarder = start(http), start(http, mission=chain(1) | {"budget": 10_000})
            note = {"text": "\N{SNOWMAN}" * 256}
            kept = 0
            while (reply := http.post("/step", params=hoarder, json=note)).is_success:
                assert (kept := kept + 1) * 768 < SMALL_STORE
            assert refusal(reply)[:2] == (503, "capacity_reached")
            assert http.get("/state", params=hoarder).json()["step_count"] == kept > 40
            assert step_all(http, small, [SKIP])
            http.delete("/session", params=small)
            too_large = http.post("/reset", json={"mission": chain(1000)})
            assert refusal(too_large)[:2] == (413, "too_large")

    def test_long_episodes_started_one_after_another_leave_room_for_others(self, launch):
        long, note = {"mission": chain(1) | {"budget": 10_000}}, {"text": "\N{SNOWMAN}" * 256}
        with launch(store_max_bytes=SMALL_STORE) as server:
            http, hoarders = server.http, 0
            while (reset := http.post("/reset", json=long)).is_success:
                hoarders, session = hoarders + 1, {"session_id": reset.json()["session_id"]}
                while http.post("/step", params=session, json=note).is_success:
                    pass
            assert (hoarders, refusal(reset)[:2]) == (1, (503, "capacity_reached"))
            assert step_all(http, start(http, task_type="task1"), [SKIP])

    def test_many_resets_of_one_run_are_all_counted(self, pair):
        run = {"task_type": "task2", "split": "test", "run_id": "crowd"}
        with ThreadPoolExecutor(64) as threads:
            list(threads.map(lambda turn: start(pair[turn % 2], **run), range(128)))
        assert pair[0].get("/leaderboard").json()["tasks"]["task2"][0]["episodes"] == 128
