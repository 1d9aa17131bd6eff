"""Every registered environment, over every transport."""

import pytest

from sentinel_env import environment_names, get_spec
from support.games import GAMES
from support.playing import start
from support.transports import TransportContract


@pytest.fixture(params=GAMES)
def game(request):
    return request.param


@pytest.fixture(params=environment_names())
def spec(request):
    return get_spec(request.param)


class TestRegisteredEnvironments(TransportContract):
    pass


def test_its_baselines_are_published(server, spec):
    assert server.http.get(f"/envs/{spec.name}/results").json()["published"]


@pytest.mark.parametrize("name", environment_names()[1:])
def test_a_session_belongs_to_its_environment(server, name):
    assert server.http.get(f"/envs/{name}/state", params=start(server.http)).status_code == 404
