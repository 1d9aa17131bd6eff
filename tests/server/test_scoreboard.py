import asyncio
import random
from pathlib import Path

import pytest

from sentinel_env.core.registry import get_spec
from sentinel_env.server import Settings
from sentinel_env.server.ranking import RISK, lower_bound
from sentinel_env.server.service import EnvService
from sentinel_env.server.session import Ticket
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


async def enter_scores(service, name, scores):
    """Count a run's scores as the service does, without playing its episodes."""
    board, options = service.scoreboard, service.spec.parse_options(RUN)
    key = board.key(name, options)
    for score in scores:
        ticket = Ticket(row=key, row_token=await board.enter(key, options, name))
        await board.count(ticket)
        await board.count(ticket, score)


def until_a_miss(coin):
    while coin.random() < 0.5:
        yield 0.99


def test_starting_again_after_each_miss_wins_nothing(service, monkeypatch):
    monkeypatch.setattr(memory, "SHELF_SIZE", 2000)
    coin = random.Random(0)
    streaks = sorted((list(until_a_miss(coin)) for _ in range(50_000)), key=len)[-12:]

    async def play():
        await enter_scores(service, "honest", [0.99, 0.99, 0.99, 0.01] * 25)
        for number, streak in enumerate(streaks):
            await enter_scores(service, f"lucky {number}", streak)
        # The longest streak plays on until it is ranked.
        await enter_scores(service, "lucky 11", [0.99, 0.01] * 18)
        return await service.scoreboard.leaderboard()

    first, second, *others = asyncio.run(play())["task1"]
    assert (first["agent_name"], first["rank"], first["score"]) == ("honest", 1, 0.745)
    assert (second["agent_name"], second["rank"]) == ("lucky 11", 2)
    assert {(row["rank"], row["score"]) for row in others} == {(None, 0.99)}
    assert max(row["lower_bound"] for row in (second, *others)) < 0.5


@pytest.mark.parametrize("mean", [0.1, 0.5, 0.9])
def test_the_bound_stays_below_the_true_mean_wherever_a_run_stops(mean):
    """The exact chance that all-or-nothing scores cross it within 100 episodes."""
    chances, crossed = [1.0], 0.0
    for episodes in range(1, 101):
        pairs = zip([*chances, 0.0], [0.0, *chances], strict=True)
        chances = [stayed * (1 - mean) + rose * mean for stayed, rose in pairs]
        while lower_bound(len(chances) - 1, episodes) > mean:
            crossed += chances.pop()
    assert crossed < RISK
    assert lower_bound(mean * 10_000, 10_000) == pytest.approx(mean - 0.025, abs=0.01)


def test_a_flood_of_listed_runs_leaves_the_leader_standing(service):
    async def play():
        await enter_scores(service, "best", [0.9] * 50)
        for number in range(12):
            await enter_scores(service, f"stranger {number}", [0.5] * (50 if number < 2 else 10))
        before = await service.scoreboard.leaderboard()
        await enter_scores(service, "best", [0.9])
        return before, await service.scoreboard.leaderboard()

    tops = [board["task1"][0] for board in asyncio.run(play())]
    assert [(row["agent_name"], row["episodes"]) for row in tops] == [("best", 50), ("best", 51)]


def test_a_flood_during_an_episode_does_not_void_it(service):
    async def play():
        await enter_scores(service, "mine", [0.5] * 10)
        running = await begin(service, "mine", 1)
        await flood(service)
        await finish(service, running)
        return await service.scoreboard.leaderboard()

    (row,) = asyncio.run(play())["task1"]
    assert (row["episodes"], row["unfinished"]) == (11, 0)


def test_stored_leaders_open_whole(service):
    stored = (Path(__file__).parents[1] / "fixtures/formats/leaders_1.json").read_bytes()

    async def play():
        await service.store.change("leaders:trust", "task1/0/1", lambda _: stored)
        return await service.scoreboard.leaderboard()

    (row,) = asyncio.run(play())["task1"]
    assert (row["rank"], row["score"], row["episodes"], row["unfinished"]) == (1, 0.8, 50, 2)
