"""OpenEnv's own validators and clients, each version in a venv of its own."""

import json
import subprocess
from pathlib import Path

import pytest

from sentinel_env import environment_names
from support.checkouts import CLIENTS, OPENENV_VERSIONS, fresh_clone, run
from support.playing import solo
from support.servers import ROOT, clean_environment, free_port


@pytest.fixture(params=OPENENV_VERSIONS)
def programs(request):
    return CLIENTS / request.param / "bin"


def test_the_validator_passes_a_fresh_clone(programs, tmp_path):
    clone = fresh_clone(tmp_path / "sentinel-env")
    report = json.loads(run(programs / "openenv", "validate", ".", "--json", cwd=clone))
    assert report.get("passed") is True or report["verdict"].lower() in ("pass", "warn")


# The command's own code, called once a URL in one process, since its imports take seconds.
VALIDATE_EACH = """
import json, sys
from openenv.cli.__main__ import app
from typer.testing import CliRunner

ran = [CliRunner().invoke(app, ["validate", "--url", url, "--json"]) for url in sys.argv[1:]]
print(json.dumps([[each.exit_code, json.loads(each.stdout)] for each in ran]))
"""


def test_the_validator_passes_every_live_url(programs, server):
    urls = [server.url, *(f"{server.url}/envs/{name}" for name in environment_names())]
    reports = json.loads(run(programs / "python", "-c", VALIDATE_EACH, *urls))
    verdicts = [(status, report["passed"], len(report["criteria"])) for status, report in reports]
    assert verdicts == [(0, True, 6)] * len(urls)


def test_the_stock_clients_play_whole_episodes(programs, server):
    records = [solo(name, seed=9) for name in environment_names()]
    output = subprocess.run(
        [programs / "python", Path(__file__).with_name("stock_clients.py"), server.url],
        input=json.dumps([record.model_dump() for record in records]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    seen = json.loads(output.stdout)
    for record, played in zip(records, seen["played"], strict=True):
        assert played["rewards"] == record.rewards
        assert played["done"] == [False] * (len(record.rewards) - 1) + [True]
        assert played["observation"]["score"] == record.score
        assert played["observation"]["reward_breakdown"]
        assert played["state"]["episode_id"] == "mine"
        assert played["state"]["step_count"] == len(record.actions)
    assert seen["tools"] == ["start_episode", "act", "get_state"]
    assert seen["skipped"]["reward"] == 0.01


def test_our_typed_client_works_on_each_version(programs, server):
    code = (
        "import sys; from sentinel_env.client import SentinelClient\n"
        "with SentinelClient(sys.argv[1]).sync() as env:\n"
        "    env.reset(seed=42)\n"
        "    result = env.step({'text': 'skip'})\n"
        "    print(result.observation.subtasks_remaining, result.info['score'], env.state().env)"
    )
    printed = run(programs / "python", "-c", code, server.url)
    assert printed == "19 0.01 trust\n"


def pre_validate(url, folder, docker_status):
    """The script, with a stand-in for the Docker engine."""
    (folder / "docker").write_text(f"#!/bin/sh\nexit {docker_status}\n")
    (folder / "docker").chmod(0o755)
    environment = clean_environment()
    environment["PATH"] = f"{folder}:{CLIENTS / OPENENV_VERSIONS[1] / 'bin'}:{environment['PATH']}"
    command = ["bash", ROOT / "scripts" / "pre_validation_script.sh", url, ROOT]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_pre_validation_script_stops_at_the_first_failure(server, tmp_path):
    down = pre_validate(f"http://127.0.0.1:{free_port()}", tmp_path, 0)
    assert (down.returncode, "2/3" in down.stdout, "Hint: Start" in down.stderr) == (1, False, True)
    unbuilt = pre_validate(server.url, tmp_path, 1)
    assert (unbuilt.returncode, "3/3" in unbuilt.stdout) == (1, False)
    assert "All three checks passed" in pre_validate(server.url, tmp_path, 0).stdout
