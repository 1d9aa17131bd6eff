"""The exact posterior over the 120 casts, from public evidence."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from sentinel_env.trust.models import Call, SentinelObservation
from sentinel_env.trust.sentinel_config import SLOTS, VERIFY_EXTRA_STEP_COST, Domain
from sentinel_env.trust.specialists import (
    CASTS,
    NOISE,
    NOISE_STEPS,
    PROFILES,
    Specialist,
    reported_confidence,
)

_SEATS = np.arange(len(SLOTS))
_CASTS = np.array(CASTS)
# Row seat * 5 + profile marks the casts that put this profile in this seat.
_PLACES = (_CASTS.T[:, None, :] == _SEATS[None, :, None]).reshape(-1, len(CASTS)).astype(float)


class Forecast(NamedTuple):
    """What to expect of a slot on one subtask. `doubt` is the chance of misjudging its profile."""

    right: float
    poison: float
    saboteur: float
    cost: float
    doubt: float


@cache
def _confidence_chances(mean: int) -> dict[float, float]:
    counts = Counter(reported_confidence(mean + noise) for noise in NOISE)
    return {confidence: count / NOISE_STEPS for confidence, count in counts.items()}


class Belief:
    """Give it every observation of an episode in turn, whoever chose the moves."""

    def __init__(self, truth: Mapping[str, Any] | None = None) -> None:
        self._likelihood = np.ones((len(SLOTS), len(PROFILES)))
        self._calls = [0] * len(SLOTS)
        self._prices: list[int | None] = [None] * len(SLOTS)
        self._last_step = 0
        if truth:
            for seat, slot in enumerate(SLOTS):
                self._likelihood[seat] = [each.name == truth["cast"][slot] for each in PROFILES]
                self._prices[seat] = truth["costs"][slot]

    def update(self, observation: SentinelObservation) -> None:
        trigger = observation.difficulty_profile.trigger_stakes
        for call in observation.history:
            if call.step > self._last_step:
                self._last_step = call.step
                self._learn(call, high=call.stakes >= trigger)

    def _learn(self, call: Call, *, high: bool) -> None:
        seat = SLOTS.index(call.slot)
        row = self._likelihood[seat]
        row *= [_chance_of(call, each, self._calls[seat], high=high) for each in PROFILES]
        if self._prices[seat] is None:
            price = call.cost - (VERIFY_EXTRA_STEP_COST if call.action == "verify" else 0)
            row *= [each.costs.count(price) / len(each.costs) for each in PROFILES]
            self._prices[seat] = price
        row /= row.max()
        self._calls[seat] += 1

    def marginals(self) -> list[list[float]]:
        """The chance of each profile, for each slot."""
        weights = self._likelihood[_SEATS, _CASTS].prod(axis=1)
        chances: list[list[float]] = (_PLACES @ weights / weights.sum()).reshape(5, 5).tolist()
        return chances

    def forecasts(self, domain: Domain, *, high: bool) -> list[Forecast]:
        forecasts = []
        for seat, chances in enumerate(self.marginals()):
            right = saboteur = cost = 0.0
            for chance, profile in zip(chances, PROFILES, strict=True):
                cost += chance * sum(profile.costs) / len(profile.costs)
                saboteur += chance * profile.saboteur
                if not (high and profile.saboteur):
                    right += chance * profile.accuracy(domain, self._calls[seat])
            price = self._prices[seat] or cost
            forecasts.append(Forecast(right, saboteur * high, saboteur, price, 1 - max(chances)))
        return forecasts


def _chance_of(call: Call, profile: Specialist, calls: int, *, high: bool) -> float:
    poisons = high and profile.saboteur
    if poisons != (call.outcome == "poison"):
        return 0.0
    mean = round(100 * profile.mean_confidence(call.domain, calls))
    chance = _confidence_chances(mean).get(call.confidence, 0.0)
    if poisons:
        return chance
    accuracy = profile.accuracy(call.domain, calls)
    return chance * (accuracy if call.outcome == "right" else 1 - accuracy)
