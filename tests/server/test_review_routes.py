import pytest

from sentinel_env import review
from support.playing import refusal, solo, start, step_all


@pytest.fixture
def http(server):
    return server.http


@pytest.mark.parametrize(("env", "base"), [("trust", ""), ("watchdog", "/envs/watchdog")])
def test_a_session_has_no_review_until_it_is_done(http, env, base):
    record, session = solo(env, seed=4), start(http, base, seed=4)
    refusals = set()
    for action in record.actions:
        refusals.add(refusal(http.get(f"{base}/review", params=session)))
        step_all(http, session, [action], base)
    assert refusals == {
        (409, "episode_state", "the episode is still running; play it to the end first")
    }
    expected = review(record).model_dump(mode="json") | {"policy": None}
    assert http.get(f"{base}/review", params=session).json() == expected
    assert http.get(f"{base}/review", params={**session, "episode": 1}).json() == expected
    assert refusal(http.get(f"{base}/review", params={**session, "episode": 2}))[0] == 404


def test_a_posted_file_is_reviewed_a_record_at_a_time(http):
    records = [solo(task_type="task1", seed=seed) for seed in (0, 1)]
    body = "\n".join(record.model_dump_json() for record in records)
    assert http.post("/review", content=body).json()["seed"] == 0
    assert http.post("/review?index=1", content=body).json() == review(records[1]).model_dump()
    assert "no record number 2" in refusal(http.post("/review?index=2", content=body))[2]


def test_a_posted_record_that_cannot_be_reviewed_says_why(http):
    record = solo(seed=0).model_dump()
    for sent, message in [
        ({"json": record | {"actions": record["actions"][:-1]}}, "unfinished"),
        ({"json": record | {"actions": [{"text": "hmm"}] * 501}}, "500 moves at most"),
        ({"json": solo("triage", seed=0).model_dump()}, "of 'triage', not trust"),
        ({"content": b"\xff"}, "not UTF-8"),
        ({"content": b"{"}, "bad JSON"),
    ]:
        _, code, said = refusal(http.post("/review", **sent))
        assert code == "invalid_input"
        assert message in said
