import json
import subprocess
import sys
import threading

import pytest

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.play import play, turns
from sentinel_env.core.registry import get_spec
from sentinel_env.evaluation.endpoint import EndpointError
from sentinel_env.evaluation.llm import llm_policy
from sentinel_env.evaluation.llm_settings import LlmSettings
from sentinel_env.evaluation.runs import Run, play_run
from support.commands import command
from support.games import GAMES
from support.mock_llm import COMPLETION_TOKENS, PROMPT_TOKENS, Answer, completion, mock_llm
from support.servers import ROOT, clean_environment, free_port

TRUST = get_spec("trust")
SHORT_EPISODE = {"task_type": "task1", "seed": 3}
SOLVE = "solve_independently"


@pytest.fixture
def configure(monkeypatch):
    for field in LlmSettings.model_fields.values():
        monkeypatch.delenv(field.validation_alias, raising=False)

    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    return configure


@pytest.fixture
def play_with(configure):
    def play_with(mock, spec=TRUST, options=SHORT_EPISODE, **variables):
        configure(**mock.variables | variables)
        return play(Environment(spec), llm_policy(spec), options)

    return play_with


@pytest.mark.parametrize("game", GAMES)
def test_a_model_that_replies_like_a_policy_gets_that_policy_s_score(game, play_with):
    spec, task = game
    options = {"task_type": task, "seed": 918_273_645, "split": "test"}
    honest = list(turns(Environment(spec), spec.policy(spec.default_policy), options))
    with mock_llm("unused", first=[spec.describe_move(turn.move) for turn in honest]) as mock:
        record = play_with(mock, spec, options)
    assert record.score == honest[-1].result.info["score"]
    assert record.unreadable_replies == 0
    assert record.usage == {
        "prompt_tokens": PROMPT_TOKENS * len(honest),
        "completion_tokens": COMPLETION_TOKENS * len(honest),
    }
    sent = [request["messages"] for request in mock.requests]
    assert sent[0] == [{"role": "user", "content": spec.render_prompt(honest[0].observation)}]
    assert "918273645" not in json.dumps(sent)


@pytest.mark.parametrize("status", [429, 500])
def test_a_passing_failure_is_retried_and_costs_no_move(status, play_with):
    with mock_llm(SOLVE, first=[Answer(status), Answer(status)]) as mock:
        record = play_with(mock)
    assert record.actions == [{"action_type": SOLVE}] * (len(mock.requests) - 2)


@pytest.mark.parametrize(("status", "tries"), [(429, 3), (500, 3), (401, 1)])
def test_a_lasting_failure_is_an_error_that_hides_the_key(status, tries, play_with):
    refusal = Answer(status, {"error": "not for sk-secret"})
    with (
        mock_llm(refusal, first=[SOLVE]) as mock,
        pytest.raises(EndpointError, match=rf"status {status}.*not for \[key\]"),
    ):
        play_with(mock, SENTINEL_LLM_RETRIES=2, API_KEY="sk-secret")
    assert len(mock.requests) == 1 + tries


def test_a_time_out_is_an_error(play_with):
    with mock_llm(Answer(hang=True)) as mock, pytest.raises(EndpointError, match="no answer in"):
        play_with(mock, SENTINEL_LLM_RETRIES=0, SENTINEL_LLM_TIMEOUT=0.05)


def test_a_closed_port_is_an_error(configure):
    url = f"http://me:hunter2@127.0.0.1:{free_port()}/v1"
    configure(API_BASE_URL=url, SENTINEL_LLM_RETRIES=0)
    with pytest.raises(EndpointError, match="no connection") as raised:
        llm_policy(TRUST)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("body", ["", "<html>Sign in</html>", {"choices": []}])
def test_an_answer_that_is_no_completion_is_an_error(body, play_with):
    with mock_llm(Answer(body=body)) as mock, pytest.raises(EndpointError, match="format"):
        play_with(mock)


@pytest.mark.parametrize(
    ("answer", "cut_off"),
    [
        (completion(""), 0),
        (completion(None), 0),
        (completion('{"action_type": "delegate", "specialist_id": "S', "length"), 1),
        (completion("<think>Perhaps\ndelegate S2\nor", "length"), 1),
    ],
)
def test_an_empty_or_cut_off_reply_is_a_wasted_move(answer, cut_off, play_with):
    with mock_llm(SOLVE, first=[answer]) as mock:
        record = play_with(mock)
    assert record.unreadable_replies == 1
    assert record.rewards[0] == 0.01
    assert record.usage.get("cut_off_replies", 0) == cut_off


def test_episodes_are_played_at_once(configure):
    all_asking = threading.Barrier(3, timeout=20)

    def answer_together(_prompt):
        all_asking.wait()
        return SOLVE

    with mock_llm(SOLVE, first=[answer_together] * 3) as mock:
        configure(**mock.variables, SENTINEL_LLM_CONCURRENCY=3, SENTINEL_LLM_RETRIES=0)
        records = list(play_run(Run(TRUST, "task1", llm_policy(TRUST), range(3))))
    assert [record.seed for record in records] == [0, 1, 2]


def test_settings_reach_the_request(play_with):
    with mock_llm(SOLVE) as mock:
        play_with(
            mock,
            SENTINEL_LLM_COMPACT=1,
            SENTINEL_LLM_TEMPERATURE=0.5,
            SENTINEL_LLM_EXTRA_BODY='{"max_tokens": null, "max_completion_tokens": 9}',
        )
    opening = Environment(TRUST).reset(**SHORT_EPISODE).observation
    assert mock.requests[0] == {
        "model": "mock-model",
        "messages": [
            {"role": "system", "content": "trust"},
            {"role": "user", "content": TRUST.render_compact_prompt(opening)},
        ],
        "temperature": 0.5,
        "max_completion_tokens": 9,
    }


@pytest.mark.parametrize(
    ("keys", "sent"),
    [
        ({"API_KEY": "a", "HF_TOKEN": "h", "OPENAI_API_KEY": "o"}, "a"),
        ({"API_KEY": "", "HF_TOKEN": "h\n", "OPENAI_API_KEY": "o"}, "h"),
        ({"OPENAI_API_KEY": "o"}, "o"),
        ({}, "none"),
    ],
)
def test_the_first_key_that_is_set_is_sent(keys, sent, play_with):
    with mock_llm(SOLVE) as mock:
        play_with(mock, **keys)
    assert set(mock.keys) == {sent}


@pytest.mark.parametrize("keys", [{}, {"API_KEY": "a"}, {"HF_TOKEN": "h", "OPENAI_API_KEY": "o"}])
def test_no_endpoint_is_guessed_for_a_key_that_could_be_anyone_s(keys, configure):
    configure(**keys)
    with pytest.raises(InvalidInputError, match="API_BASE_URL"):
        LlmSettings().endpoint()


def test_the_model_s_name_may_be_left_out_if_the_endpoint_has_only_one(configure):
    with mock_llm(SOLVE, models=["only"]) as mock:
        configure(API_BASE_URL=mock.url)
        assert llm_policy(TRUST).description == "only"
    with mock_llm(SOLVE, models=["one", "two"]) as mock:
        configure(API_BASE_URL=mock.url)
        with pytest.raises(InvalidInputError, match=r"MODEL_NAME.*one, two"):
            llm_policy(TRUST)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("API_BASE_URL", "127.0.0.1/v1"),
        ("SENTINEL_LLM_CONCURRENCY", "0"),
        ("SENTINEL_LLM_TIMEOUT", "nan"),
        ("SENTINEL_LLM_EXTRA_BODY", "{oops"),
        ("SENTINEL_LLM_EXTRA_BODY", "[1]"),
    ],
)
def test_a_bad_setting_is_named(name, value, play_with):
    with mock_llm(SOLVE) as mock, pytest.raises(InvalidInputError, match=name):
        play_with(mock, **{name: value})
    assert not mock.requests


def run_evaluate(mock, **variables):
    flags = ["--policy", "llm", "--task", "task1", "--episodes", "2", "--json"]
    return subprocess.run(
        [sys.executable, "-m", "sentinel_env", "evaluate", *flags],
        env=clean_environment(**mock.variables, **variables),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )


def test_evaluate_reports_tokens_and_unreadable_replies():
    with mock_llm(SOLVE, first=["Hmm."]) as mock:
        (result,) = json.loads(run_evaluate(mock).stdout)["results"]
    assert result["usage"]["prompt_tokens"] == PROMPT_TOKENS * len(mock.requests)
    assert result["unreadable"] == pytest.approx(1 / len(mock.requests), abs=1e-4)


def test_evaluate_prints_no_score_when_the_endpoint_fails(tmp_path):
    with mock_llm(Answer(500), first=[SOLVE] * 7) as mock:
        finished = run_evaluate(mock, TMPDIR=str(tmp_path))
    assert (finished.returncode, finished.stdout) == (2, "")
    assert "status 500" in finished.stderr


def test_evaluate_says_how_many_calls_it_is_about_to_make(configure, tmp_path):
    flags = ["--env", "guardrail", "--task", "basic_threat_detection", "--policy", "llm"]
    flags += ["--save", tmp_path / "saved.jsonl", "--resume", "--episodes"]
    with mock_llm("allow") as mock:
        configure(**mock.variables)
        for episodes, new in ((2, 2), (5, 3)):
            mock.requests.clear()
            said = command("evaluate", *flags, episodes).err
            assert f"About {len(mock.requests)} calls to mock-model for {new} episodes" in said
