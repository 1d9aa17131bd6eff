import asyncio

import pytest

from sentinel_env.core.registry import get_spec
from sentinel_env.server import Settings
from sentinel_env.server.site import Site
from sentinel_env.server.stores import memory

RUN = {"task_type": "task1", "split": "test"}


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(memory, "SHELF_SIZE", 5)
    return Site(get_spec(), memory.MemoryStore(Settings()))


async def begin(site, run_id, episodes):
    return [await site.reset({**RUN, "run_id": run_id}) for _ in range(episodes)]


async def finish(site, replies):
    for reply in replies:
        while not reply["done"]:
            reply = await site.step(reply["session_id"], {"text": "solve"})


async def flood(site):
    for number in range(6):
        await begin(site, f"stranger {number}", 1)


def test_a_flood_of_new_runs_leaves_a_proven_row_standing(site):
    async def play():
        await finish(site, await begin(site, "mine", 10))
        await flood(site)
        await begin(site, "mine", 1)
        await flood(site)
        return await site.standings.leaderboard()

    (row,) = asyncio.run(play())["task1"]
    assert (row["episodes"], row["unfinished"]) == (11, 1)


def test_parked_episodes_cannot_join_a_row_that_was_begun_again(site):
    async def play():
        parked = await begin(site, "mine", 10)
        await flood(site)
        await begin(site, "mine", 10)
        await finish(site, parked)
        return await site.standings.leaderboard()

    (row,) = asyncio.run(play())["task1"]
    assert (row["score"], row["unfinished"]) == (0, 10)
