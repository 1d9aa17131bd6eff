"""Casts and luck that fit a public history, spread evenly so that a few deals are enough."""

from typing import NamedTuple

import numpy as np

from sentinel_env.core.draws import draw
from sentinel_env.core.values import Deals
from sentinel_env.trust.immediate.batch.ledger import SEATS
from sentinel_env.trust.immediate.batch.tables import tables_under
from sentinel_env.trust.immediate.features import Array
from sentinel_env.trust.immediate.specialists import profiles_under
from sentinel_env.trust.immediate.values.position import PROFILES, Position
from sentinel_env.trust.rules import TrustRules


class Hands(NamedTuple):
    """A row for each deal: the seats' profiles and prices, and the bits of each call to come."""

    profile: Array
    price: Array
    luck: Array


def saboteur_seats(rules: TrustRules) -> Array:
    """Where each cast has its saboteur."""
    saboteur = [each.saboteur for each in profiles_under(rules.immediate.profiles)].index(True)
    seats: Array = np.equal(PROFILES, saboteur).argmax(axis=1)
    return seats


def deal_again(position: Position, asked: Deals, rules: TrustRules) -> Hands:
    """Each deal alone is a fair draw from the posterior, so a mean over them has no bias."""
    tables, count = tables_under(rules), asked.deals
    key = draw(position.key, asked.seed)
    # Even steps through the casts, in order of the saboteur's seat, give each seat its share.
    by_seat = np.argsort(saboteur_seats(rules), kind="stable")
    totals = position.chances[by_seat].cumsum()
    points = (np.arange(count) + (draw(key, 0) >> 32) / 2**32) / count * totals[-1]
    cast, prices = np.divmod(totals.searchsorted(points, side="right"), len(tables.prices))
    profile = PROFILES[by_seat[cast]]
    luck = _spread_luck(draw(key, 1), count, tables.call_limit * SEATS)
    return Hands(profile, tables.prices[prices[:, None], profile], luck)


def _spread_luck(key: int, count: int, calls: int) -> Array:
    """A Latin hypercube: over the deals, each call is right as often as its odds say."""
    indices = np.arange(2 * calls * count, dtype=np.uint64)
    shuffle, bits = draw(np.array([key], np.uint64), indices).reshape(2, calls, count)
    band = shuffle.argsort(axis=1).astype(np.uint64)
    upper = ((band << 32) + (bits >> 32)) // count
    luck: Array = np.ascontiguousarray((upper << 32 | bits & 0xFFFFFFFF).T)
    return luck
