"""Inspect's own `inspect eval`, in a venv of its own, against an endpoint on loopback."""

import json

import pytest

from sentinel_env import environment_names
from support.checkouts import CLIENTS, run
from support.evaluated import EPISODES, evaluated
from support.mock_llm import api_error, completion, mock_llm
from support.scripted_model import scripted_model

PROGRAMS = CLIENTS / "inspect" / "bin"
# One process runs the `inspect` program for every run, since importing takes longer than they do.
RUNS = """
import json, runpy, sys
program, runs = sys.argv[1:]
for arguments in json.loads(runs):
    sys.argv = [program, *arguments]
    try:
        runpy.run_path(program, run_name="__main__")
    except SystemExit as stopped:
        assert not stopped.code, stopped.code
"""


def in_its_venv(program, *arguments, home):
    variables = {"HOME": str(home), "LOCAL_API_KEY": "none", "PYTHONDONTWRITEBYTECODE": ""}
    return run(PROGRAMS / program, *arguments, cwd=home, **variables)


def eval_arguments(model, folder, env, task, tier):
    return [
        *("eval", f"sentinel_env/{env}", "-T", f"task={task}", "-T", f"tier={tier}"),
        *("-T", f"episodes={EPISODES}", "--model", "openai-api/local/mock-model"),
        *("--model-base-url", model.url, "--display", "none", "--max-connections", "1"),
        *("--log-dir", str(folder / env), "--log-format", "json"),
    ]


def log_in(folder):
    (path,) = folder.glob("2*.json")
    return json.loads(path.read_text())


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    games = {env: evaluated(env, tmp_path_factory.mktemp(env)) for env in environment_names()}
    with scripted_model([each for *_, sessions in games.values() for each in sessions]) as model:
        runs = [
            eval_arguments(model, folder, env, options["task_type"], options["tier"])
            for env, (options, *_) in games.items()
        ]
        in_its_venv("python", "-c", RUNS, PROGRAMS / "inspect", json.dumps(runs), home=folder)
    return {env: (log_in(folder / env), *game[1:]) for env, game in games.items()}


@pytest.mark.parametrize("env", environment_names())
def test_it_gets_the_scores_of_evaluate_and_logs_the_conversation(env, played):
    log, records, sessions = played[env]
    assert log["status"] == "success"
    for sample, record, session in zip(log["samples"], records, sessions, strict=True):
        score = sample["scores"]["episode_score"]
        assert (score["value"], score["metadata"]["metrics"]) == (
            record["score"],
            record["metrics"],
        )
        assert sample["store"]["record"]["rewards"] == record["rewards"]
        shown = [{"role": each["role"], "content": each["content"]} for each in sample["messages"]]
        assert shown == session.messages
    metrics = {name: each["value"] for name, each in log["results"]["scores"][0]["metrics"].items()}
    assert metrics["mean"] == pytest.approx(sum(each["score"] for each in records) / EPISODES)
    assert metrics.keys() & records[0]["metrics"].keys()


def test_a_failed_call_has_no_score_and_a_cut_off_reply_is_wasted(tmp_path):
    with mock_llm("solve", [api_error("it broke"), completion("skip", "length")]) as model:
        arguments = eval_arguments(model, tmp_path, "trust", "task1", 0)
        in_its_venv("inspect", *arguments, "--no-fail-on-error", home=tmp_path)
    log = log_in(tmp_path / "trust")
    failed, finished = log["samples"]
    assert "it broke" in failed["error"]["message"]
    assert not failed.get("scores")
    score = finished["scores"]["episode_score"]
    assert score["metadata"]["unreadable"] == 1
    assert log["results"]["scores"][0]["metrics"]["mean"]["value"] == score["value"]
