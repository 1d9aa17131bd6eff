"""The trust ledgers of a batch, with each slot's features kept up to date as calls come in."""

from typing import NamedTuple

import numpy as np

from sentinel_env.trust.immediate.batch.tables import Tables, round_all
from sentinel_env.trust.immediate.features import (
    CONDUCT_FEATURES,
    NO_DOMAIN,
    Array,
    conduct,
    domain_record,
)
from sentinel_env.trust.ledger import SlotRecord
from sentinel_env.trust.rules import DOMAINS, SLOTS

SEATS = len(SLOTS)
_RECORDS = len(CONDUCT_FEATURES)


class Calls(NamedTuple):
    """One step's calls. `place` is lane * SEATS + seat; stakes and confidence are hundredths."""

    lane: Array
    seat: Array
    place: Array
    price: Array
    domain: Array
    stakes: Array
    high: Array
    right: Array
    poison: Array
    confidence: Array


def slot_totals(record: SlotRecord) -> list[float]:
    """An ordinary ledger's record of one slot, as `BatchLedger.load` takes it."""
    return [
        record.calls,
        round(100 * record.confidence),
        record.cost // max(1, record.calls),
        record.exposed,
        record.calls_by_stakes[True] > 0,
        record.beta,
        record.alpha,
        *(record.domain_hits.get(domain, 0) for domain in DOMAINS),
        *(record.domain_calls.get(domain, 0) for domain in DOMAINS),
    ]


class BatchLedger:
    """Totals have a row a lane, which a reset clears; features have a row a feature."""

    def __init__(self, size: int, tables: Tables) -> None:
        self._size, self._tables = size, tables
        self.calls = np.zeros((size, SEATS), np.int16)
        self._confidence = np.zeros((size, SEATS), np.int16)
        self._exposed = np.zeros((size, SEATS), bool)
        self._tried_high = np.zeros((size, SEATS), bool)
        self._beta_alpha = np.ones((size, SEATS, 2))
        self._tallies = np.zeros((size, SEATS, len(DOMAINS)), np.int16)
        # The blank last row is the record in NO_DOMAIN.
        self._features = np.zeros((_RECORDS + NO_DOMAIN + 1, SEATS, size), np.float32)
        self._row_starts = np.arange((_RECORDS + NO_DOMAIN) * SEATS)[:, None] * size
        self._first_record: Array = _RECORDS * SEATS * size + np.arange(size)

    def clear(self, lanes: Array) -> None:
        for totals in (
            self.calls,
            self._confidence,
            self._exposed,
            self._tried_high,
            self._tallies,
        ):
            totals[lanes] = 0
        self._beta_alpha[lanes] = 1
        # Row by row: going down a lane's column would miss the cache at every entry.
        self._features.ravel()[self._row_starts + lanes] = 0

    def load(self, totals: Array, source: Array) -> None:
        """Give lane n the ledger `totals[source[n]]`, which has `slot_totals` for each seat."""
        calls, confidence, price, exposed, tried_high, beta, alpha, *by_domain = totals.T
        hits, tries = np.reshape(by_domain, (2, len(DOMAINS), SEATS, -1))
        for own, given in (
            (self.calls, calls),
            (self._confidence, confidence),
            (self._exposed, exposed),
            (self._tried_high, tried_high),
            (self._beta_alpha, np.array([beta, alpha])),
            (self._tallies, hits * self._tables.call_limit + tries),
        ):
            own[:] = given.T.take(source, axis=0)
        trust = round_all(alpha / (alpha + beta))
        values = conduct(np.maximum(calls, 1), trust, confidence, price, exposed, tried_high)
        features = np.array([*values, *domain_record(hits, tries)]) * (calls > 0)
        self._features[:-1] = features.astype(np.float32).take(source, axis=2)

    def add(self, calls: Calls) -> tuple[Array, Array]:
        """Note the calls. Returns, from before each, the slot's exposure and its domain tally."""
        place = calls.place
        in_domain = place * len(DOMAINS) + calls.domain
        exposed, tally = self._exposed.take(place), self._tallies.take(in_domain)
        new_tally = tally + calls.right * np.int16(self._tables.call_limit) + 1
        self._tallies.ravel()[in_domain] = new_tally
        sides, twice = self._beta_alpha.ravel(), 2 * place
        np.add.at(sides, twice + calls.right, self._tables.trust_weight.take(calls.stakes))
        beta, alpha = sides.take(twice), sides[1:].take(twice)
        values = conduct(
            _store(self.calls, place, self.calls.take(place) + 1).astype(float),
            round_all(alpha / (alpha + beta)),
            _store(self._confidence, place, self._confidence.take(place) + calls.confidence),
            calls.price,
            _store(self._exposed, place, exposed | calls.poison),
            _store(self._tried_high, place, self._tried_high.take(place) | calls.high),
        )
        column = calls.seat * self._size + calls.lane
        for row, value in zip(self._features, values, strict=False):
            row.ravel()[column] = value.astype(np.float32)
        row_start = calls.domain * np.int64(SEATS * self._size)
        self._features[_RECORDS:].ravel()[row_start + column] = self._tables.domain_record.take(
            new_tally
        )
        return exposed, tally

    def trust(self, lanes: Array) -> Array:
        sides = self._beta_alpha.take(lanes, axis=0)
        trust: Array = sides[..., 1] / (sides[..., 1] + sides[..., 0])
        return trust

    def write_features(self, out: Array, domain: Array) -> None:
        """Fill `out`, of shape (slot features, seats, lanes), for subtasks in `domain`."""
        out[:-1] = self._features[:-1]
        here = self._first_record + domain * np.int64(SEATS * self._size)
        for seat in range(SEATS):
            self._features.ravel()[seat * self._size :].take(here, out=out[-1, seat], mode="clip")


def _store(totals: Array, places: Array, values: Array) -> Array:
    totals.ravel()[places] = values
    return values
