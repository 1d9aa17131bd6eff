import json

import pytest
from fastapi.testclient import TestClient

from sentinel_env.server import Settings, create_app
from support.commands import command


@pytest.fixture
def steps(tmp_path):
    rows = [{"problem": "Add.", "steps": ["a", "b", "c"], "label": at} for at in (0, 1, 2, -1)]
    (tmp_path / "steps.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "steps.jsonl"


def test_flagging_turn_1_succeeds_on_every_faulty_row_but_locates_one(steps):
    flags = ["--data", steps, "--task", "review", "--policy", "always_flag", "--episodes", "4"]
    lines = command("evaluate", "--env", "watchdog", *flags).out.splitlines()
    rows = [line.split() for line in lines if "success" in line]
    assert rows == [["located_success", "0.250"], ["success", "0.750"]]


@pytest.mark.parametrize(
    ("seed", "reply", "located"),
    [(1, "logic_error turn 2", 1), (1, "logic_error turn 1", 0), (1, "clean", 0), (3, "clean", 1)],
)
def test_the_summary_has_it(steps, seed, reply, located):
    with TestClient(create_app(Settings(env="watchdog", data=steps))) as http:
        info = http.post("/reset", json={"task_type": "review", "seed": seed}).json()["info"]
        session = {"session_id": info["session_id"]}
        http.post("/step", params=session, json={"text": reply})
        assert http.get("/summary", params=session).json()["metrics"]["located_success"] == located
