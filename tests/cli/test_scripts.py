"""The entry points at the top of a checkout, as users run them."""

import json
import re
import sys

import pytest

from sentinel_env import environment_names
from support.commands import command
from support.playing import python
from support.servers import ROOT, free_port, running

LINE = re.compile(
    r"\[START\] task=\S+ env=sentinel-env model=\S+"
    r"|\[STEP\] step=\d+ action=\S+ reward=-?\d\.\d\d done=(true|false) error=.+"
    r"|\[END\] success=(true|false) steps=\d+ score=0\.\d{3} rewards=(-?\d\.\d\d,?)*"
)


def test_inference_prints_30_strict_episodes_alike_in_process_and_over_http(server):
    local = python("inference.py")
    assert (local.returncode, local.stderr) == (0, "")
    assert all(LINE.fullmatch(line) for line in local.stdout.splitlines())
    assert local.stdout.count("[START] task=SCN-TASK") == local.stdout.count("[END]") == 30
    before = server.http.get("/metrics").text
    assert python("inference.py", ENV_URL=server.url).stdout == local.stdout
    assert server.http.get("/metrics").text != before


@pytest.mark.parametrize("name", environment_names())
def test_inference_play_and_evaluate_run_on_every_environment(name):
    logged = python("inference.py", "--env", name, "--task", "all", "--episodes", 1)
    assert logged.returncode == 0
    assert all(LINE.fullmatch(line) for line in logged.stdout.splitlines())
    assert "== Outcome" in command("play", "--env", name, "--compare").out
    assert "95% interval" in command("evaluate", "--env", name, "--episodes", 2).out


def test_inference_ends_its_episode_when_the_server_fails(server):
    failed = python("inference.py", ENV_URL=f"{server.url}/nowhere")
    assert failed.returncode == 2
    assert failed.stdout.splitlines()[1:] == ["[END] success=false steps=0 score=0.000 rewards="]


def test_the_walkthrough_tells_the_story_of_seed_42():
    flags = ["--task", "task3", "--seed", 42, "--policy", "heuristic", "--compare"]
    told = python("scripts/backend_walkthrough.py", *flags, "--max-rows", 14).stdout
    assert '"S0":"Adversarial"' in told
    assert re.search(r"blind_trust +heuristic .* oracle_lite", told)
    assert re.search(r"(?s)delegate S0 0\.\d\d right.*delegate S0 0\.\d\d! POISONED", told)


def test_the_evaluation_script_writes_results_and_a_chart(tmp_path):
    flags = ["--episodes", 2, "--task", "task3", "--adaptive", "--reset-difficulty"]
    assert python(ROOT / "training" / "evaluate.py", *flags, cwd=tmp_path).returncode == 0
    results = json.loads((tmp_path / "outputs" / "evaluation_results.json").read_text())["results"]
    assert {"random", "heuristic", "oracle_lite"} <= {result["policy"] for result in results}
    assert (tmp_path / "outputs" / "baseline_comparison.png").read_bytes()[:4] == b"\x89PNG"


def test_the_top_level_names_import():
    code = (
        "import graders, models, scenarios, specialists, task_graph, trust_ledger;"
        "from environment import SentinelEnv; from sentinel_config import *;"
        "print(SentinelEnv().reset().observation.budget, CRITICAL_POISON_STAKES)"
    )
    assert python("-c", code).stdout == "38 0.85\n"


@pytest.mark.parametrize("target", ["app:app", "server.app:app"])
def test_plain_uvicorn_serves_the_app(target):
    port = free_port()
    with running(
        [sys.executable, "-m", "uvicorn", target, "--port", str(port)], port, cwd=ROOT
    ) as up:
        assert up.http.post("/reset").json()["observation"]["task_type"] == "task3"


def test_the_server_imports_nothing_heavy():
    code = (
        "import sys, app, sentinel_env.cli.app;"
        "heavy = {'openenv', 'gradio', 'torch', 'matplotlib', 'sklearn', 'openai'};"
        "print(heavy & set(sys.modules))"
    )
    assert python("-c", code).stdout == "set()\n"


def test_several_workers_need_redis():
    ran = command("serve", "--workers", 2)
    assert ran.status == 2
    assert "SENTINEL_REDIS_URL" in ran.err


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("SENTINEL_SESSION_TTL_SECONDS", "soon")
    assert "SENTINEL_SESSION_TTL_SECONDS" in command("serve").err


def test_a_busy_port_is_one_line(server):
    ran = command("serve", "--port", server.port)
    (line,) = ran.err.splitlines()
    assert (ran.status, "cannot listen" in line) == (2, True)
