"""Missions and casts for many seeds at once.

The lowest open subtask is always ready, so a mission is a row of subtasks and needs no graph.
"""

from typing import NamedTuple

import numpy as np

from sentinel_env.core.draws import draw, stream
from sentinel_env.trust import sentinel_config as config
from sentinel_env.trust.features import NO_DOMAIN, Array
from sentinel_env.trust.models import DifficultyProfile
from sentinel_env.trust.scenarios import stakes_bands, world_name
from sentinel_env.trust.sentinel_config import DOMAINS, TaskRules
from sentinel_env.trust.specialists import CALL_STREAM, CAST_STREAM, CASTS, PROFILES

_CASTS = np.array(CASTS, np.uint8)
_PRICE_DRAWS = int(np.lcm.reduce([len(profile.costs) for profile in PROFILES]))
_PRICES = np.array(
    [[each.costs[price % len(each.costs)] for each in PROFILES] for price in range(_PRICE_DRAWS)],
    np.uint8,
)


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


def deal(seeds: Array, rules: TaskRules, split: str | None, profile: DifficultyProfile) -> Worlds:
    """What `choose_scenario` and `Cast` make of each of `seeds`, which are uint64."""
    world = world_name(rules.name, split)
    cast_key = stream(seeds, f"{CAST_STREAM}/{world}")
    profiles = _CASTS[draw(cast_key, 0) % len(CASTS)]
    prices = _PRICES[(draw(cast_key, 1) % _PRICE_DRAWS)[:, None], profiles]
    missions = seeds
    if split is None:
        missions = draw(stream(seeds, f"scenario/{rules.name}"), 0)
        missions %= config.NAMED_SCENARIOS_PER_TASK
    work, stakes = _subtasks(missions, rules, world, profile)
    return Worlds(seeds, stream(seeds, f"{CALL_STREAM}/{world}"), profiles, prices, work, stakes)


def _draws(seeds: Array, purpose: str, start: int, stop: int) -> Array:
    return draw(stream(seeds, purpose)[:, None], np.arange(start, stop, dtype=np.uint64))


def _subtasks(
    seeds: Array, rules: TaskRules, world: str, profile: DifficultyProfile
) -> tuple[Array, Array]:
    bits = _draws(seeds, f"subtask/{world}", 0, rules.subtasks)
    count = round(profile.high_stakes_share * rules.subtasks) if rules.adversarial else 0
    # Row 0 is the band of low stakes, and row n that of the nth high-stakes subtask.
    bands = np.array(stakes_bands(rules, profile, range(1, count + 1)), np.uint32)
    high = _high_places(seeds, rules, world, count)
    band = high.cumsum(axis=1) * high
    lowest, widths = bands[:, 0], bands[:, 1] - bands[:, 0] + 1
    stakes = np.zeros((len(seeds), rules.subtasks + 1), np.uint8)
    stakes[:, :-1] = lowest.take(band) + bits.astype(np.uint32) % widths.take(band)
    work = np.full_like(stakes, 2 * NO_DOMAIN)
    upper = (bits >> 32).astype(np.uint32)
    # numpy divides by a constant far faster than it takes a remainder.
    work[:, :-1] = 2 * (upper - upper // len(DOMAINS) * len(DOMAINS))
    work += stakes >= round(100 * profile.trigger_stakes)
    return work, stakes


def _high_places(seeds: Array, rules: TaskRules, world: str, count: int) -> Array:
    high = np.zeros((len(seeds), rules.subtasks), bool)
    if count:
        first, last = config.CALM_OPENING_SUBTASKS, rules.subtasks - 1
        # One stream never repeats a number, so there are no ties.
        ranks = _draws(seeds, f"places/{world}", first, last)
        high[:, first:last] = ranks <= np.sort(ranks, axis=1)[:, count - 2, None]
        high[:, last] = True
    return high
