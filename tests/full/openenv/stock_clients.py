"""Run inside one OpenEnv version's own venv: play the episodes on stdin, and print the rewards."""

import json
import sys

from openenv.core import GenericEnvClient
from openenv.core.mcp_client import MCPToolClient

url, played = sys.argv[1], []
for record in json.load(sys.stdin):
    with GenericEnvClient(base_url=f"{url}/envs/{record['env']}").sync() as env:
        env.reset(seed=record["seed"], episode_id="mine", **record["options"])
        results = [env.step(action) for action in record["actions"]]
        played.append(
            {
                "rewards": [result.reward for result in results],
                "done": [result.done for result in results],
                "observation": results[-1].observation,
                "state": env.state(),
            }
        )
with MCPToolClient(base_url=url).sync() as env:
    env.reset(seed=0)
    tools = [tool.name for tool in env.list_tools()]
    skipped = env.call_tool("act", action_type="skip")
json.dump({"played": played, "tools": tools, "skipped": skipped}, sys.stdout)
