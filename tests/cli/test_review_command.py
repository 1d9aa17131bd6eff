import json
import re

import pytest

from sentinel_env import make
from support.commands import command
from support.playing import solo


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "episodes.jsonl"
    policies = ("--policy", "blind_trust", "--policy", "learned")
    assert (
        command("evaluate", "--task", "task3", *policies, "--episodes", 3, "--save", path).status
        == 0
    )
    return path


def test_it_shows_moves_and_then_each_policys_habits(saved):
    status, out, _ = command("review", saved)
    assert status == 0
    assert out.count("was the saboteur") == 6
    assert out.index("Better:") < out.index(
        "Costliest habits: trust task3, blind_trust, 3 episodes"
    )
    assert "trusts an untested slot at high stakes: 0." in out
    assert "No costly habit: trust task3, learned, 3 episodes" in out
    assert "saboteur" not in command("review", saved, "--habits-only", "--episodes", 1).out


def test_json_has_a_loss_for_every_move(saved):
    found = json.loads(command("review", saved, "--json", "--policy", "blind_trust").out)
    records = [each for each in map(json.loads, saved.open()) if each["policy"] == "blind_trust"]
    for episode, record in zip(found["episodes"], records, strict=True):
        assert len(episode["moves"]) == len(record["actions"])
        assert sum(move["loss"] for move in episode["moves"]) == pytest.approx(episode["loss"])
    assert found["habits"][0]["cost"] > 0


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "line 6: bad JSON"),
        (lambda text: "[]", "holds no episode records"),
        (lambda text: '{"observation": {}, "done": false}', "line 1: not an episode record"),
    ],
)
def test_a_damaged_file_is_one_line_of_error(saved, damage, message):
    saved.write_text(damage(saved.read_text()))
    status, out, err = command("review", saved)
    assert (status, out) == (2, "")
    assert message in err.splitlines()[-1]


def test_an_episode_that_is_refused_does_not_lose_the_others(tmp_path):
    path, record = tmp_path / "episodes.jsonl", solo("triage", seed=0).model_dump()
    path.write_text("\n".join(map(json.dumps, [record | {"actions": []}, record])))
    status, out, err = command("review", path, "--json")
    assert status == 2
    assert [len(json.loads(out)[part]) for part in ("episodes", "refused")] == [1, 1]
    assert "line 1: this episode is unfinished" in err


def test_a_models_text_stays_text(tmp_path):
    path, env = tmp_path / "episode.json", make("watchdog")
    env.reset(task_type="review", seed=0)
    env.step({"text": "\x1b[2J[bold]hmm"})
    path.write_text(env.record("\x1b[31mred").model_dump_json())
    out = command("review", path).out
    assert "\x1b" not in out
    assert "[bold]hmm" in out


def test_long_reasons_are_wrapped_and_the_total_has_its_error(saved):
    out = command("review", saved, "--episodes", 1).out
    _, *lines = out.splitlines()  # the first holds the file's path
    assert max(map(len, lines)) <= 100
    assert re.search(r"Loss in all: 0\.\d+ \+/- 0\.\d+", out)
