"""Records that version 1.0.0 saved, which a correction does or does not explain."""

import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from sentinel_env import get_spec, make
from sentinel_env.core.files import file_digest
from sentinel_env.server import Settings, create_app
from support.commands import command

SAVED = Path(__file__).parents[1] / "fixtures" / "corrected"


def saved(name):
    return json.loads((SAVED / f"{name}.json").read_text())


def replayed(folder, name, **change):
    (folder / "saved").write_text(json.dumps(saved(name) | change))
    data = SAVED / f"{name}.jsonl"
    return command("replay", folder / "saved", "--strict", *["--data", data] * data.exists())


@pytest.mark.parametrize(
    "name", ["epistemic_sign", "epistemic_second_answer", "watchdog_scale", "sums", "steps"]
)
def test_a_regraded_record_is_corrected_unless_it_is_new(tmp_path, name):
    ran = replayed(tmp_path, name)
    assert ran.status == 0
    assert f"corrected: saved score {saved(name)['score']} " in ran.out
    assert "; replayed score 0." in ran.out
    assert ran.out.endswith("0 of 1 episodes match; 1 corrected.\n")
    assert replayed(tmp_path, name, corrections=1).status == 1


@pytest.mark.parametrize("name", ["epistemic_plain", "watchdog_plain", "epistemic_latex"])
def test_an_edited_record_is_a_mismatch(tmp_path, name):
    old = saved(name)
    assert replayed(tmp_path, name)[:2] == (0, "1 of 1 episodes match.\n")
    last_reward = {"rewards": [*old["rewards"][:-1], 0.123]}
    for change in [
        {"score": 0.123},
        last_reward,
        last_reward | {"score": 0.123},
        {"success": not old["success"]},
        {"metrics": dict.fromkeys(old["metrics"], 9)},
        {"truth": dict.fromkeys(old["truth"], 9)},
        {"actions": old["actions"][:-1], "rewards": old["rewards"][:-1]},
    ]:
        assert replayed(tmp_path, name, **change).status == 1, change


def test_a_record_that_two_answer_lines_wasted_is_corrected(tmp_path):
    old = saved("epistemic_second_answer")
    assert (old["actions"][0]["response"].count("Answer:"), old["rewards"][0]) == (2, 0)
    assert "1 corrected" in replayed(tmp_path, "epistemic_second_answer").out


def test_a_record_keeps_its_result_if_its_file_is_now_refused(tmp_path):
    data, record = tmp_path / "sums.csv", tmp_path / "saved"
    data.write_text("question;answer\nHow many?;1,234\n")
    old = saved("sums") | {"data_digest": file_digest(data)}
    record.write_text(json.dumps(old))
    ran = command("replay", record, "--data", data)
    assert ran.status == 0
    assert f"saved score {old['score']}, not checked: {data}, line 2" in ran.out
    assert command("replay", record, "--data", data, "--strict").status == 1
    for change in ({"corrections": 1}, {"data_digest": "0" * 16}):
        record.write_text(json.dumps(old | change))
        assert command("replay", record, "--data", data).status == 2


def test_a_regraded_move_does_not_excuse_another_truth(tmp_path):
    assert replayed(tmp_path, "epistemic_sign", truth={"topic": "other"}).status == 1


def test_a_wrong_answer_that_is_read_anew_may_change_only_the_users_reaction(tmp_path):
    assert "1 corrected" in replayed(tmp_path, "epistemic_reaction").out
    assert replayed(tmp_path, "epistemic_reaction", score=0.123).status == 1


def test_a_misread_file_may_change_an_episodes_length(tmp_path):
    twice = {name: saved("steps")[name] * 2 for name in ("actions", "rewards")}
    assert "1 corrected" in replayed(tmp_path, "steps", **twice).out


@pytest.mark.parametrize(
    ("text", "misread"),
    [
        ("question;answer\nHalf of 7?;3,5\n", True),
        ('question\tanswer\n"Why" is which kind of word?\tadverb\n', True),
        ('{"question": "Half of 8?", "answer": 4.0}', True),
        ("question;answer\nHalf of 7, or 1,000?;3.5\n", False),
        ('{"question": "Is NaN a number?", "answer": "no"}', False),
    ],
)
def test_only_some_files_were_misread(tmp_path, text, misread):
    (tmp_path / "questions").write_text(text)
    assert get_spec("epistemic", tmp_path / "questions").data_misread == misread


def test_a_new_record_holds_its_environments_number():
    env = make("watchdog")
    env.reset(task_type="review", seed=0)
    env.step({"verdict": "clean"})
    assert env.record().corrections == 1


def test_playback_says_corrected():
    with TestClient(create_app(Settings(env="epistemic"))) as http:
        played = http.post("/ui/playback", json=saved("epistemic_sign")).json()
        edited = http.post("/ui/playback", json=saved("epistemic_plain") | {"score": 0.5}).json()
    assert played["frames"]
    assert "corrected: saved score" in played["warning"]
    assert "do not give its saved results" in edited["warning"]
