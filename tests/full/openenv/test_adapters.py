import asyncio
import sys

import pytest
from openenv.core import GenericEnvClient

from sentinel_env import SentinelAction, SentinelEnv, environment_names
from sentinel_env.client import OpenEnvEnvironment, SentinelClient
from sentinel_env.core.registry import get_spec
from support.playing import python, solo
from support.servers import free_port, running


@pytest.mark.parametrize("name", environment_names())
def test_the_typed_client_and_the_adapter_equal_the_in_process_run(server, name):
    record, adapter = solo(name, seed=2), OpenEnvEnvironment(name)
    with SentinelClient(server.url, env=name).sync() as client:
        assert isinstance(client.reset(seed=2).observation, get_spec(name).observation_model)
        results = [client.step(action) for action in record.actions]
    assert [result.reward for result in results] == record.rewards
    assert (results[-1].done, results[-1].info["truth"]) == (True, record.truth)
    adapter.reset(seed=2)
    assert [adapter.step(action).reward for action in record.actions] == record.rewards
    assert adapter.state.step_count == len(record.actions)


def test_the_typed_client_can_be_awaited(server):
    action, local = SentinelAction(action_type="verify", specialist_id="S0"), SentinelEnv()
    local.reset(seed=42)

    async def play():
        async with SentinelClient(server.url) as client:
            await client.reset(seed=42)
            return await client.step(action)

    assert asyncio.run(play()).observation == local.step(action).observation


def test_the_adapter_runs_on_openenv_s_own_server():
    record, port = solo(seed=2), free_port()
    factory = "sentinel_env.adapters.openenv_environment:create_stock_app"
    command = [sys.executable, "-m", "uvicorn", "--factory", factory, "--port", str(port)]
    with (
        running([*command, "--log-level", "critical"], port) as stock,
        GenericEnvClient(base_url=stock.url).sync() as client,
    ):
        client.reset(seed=2)
        with pytest.raises(RuntimeError, match="specialist_id: required"):
            client.step({"action_type": "verify"})
        assert [client.step(action).reward for action in record.actions] == record.rewards


def test_the_top_level_client_file_imports():
    assert python("-c", "from client import SentinelClient").returncode == 0
