import pytest

from support.contract import EnvironmentContract
from support.games import GAMES


@pytest.fixture(params=GAMES)
def game(request):
    return request.param


class TestRegisteredEnvironments(EnvironmentContract):
    pass
