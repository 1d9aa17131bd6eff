"""Choosing seeds so that a run on a user's file stands for the whole file."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

from sentinel_env.core.datasets import RowPool
from sentinel_env.core.draws import Draws
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.spec import AnySpec


class Coverage(NamedTuple):
    """How much of a file a run plays: different rows, of how many, and the plays beyond those."""

    played: int
    total: int
    repeats: int


def row_pool(spec: AnySpec, options: Mapping[str, Any]) -> RowPool | None:
    """The rows that `options` can play, or None where episodes are generated."""
    return spec.data_rows(spec.parse_options(options)) if spec.data_rows else None


def shared_rows_warning(spec: AnySpec, options: Mapping[str, Any]) -> str | None:
    """What to tell a trainer whose test split holds rows that it will train on."""
    pool = row_pool(spec, {**options, "split": "test"})
    if not (pool and pool.shared):
        return None
    advice = "add --hold-out 0.2, or mark" if pool.shared == pool.size else "mark"
    return (
        f"warning: {pool.shared:,} of the {pool.size:,} test rows are also train rows, so the "
        f"test score can come from memory; {advice} every row in a split column"
    )


def choose_seeds(
    spec: AnySpec,
    options: Mapping[str, Any],
    episodes: int,
    *,
    first: int | None = None,
    may_repeat: bool = False,
) -> Sequence[int]:
    """The seeds of a run. On a file they name a seeded sample of its rows, as files come sorted.

    A longer run begins with the seeds of a shorter one, so that it can resume from it.

    Args:
        spec: The environment.
        options: The reset options, with the task and the split.
        episodes: How many episodes to play, at most.
        first: Count up from this seed, in place of sampling.
        may_repeat: Play that many episodes even if the file has too few rows for them.

    Raises:
        InvalidInputError: The file has no rows for these options.
    """
    pool = row_pool(spec, options)
    if pool and not pool.size:
        raise InvalidInputError(
            f"split: the data file has no {options.get('split', 'train')} rows; "
            "choose the other --split, or divide train rows with --hold-out"
        )
    if pool and not may_repeat:
        episodes = min(episodes, ceil(pool.size / len(pool.rows(0))))
    # An episode that holds several rows draws its own sample.
    if pool is None or pool.deal or first is not None:
        return range(first or 0, (first or 0) + episodes)
    order = Draws(0, "sample of rows").sample(range(pool.size), min(episodes, pool.size))
    return [pool.seed(order[place % pool.size], place // pool.size) for place in range(episodes)]


def coverage(spec: AnySpec, options: Mapping[str, Any], seeds: Sequence[int]) -> Coverage | None:
    """What `seeds` play of a user's file, or None where episodes are generated."""
    if (pool := row_pool(spec, options)) is None:
        return None
    plays = [row for seed in seeds for row in pool.rows(seed)]
    return Coverage(played := len(set(plays)), pool.size, len(plays) - played)
