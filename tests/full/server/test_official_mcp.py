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


@pytest.mark.parametrize("version", PYTHONS)
@pytest.mark.parametrize("name", environment_names())
def test_the_official_client_lists_the_tools_and_finishes(server, name, version):
    record = solo(name, seed=6)
    calls = [("start_episode", {"seed": 6}), *map(as_call, record.actions)]
    player = [PYTHONS[version], Path(__file__).with_name("mcp_player.py")]
    output = subprocess.run(
        [*player, f"{server.url}/envs/{name}/mcp"],
        input=json.dumps(calls),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    seen = json.loads(output.stdout)
    assert {tool for tool, _ in calls} <= set(seen["tools"])
    results = [json.loads(text) for text in seen["results"][1:]]
    assert [result["reward"] for result in results] == record.rewards
    assert (results[-1]["done"], results[-1]["info"]["score"]) == (True, record.score)
