"""Long work leaves the event loop free. How long anything takes is for benchmarks/neighbours.py."""

import asyncio
import gc
import threading

import orjson
import pytest

from sentinel_env import get_spec
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.server import pacing
from sentinel_env.server.errors import NoRoomError
from sentinel_env.server.service import EnvService
from sentinel_env.server.settings import Settings
from sentinel_env.server.stores.memory import MemoryStore
from sentinel_env.server.wire import decode_object
from support.playing import SKIP, chain, solo


def new_service(**settings):
    return EnvService(get_spec(), MemoryStore(Settings(**settings)))


async def while_blocked(lane, queue_up):
    """Call `queue_up` while the lane's thread is busy, and give the results of its jobs."""
    busy, free = threading.Event(), threading.Event()
    blocker = asyncio.create_task(lane(lambda: (busy.set(), free.wait(60))))
    await asyncio.to_thread(busy.wait, 60)
    jobs = asyncio.gather(*queue_up(), return_exceptions=True)
    await asyncio.sleep(0)
    free.set()
    await blocker
    return await jobs


def test_small_work_passes_large_work_that_came_first():
    lane, order, sizes = pacing.briefly_off_loop, [], [2**20, 2**19, 0]
    asyncio.run(while_blocked(lane, lambda: [lane(order.append, n, size=n) for n in sizes]))
    assert order == sorted(sizes)


def test_a_full_lane_refuses_and_then_works_again():
    lane = pacing.slowly_off_loop
    *done, last = asyncio.run(while_blocked(lane, lambda: [lane(abs, -1) for _ in range(33)]))
    assert (set(done), type(last)) == ({1}, NoRoomError)
    assert asyncio.run(lane(abs, -2)) == 2


@pytest.mark.parametrize(
    "read",
    [
        lambda service, long: service.reward_report(long),
        lambda service, long: service.session(long),
        lambda service, long: service.step(long, {"text": "hm " * 99, "expected_step": 999}),
    ],
    ids=["report", "cold copy", "retry"],
)
def test_another_client_steps_during_a_long_replay(read):
    async def race():
        service = new_service(cache_max_bytes=0)
        long = (await service.reset({"mission": chain(1) | {"budget": 2000}}))["session_id"]
        for _ in range(1000):
            await service.step(long, {"text": "hm " * 99})
        short = (await service.reset({}))["session_id"]
        replay = asyncio.create_task(read(service, long))
        await asyncio.sleep(0)
        await service.step(short, dict(SKIP))
        assert not replay.done()
        assert await replay

    asyncio.run(race())


@pytest.mark.parametrize("options", [{}, {"tier": 2}, {"mission": chain(25)}])
def test_an_episode_is_the_same_when_no_copy_of_it_is_kept(options):
    record = solo(seed=2, **options)

    async def play():
        service = new_service(cache_max_bytes=0)
        ids = [(await service.reset({"seed": 2, **options}))["session_id"] for _ in range(2)]
        for action in record.actions:
            for each in ids:
                await service.step(each, dict(action))
        return await service.record(ids[0]), await service.reward_report(ids[1])

    stored, report = asyncio.run(play())
    assert (stored.actions, stored.rewards) == (record.actions, record.rewards)
    assert orjson.loads(report)["score"] == record.score


def test_a_long_body_is_parsed_without_collections_and_leaves_the_collector_on():
    def collections():
        return sum(generation["collections"] for generation in gc.get_stats())

    body, before = orjson.dumps({"a": [[]] * 100_000}), collections()
    assert len(decode_object(body)["a"]) == 100_000
    assert collections() - before <= 2
    with pytest.raises(InvalidInputError):
        decode_object(body[:-1])
    assert gc.isenabled()


@pytest.mark.parametrize(("moves", "kept"), [(999, 0), (1000, 1)])
def test_a_client_that_leaves_costs_no_replay_and_only_a_finished_episode_stays(moves, kept):
    async def leave():
        service = new_service(cache_max_bytes=0)
        session = (await service.reset({"mission": chain(1) | {"budget": 1000}}))["session_id"]
        for _ in range(moves):
            await service.step(session, {"text": "hm"})
        await service.reset({})
        with pytest.raises(StopIteration):  # it ended without once giving way
            service.release(session).send(None)
        return await service.store.count()

    assert asyncio.run(leave()) == 1 + kept
