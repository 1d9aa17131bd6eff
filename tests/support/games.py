"""The registry, as test parameters."""

import pytest

from sentinel_env.core.registry import environment_names, get_spec

GAMES = [
    pytest.param((get_spec(name), task.name), id=f"{name}-{task.name}")
    for name in environment_names()
    for task in get_spec(name).tasks
]
