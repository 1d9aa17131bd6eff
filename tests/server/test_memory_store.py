import asyncio

import pytest

from sentinel_env.server.settings import Settings
from sentinel_env.server.stores.memory import MemoryStore
from sentinel_env.server.wire import encode
from support.episodes_contract import EpisodesContract
from support.memory import bytes_kept
from support.servers import running_server
from support.store_contract import StoreContract


@pytest.fixture
def launch():
    return running_server


@pytest.fixture
def pair(server):
    return server.http, server.http


class TestMemoryStore(StoreContract, EpisodesContract):
    pass


@pytest.mark.parametrize(
    "keep",
    [
        lambda store, number: store.append("log", encode([number])),
        lambda store, number: store.change("shelf", str(number), lambda _: encode([number])),
    ],
    ids=["log", "shelf"],
)
def test_a_small_entry_takes_little_memory(keep):
    store = MemoryStore(Settings())

    async def fill():
        for number in range(500):
            await keep(store, number)

    assert bytes_kept(lambda: asyncio.run(fill())) / 500 < 500
