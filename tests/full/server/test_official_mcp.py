import json
import subprocess
import sys
from pathlib import Path

import pytest

from sentinel_env import environment_names
from support.checkouts import CLIENTS
from support.playing import solo

PYTHONS = {"mcp-1": sys.executable, "mcp-2": CLIENTS / "mcp-2" / "bin" / "python"}


def as_call(action):
    if "tool_name" in action:
        return action["tool_name"], action.get("parameters", {})
    return "act", action


def play_through(url, name, version, mode):
    """Finish an episode with the official client, and say whether it went stateless."""
    record = solo(name, seed=6)
    calls = [("start_episode", {"seed": 6}), *map(as_call, record.actions)]
    player = [PYTHONS[version], Path(__file__).with_name("mcp_player.py")]
    output = subprocess.run(
        [*player, url, mode],
        input=json.dumps(calls),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    seen = json.loads(output.stdout)
    assert {tool for tool, _ in calls} <= set(seen["tools"])
    results = seen["results"][1:]
    assert [result["reward"] for result in results] == record.rewards
    assert (results[-1]["done"], results[-1]["info"]["score"]) == (True, record.score)
    return seen["stateless"]


@pytest.mark.parametrize("version", PYTHONS)
@pytest.mark.parametrize("name", environment_names())
def test_the_official_client_keeps_its_session_by_default(server, name, version):
    assert not play_through(f"{server.url}/envs/{name}/mcp", name, version, "auto")


@pytest.mark.parametrize(
    ("name", "query", "mode"),
    [
        ("trust", "", "2026-07-28"),
        ("triage", "", "2026-07-28"),
        ("panel", "?stateless=true", "auto"),
    ],
)
def test_the_official_client_plays_the_stateless_revision(server, name, query, mode):
    assert play_through(f"{server.url}/envs/{name}/mcp{query}", name, "mcp-2", mode)
