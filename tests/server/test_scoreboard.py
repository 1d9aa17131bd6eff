import asyncio

import pytest

from sentinel_env.core.registry import get_spec
from sentinel_env.server import Settings
from sentinel_env.server.service import EnvService
from sentinel_env.server.stores import memory

RUN = {"task_type": "task1", "split": "test"}


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setattr(memory, "SHELF_SIZE", 5)
    return EnvService(get_spec(), memory.MemoryStore(Settings()))


async def begin(service, run_id, episodes):
    return [await service.reset({**RUN, "run_id": run_id}) for _ in range(episodes)]


async def finish(service, replies):
    for reply in replies:
        while not reply["done"]:
            reply = await service.step(reply["session_id"], {"text": "solve"})


async def flood(service):
    for number in range(6):
        await begin(service, f"stranger {number}", 1)


def test_a_flood_of_new_runs_leaves_a_proven_row_standing(service):
    async def play():
        await finish(service, await begin(service, "mine", 10))
        await flood(service)
        await begin(service, "mine", 1)
        await flood(service)
        return await service.scoreboard.leaderboard()

    (row,) = asyncio.run(play())["task1"]
    assert (row["episodes"], row["unfinished"]) == (11, 1)


def test_parked_episodes_cannot_join_a_row_that_was_begun_again(service):
    async def play():
        parked = await begin(service, "mine", 10)
        await flood(service)
        await begin(service, "mine", 10)
        await finish(service, parked)
        return await service.scoreboard.leaderboard()

    (row,) = asyncio.run(play())["task1"]
    assert (row["score"], row["unfinished"]) == (0, 10)
