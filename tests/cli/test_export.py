"""sentinel-env export."""

import json

import pytest

from sentinel_env import get_spec
from sentinel_env.core.text_session import TextSession
from support.commands import command
from support.mock_llm import api_error, completion, mock_llm
from support.servers import ROOT

FIXTURE = ROOT / "tests" / "fixtures" / "formats" / "export_1.jsonl"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "lessons.jsonl"


def export(output, *flags, teacher="reference", episodes=2):
    return command(
        "export", "--teacher", teacher, "--episodes", episodes, "--output", output, *flags
    )


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize(
    ("env", "task", "teacher", "tier"),
    [
        ("trust", "task4", "heuristic", 0),
        ("triage", "task2", "reference", 1),
        ("watchdog", "oversee", "reference", 1),
        ("epistemic", "hallucination_trap", "reference", 0),
    ],
)
def test_each_line_is_an_episode_of_the_train_split(output, env, task, teacher, tier):
    assert export(output, "--env", env, "--task", task, teacher=teacher).status == 0
    assert [(row["seed"], row["tier"]) for row in rows(output)] == [(0, tier), (1, tier)]
    for row in rows(output):
        options = {"task": task, "tier": tier, "seed": row["seed"], "split": "train"}
        session = TextSession(get_spec(env), options)
        for reply in row["messages"][2::2]:
            session.reply(reply["content"])
        assert session.done
        assert (session.messages, session.score) == (row["messages"], row["score"])


def test_a_line_has_the_fields_of_format_1(output):
    export(output, "--env", "watchdog", episodes=1)
    (new,), (stored,) = rows(output), rows(FIXTURE)
    assert {key: type(new[key]) for key in stored} == {key: type(stored[key]) for key in stored}
    assert new["format_version"] == stored["format_version"]


def test_standalone_gives_a_line_for_each_move(output):
    export(output, "--env", "triage", "--mode", "standalone", "--option", "tier=0", "--seed", 7)
    assert len(rows(output)) > 2
    assert {(len(row["messages"]), row["tier"], row["seed"]) for row in rows(output)} == {
        (2, 0, 7),
        (2, 0, 8),
    }


def test_a_file_gives_each_train_row_once(output):
    data = ROOT / "examples" / "watchdog_pairs.csv"
    ran = export(output, "--env", "watchdog", "--data", data, teacher="always_pass", episodes=500)
    assert f"run out after episode {len(rows(output))}." in ran.err
    assert len({json.dumps(row["messages"]) for row in rows(output)}) == len(rows(output))


@pytest.mark.parametrize(
    ("teacher", "flags", "cause"),
    [
        ("oracle_lite", [], "oracle_lite is an oracle"),
        ("farmer", [], "farmer is an oracle"),
        ("nobody", [], "policy"),
        ("learned", ["--task", "task4"], "does not play task4"),
        ("bayes", ["--option", "split=test"], "only the train split"),
        ("bayes", ["--option", "scenario_id=SCN-TASK3-001"], "only the train split"),
        ("bayes", ["--option", "seed=3"], "--seed"),
        ("bayes", ["--option", "adaptive=true"], "no curriculum"),
        ("bayes", ["--option", "tier=9"], "tier"),
        ("bayes", ["--seed", 10**30], "seed"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(output, teacher, flags, cause):
    ran = export(output, *flags, teacher=teacher)
    assert (ran.status, ran.err.count("\n"), list(output.parent.iterdir())) == (2, 1, [])
    assert cause in ran.err


@pytest.mark.parametrize("name", ["lessons.jsonl", "lessons.jsonl.partial"])
def test_no_file_is_written_over(output, name):
    (kept := output.with_name(name)).write_text("mine")
    ran = export(output, "--env", "watchdog")
    assert (ran.status, kept.read_text()) == (2, "mine")
    assert f"{name} exists" in ran.err


def test_a_model_s_unreadable_episodes_are_left_out_and_a_failure_keeps_the_rest(
    output, monkeypatch
):
    first = [completion("clean", "length"), "clean"]
    with mock_llm(api_error("the key has expired", status=401), first) as model:
        for name, value in model.variables.items():
            monkeypatch.setenv(name, value)
        ran = export(output, "--env", "watchdog", teacher="llm", episodes=3)
    assert (ran.status, output.exists()) == (2, False)
    assert "lessons.jsonl.partial" in ran.err
    (kept,) = rows(output.with_name("lessons.jsonl.partial"))
    assert (kept["seed"], kept["teacher"]) == (1, "mock-model")
