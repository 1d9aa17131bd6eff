"""verifiers' own evaluation, in a venv of its own, against an endpoint on loopback."""

import json
from types import SimpleNamespace

import pytest

from sentinel_env import environment_names
from support.checkouts import CLIENTS, run
from support.commands import command
from support.evaluated import EPISODES, evaluated
from support.mock_llm import api_error, completion, mock_llm
from support.scripted_model import scripted_model

PROGRAMS = CLIENTS / "verifiers" / "bin"
# One process for all the runs, since importing verifiers takes longer than most of them.
RUNS = """
import asyncio, json, sys
import verifiers.v1 as vf
from verifiers.v1.cli.eval.main import main as vf_eval
from sentinel_verifiers import load_environment

url, runs = sys.argv[1:]
for arguments in json.loads(runs):
    vf_eval(arguments)

async def from_python():
    env = load_environment("triage", episodes=2, task_type="task3", tier=1, split="test")
    client = vf.EvalClientConfig(base_url=url, api_key_var="NO_KEY")
    model = vf.ModelContext(model="mock-model", client=client, sampling=vf.SamplingConfig())
    async with env.serving():
        return [(await env.run_episode(task, model)).traces[0].reward for task in env.taskset]

print(asyncio.run(from_python()))
"""


def in_its_venv(program, *arguments, home):
    return run(PROGRAMS / program, *arguments, HOME=str(home), PYTHONDONTWRITEBYTECODE="")


def eval_arguments(model, folder, env, options):
    return [
        *("sentinel-verifiers", "-n", str(EPISODES), "--no-push", "--no-rich"),
        *("--env.taskset.env", env, "--env.taskset.options", json.dumps(options)),
        *("-m", "mock-model", "--client.base-url", model.url, "--client.api-key-var", "NO_KEY"),
        *("-o", str(folder), "--run.name", env),
    ]


def traces_in(folder):
    lines = (folder / "traces.jsonl").read_text().splitlines()
    traces = [trace for line in lines for trace in json.loads(line)["traces"]]
    return sorted(traces, key=lambda trace: trace["task"]["data"]["idx"])


def reward(trace):
    return trace["rewards"]["episode_score"]["score"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    games = {env: evaluated(env, tmp_path_factory.mktemp(env)) for env in environment_names()}
    with scripted_model([each for *_, sessions in games.values() for each in sessions]) as model:
        runs = [eval_arguments(model, folder, env, game[0]) for env, game in games.items()]
        printed = in_its_venv("python", "-c", RUNS, model.url, json.dumps(runs), home=folder)
    return SimpleNamespace(
        records={env: game[1] for env, game in games.items()},
        traces={env: traces_in(folder / env) for env in games},
        from_python=json.loads(printed.splitlines()[-1]),
    )


@pytest.mark.parametrize("env", environment_names())
def test_it_gets_the_scores_of_evaluate(env, played, tmp_path):
    traces, records = played.traces[env], played.records[env]
    assert list(map(reward, traces)) == [record["score"] for record in records]
    for trace, record in zip(traces, records, strict=True):
        assert len(trace["calls"]) == len(record["actions"])
        assert trace["info"]["record"]["rewards"] == record["rewards"]
        assert trace["metrics"] == {k: v for k, v in record["metrics"].items() if v is not None}
    (tmp_path / "kept.jsonl").write_text(json.dumps(traces[0]["info"]["record"]))
    assert command("replay", tmp_path / "kept.jsonl", "--strict").status == 0


def test_load_environment_plays_from_python(played):
    assert played.from_python == [record["score"] for record in played.records["triage"]]


def test_a_failure_has_no_reward_a_cut_off_reply_is_wasted_and_a_limit_keeps_the_score(tmp_path):
    first = [completion("solve"), api_error("no such model"), completion("skip", "length")]
    (tmp_path / "rules.txt").write_text("Other rules.")
    flags = ["-c", 1, "--env.agent.max-turns", 3]
    flags += ["--env.taskset.system-prompt", tmp_path / "rules.txt"]
    with mock_llm("solve", first) as model:
        arguments = eval_arguments(model, tmp_path, "trust", {"task": "task1"})
        in_its_venv("vf-eval", *arguments, *flags, home=tmp_path)
    failed, stopped = traces_in(tmp_path / "trust")
    assert (failed["ok"], failed.get("rewards", {})) == (False, {})
    assert "no such model" in json.dumps(failed["errors"])
    system, _, _, news, *_ = model.requests[-1]["messages"]
    assert system == {"role": "system", "content": "Other rules."}
    assert "cut off" in news["content"]
    assert (stopped["stop_condition"], 0.01 < reward(stopped) < 0.5) == ("max_turns", True)
