import pytest

from support.servers import running_server
from support.store_contract import StoreContract


@pytest.fixture
def launch():
    return running_server


@pytest.fixture
def pair(server):
    return server.http, server.http


class TestMemoryStore(StoreContract):
    pass
