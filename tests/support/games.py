"""The registry, as test parameters."""

from dataclasses import replace

import pytest

from sentinel_env.core.registry import environment_names, get_spec


def pinned_to(spec, tier):
    """The spec, playing `tier` unless told otherwise, and paying as at tier 0."""
    return replace(spec, default_options={"tier": tier, "reward_mode": "graded"})


_SPECS = [get_spec(name) for name in environment_names()]
GAMES = [
    *(
        pytest.param((spec, task.name), id=f"{spec.name}-{task.name}")
        for spec in _SPECS
        for task in spec.tasks
    ),
    *(
        pytest.param((pinned_to(spec, 1), task.name), id=f"{spec.name}-{task.name}-tier1")
        for spec in _SPECS
        if spec.build_tier
        for task in spec.at_tier(1).tasks
    ),
]
