"""A failed call is never a score, and the habits of real endpoints do not end a run."""

import json
import subprocess
import sys
import tempfile
import threading

import pytest

from sentinel_env.core.environment import Environment
from sentinel_env.core.registry import get_spec
from sentinel_env.evaluation.llm_settings import LlmSettings
from sentinel_env.evaluation.records import read_records
from support.commands import command
from support.mock_llm import Answer, api_error, completion, mock_llm
from support.servers import ROOT, clean_environment

TRUST = get_spec("trust")
SOLVE = "solve_independently"
EVALUATE = ["evaluate", "--policy", "llm", "--task", "task1", "--json"]
FAILURES = [
    completion(SOLVE, "error"),
    completion("", "abort"),
    completion(None, "insufficient_system_resource"),
    api_error("upstream died", 502, status=200),
    Answer(body={"choices": [{"message": {"content": SOLVE}, "error": {"code": 502}}]}),
    Answer(body={"choices": []}),
]


@pytest.fixture
def evaluate(monkeypatch, tmp_path):
    for field in LlmSettings.model_fields.values():
        monkeypatch.delenv(field.validation_alias, raising=False)
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))

    def evaluate(mock, *flags, episodes=1, **variables):
        for name, value in (mock.variables | variables).items():
            monkeypatch.setenv(name, str(value))
        return command(*EVALUATE, "--episodes", episodes, *flags)

    return evaluate


def result(ran):
    assert ran.status == 0, ran.err
    return json.loads(ran.out)["results"][0]


def records(path):
    return [record for _, record in read_records(path)]


def test_a_failure_inside_a_200_is_retried_and_costs_nothing(evaluate, tmp_path):
    with mock_llm(SOLVE, first=FAILURES) as mock:
        retried = result(evaluate(mock, SENTINEL_LLM_RETRIES=len(FAILURES)))
        assert retried == result(evaluate(mock))
    assert not any((tmp_path / "temp").iterdir())


@pytest.mark.parametrize("failure", FAILURES)
def test_a_lasting_failure_inside_a_200_stops_the_run(failure, evaluate):
    with mock_llm(failure) as mock:
        ran = evaluate(mock, SENTINEL_LLM_RETRIES=2)
    assert (ran.status, ran.out, len(mock.requests)) == (2, "", 3)


def failing_seed(seed, once_seen):
    """Fail one episode's first call, after another episode has begun."""
    doomed, awaited = (
        TRUST.render_prompt(
            Environment(TRUST).reset(task_type="task1", split="test", seed=each).observation
        )
        for each in (seed, once_seen)
    )
    begun = threading.Event()

    def respond(prompt):
        if prompt == awaited:
            begun.set()
        return FAILURES[0] if prompt == doomed and begun.wait(20) else SOLVE

    return respond


@pytest.mark.parametrize("flags", [[], ["--jobs", 2]])
def test_episodes_after_the_failed_one_are_kept_and_not_played_again(flags, evaluate, tmp_path):
    saved = tmp_path / "episodes.jsonl"
    with mock_llm(failing_seed(1, once_seen=3)) as mock:
        assert evaluate(mock, "--save", saved, *flags, episodes=4).status == 2
    assert [record.seed for record in records(saved)] == [0, 2, 3]
    with mock_llm(SOLVE) as mock:
        resumed = result(evaluate(mock, "--save", saved, "--resume", episodes=4))
        assert len(mock.requests) == len(records(saved)[-1].actions)
        assert resumed == result(evaluate(mock, episodes=4))


def test_without_save_the_finished_episodes_are_kept_all_the_same(evaluate, tmp_path, caplog):
    with mock_llm(failing_seed(1, once_seen=2)) as mock:
        assert evaluate(mock, episodes=3).status == 2
    (kept,) = (tmp_path / "temp").iterdir()
    assert [record.seed for record in records(kept)] == [0, 2]
    assert f"--save {kept} --resume" in caplog.text


@pytest.mark.parametrize(
    "refusal",
    [
        completion(SOLVE, "content_filter"),
        completion(None, refusal="I cannot help with that."),
        completion([{"type": "refusal", "refusal": "No."}]),
        Answer(body={"choices": [{"finish_reason": "content_filter"}]}),
        api_error("The response was filtered", "content_filter", "prompt"),
    ],
)
def test_a_filter_s_refusal_is_counted_apart(refusal, evaluate, tmp_path):
    with mock_llm(SOLVE, first=[refusal]) as mock:
        found = result(evaluate(mock, "--save", tmp_path / "saved"))
    assert (found["usage"]["filtered_replies"], found["unreadable"]) == (1, 0)
    assert "content filter" in records(tmp_path / "saved")[0].actions[0]["unreadable"]


def test_a_cut_off_reply_is_wasted_though_it_names_a_move(evaluate, tmp_path):
    with mock_llm(SOLVE, first=[completion(SOLVE, "length")]) as mock:
        assert result(evaluate(mock, "--save", tmp_path / "saved"))["usage"]["cut_off_replies"] == 1
    (record,) = records(tmp_path / "saved")
    assert record.rewards[0] == 0.01
    assert "cut off" in record.actions[0]["unreadable"]
    assert command("replay", tmp_path / "saved").status == 0


def test_a_model_that_refuses_fields_plays_on_and_is_asked_once(evaluate, caplog):
    refuses = {
        "max_tokens": api_error(
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead.",
            "unsupported_parameter",
            "max_tokens",
        ),
        "temperature": api_error("`temperature` is deprecated for this model."),
    }
    with mock_llm(SOLVE, refuses=refuses) as mock:
        assert result(evaluate(mock, episodes=4))["unreadable"] == 0
    assert mock.requests[-1].keys() == {"model", "messages", "max_completion_tokens"}
    assert mock.requests[-1]["max_completion_tokens"] == 1024
    assert sum("temperature" in request for request in mock.requests) <= 2 * 4
    assert [caplog.text.count(f"refuses {name}") for name in refuses] == [1, 1]


def test_another_complaint_about_a_field_is_shown(evaluate):
    with mock_llm(api_error("max_tokens is too large: 1024", param="max_tokens")) as mock:
        assert "too large" in evaluate(mock).err
    assert len(mock.requests) == 1


def test_chunks_are_joined_and_thoughts_are_never_graded(evaluate, tmp_path):
    thoughts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "skip"}]},
        {"type": "reasoning", "text": "skip"},
        {"type": "text", "text": "skip", "thought": True},
    ]
    spoken = [{"type": "text", "text": "solve_"}, {"type": "text", "text": "independently"}]
    first = [
        completion([*thoughts, *spoken]),
        completion(thoughts),
        completion(None, reasoning_content="skip"),
    ]
    with mock_llm(SOLVE, first=first) as mock:
        result(evaluate(mock, "--save", tmp_path / "saved"))
    actions = records(tmp_path / "saved")[0].actions
    assert actions[0] == {"action_type": SOLVE}
    assert [action["text"] for action in actions[1:3]] == ["", ""]


def test_resuming_with_another_model_is_refused(evaluate, tmp_path, caplog):
    saved = tmp_path / "episodes.jsonl"
    with mock_llm(SOLVE) as mock:
        result(evaluate(mock, "--save", saved, MODEL_NAME="first"))
        before = saved.read_text()
        refused = evaluate(mock, "--save", saved, "--resume", episodes=2, MODEL_NAME="second")
        assert refused.status == 2
        assert "played by first, and this is second" in refused.err
        assert saved.read_text() == before

        saved.write_text(before.replace('"model":"first",', ""))
        result(evaluate(mock, "--save", saved, "--resume", MODEL_NAME="second"))
    assert "name no model" in caplog.text


def test_inference_prints_finished_episodes_and_nothing_of_a_failed_one():
    with mock_llm(FAILURES[0], first=[SOLVE] * 22) as mock:
        ran = subprocess.run(
            [sys.executable, ROOT / "inference.py"],
            env=clean_environment(**mock.variables),
            capture_output=True,
            text=True,
        )
    assert ran.returncode == 2
    assert "endpoint" in ran.stderr
    assert ran.stdout.count("[START]") == ran.stdout.count("[END]") > 0
    assert 0 < ran.stdout.count("[STEP]") < 22
    assert "score=0.000" not in ran.stdout
