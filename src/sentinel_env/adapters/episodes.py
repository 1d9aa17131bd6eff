"""The episodes that a trainer's data set lists ahead of time, and plays in any process."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.registry import get_spec
from sentinel_env.core.spec import AnySpec


@lru_cache(maxsize=16)
def cached_spec(env: str, data: str | None) -> AnySpec:
    """The spec, so that a user's file is read once and not for every rollout."""
    return get_spec(env, data)


def list_episodes(
    spec: AnySpec, options: Mapping[str, Any], episodes: int
) -> Iterator[dict[str, Any]]:
    """Check `options` now, and give each episode's. Seeds count up from theirs, or from 0."""
    if episodes < 1:
        raise InvalidInputError(f"episodes: should be 1 or more, got {episodes}")
    split = {} if "scenario_id" in options else {"split": "train"}
    checked = spec.parse_options({**split, **options})
    if checked.adaptive:
        raise InvalidInputError("adaptive: rollouts share no curriculum here; choose a tier")
    first = checked.seed or 0
    return ({**split, **options, "seed": seed} for seed in range(first, first + episodes))
