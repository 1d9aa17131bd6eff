"""The names, arguments, flags, routes and audit gates of version 1.0.0."""

import pytest

from support import release
from support.release import departures, pinned
from support.servers import ROOT


@pytest.mark.parametrize("module", sorted(set(pinned("names")) - set(release.NEED_OPENENV)))
def test_released_names_take_the_same_arguments(module, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    assert release.broken_names(module) == []


def test_released_commands_take_the_same_flags():
    old, new = pinned("commands"), release.describe_commands()
    assert list(departures(old, new)) == []
    added = [flag for name in old for key, flag in new[name].items() if key not in old[name]]
    assert not any(flag["required"] for flag in added)


@pytest.mark.parametrize("env", pinned("environments"))
def test_released_routes_options_policies_and_gates_stand(env):
    old, new = pinned("environments")[env], release.describe_environment(env)
    assert [*departures(old, new), *release.newly_required(old, new)] == []


@pytest.mark.parametrize("env", pinned("environments"))
@pytest.mark.parametrize("path", ["/", "/web", "/trust-dashboard", "/docs", "/openapi.json"])
def test_released_pages_answer(server, env, path):
    assert server.http.get(f"/envs/{env}{path}").status_code == 200


def test_a_new_required_argument_is_noticed():
    old, new = (release.describe(each) for each in (lambda a: a, lambda a, b, c=1: (a, b, c)))
    assert list(release.newly_required(old, new)) == ["parameters.b"]
