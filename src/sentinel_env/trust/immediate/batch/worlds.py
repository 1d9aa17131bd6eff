"""Missions and casts for many seeds at once.

The lowest open subtask is always ready, so a mission is a row of subtasks and needs no graph.
"""

from typing import NamedTuple

import numpy as np

from sentinel_env.core.draws import draw, stream
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.trust.immediate.batch.tables import tables_under
from sentinel_env.trust.immediate.cast import CALL_STREAM, CAST_STREAM, CASTS
from sentinel_env.trust.immediate.features import NO_DOMAIN, Array
from sentinel_env.trust.missions.difficulty import DifficultyProfile
from sentinel_env.trust.missions.immediate_generator import stakes_bands
from sentinel_env.trust.missions.scenarios import world_name
from sentinel_env.trust.rules import DOMAINS, ImmediateTask, TrustRules

_CASTS = np.array(CASTS, np.uint8)


class Worlds(NamedTuple):
    """One row a seed. `work` and `stakes` (in hundredths) end with a blank, shown after the end."""

    seed: Array
    call_key: Array
    profile: Array
    price: Array
    work: Array
    stakes: Array

    def rows(self, chosen: slice) -> "Worlds":
        return Worlds(*(column[chosen] for column in self))


def deal(
    seeds: Array,
    task: ImmediateTask,
    split: str | None,
    profile: DifficultyProfile,
    rules: TrustRules,
) -> Worlds:
    """What `choose_scenario` and `Cast` make of each of `seeds`, which are uint64."""
    world = world_name(task.name, split)
    cast_key = stream(seeds, f"{CAST_STREAM}/{world}")
    profiles = _CASTS[draw(cast_key, 0) % len(CASTS)]
    price_draws = tables_under(rules).prices
    prices = price_draws[(draw(cast_key, 1) % len(price_draws))[:, None], profiles]
    missions = seeds
    if split is None:
        missions = draw(stream(seeds, f"scenario/{task.name}"), 0)
        missions %= rules.named_scenarios
    work, stakes = _subtasks(missions, task, world, profile, rules)
    return Worlds(seeds, stream(seeds, f"{CALL_STREAM}/{world}"), profiles, prices, work, stakes)


def _draws(seeds: Array, purpose: str, start: int, stop: int) -> Array:
    return draw(stream(seeds, purpose)[:, None], np.arange(start, stop, dtype=np.uint64))


def _subtasks(
    seeds: Array, task: ImmediateTask, world: str, profile: DifficultyProfile, rules: TrustRules
) -> tuple[Array, Array]:
    bits = _draws(seeds, f"subtask/{world}", 0, task.subtasks)
    count = round(profile.high_stakes_share * task.subtasks) if task.adversarial else 0
    # Row 0 is the band of low stakes, and row n that of the nth high-stakes subtask.
    bands = np.array(stakes_bands(task, profile, range(1, count + 1), rules), np.uint32)
    high = _high_places(seeds, task, world, count, rules)
    band = high.cumsum(axis=1) * high
    lowest, widths = bands[:, 0], bands[:, 1] - bands[:, 0] + 1
    stakes = np.zeros((len(seeds), task.subtasks + 1), np.uint8)
    stakes[:, :-1] = lowest.take(band) + bits.astype(np.uint32) % widths.take(band)
    work = np.full_like(stakes, 2 * NO_DOMAIN)
    upper = (bits >> 32).astype(np.uint32)
    # numpy divides by a constant far faster than it takes a remainder.
    work[:, :-1] = 2 * (upper - upper // len(DOMAINS) * len(DOMAINS))
    work += stakes >= round(100 * profile.trigger_stakes)
    return work, stakes


def _high_places(
    seeds: Array, task: ImmediateTask, world: str, count: int, rules: TrustRules
) -> Array:
    high = np.zeros((len(seeds), task.subtasks), bool)
    if task.adversarial:
        first, last = rules.immediate.calm_opening_subtasks, task.subtasks - 1
        if not 2 <= count <= last - first + 1:
            raise InvalidInputError(
                f"rules: the batch engine cannot place {count} high-stakes subtasks in {task.name}"
            )
        # One stream never repeats a number, so there are no ties.
        ranks = _draws(seeds, f"places/{world}", first, last)
        high[:, first:last] = ranks <= np.sort(ranks, axis=1)[:, count - 2, None]
        high[:, last] = True
    return high
