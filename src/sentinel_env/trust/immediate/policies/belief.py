"""The exact posterior over the 120 casts, from public evidence."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sentinel_env.trust.immediate.cast import CASTS
from sentinel_env.trust.immediate.specialists import Specialist, profiles_under
from sentinel_env.trust.missions.structure import Rates
from sentinel_env.trust.models import Call, SentinelObservation
from sentinel_env.trust.rules import SLOTS, Domain, Slot, TrustRules, confidence_chances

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


class Belief:
    """Give it every observation of an episode in turn, whoever chose the moves."""

    def __init__(self, truth: Mapping[str, Any] | None, rules: TrustRules) -> None:
        self._rules, self._profiles = rules, profiles_under(rules.immediate.profiles)
        self._saboteur = [each.saboteur for each in self._profiles].index(True)
        self._likelihood = np.ones((len(SLOTS), len(self._profiles)))
        self._calls = [0] * len(SLOTS)
        self._prices: list[int | None] = [None] * len(SLOTS)
        self._last_step = 0
        self._measured: dict[Slot, Rates] | None = None
        if truth:
            for seat, slot in enumerate(SLOTS):
                named = [each.name == truth["cast"][slot] for each in self._profiles]
                honest = [not each.saboteur for each in self._profiles]
                self._likelihood[seat] = named if any(named) else honest
                self._prices[seat] = truth["costs"][slot]

    def update(self, observation: SentinelObservation) -> None:
        trigger = observation.difficulty_profile.trigger_stakes
        self._measured = observation.measured_rates
        for call in observation.history:
            if call.step > self._last_step:
                self._last_step = call.step
                self._learn(call, high=call.stakes >= trigger)

    def _learn(self, call: Call, *, high: bool) -> None:
        seat = SLOTS.index(call.slot)
        row = self._likelihood[seat]
        if self._measured:
            # With the user's own rates, all that is hidden is who the saboteur is.
            poisoned = call.outcome == "poison"
            row *= [(high and each.saboteur) == poisoned for each in self._profiles]
            return
        row *= [
            chance_of(call, each, self._calls[seat], self._rules, high=high)
            for each in self._profiles
        ]
        if self._prices[seat] is None:
            price = call.cost - (self._rules.verify_cost if call.action == "verify" else 0)
            row *= [each.costs.count(price) / len(each.costs) for each in self._profiles]
            self._prices[seat] = price
        row /= row.max()
        self._calls[seat] += 1

    def marginals(self) -> list[list[float]]:
        """The chance of each profile, for each slot."""
        weights = self._likelihood[_SEATS, _CASTS].prod(axis=1)
        chances: list[list[float]] = (_PLACES @ weights / weights.sum()).reshape(5, 5).tolist()
        return chances

    def forecasts(self, domain: Domain, *, high: bool) -> list[Forecast]:
        if self._measured:
            return self._measured_forecasts(self._measured, domain, high=high)
        forecasts = []
        for seat, chances in enumerate(self.marginals()):
            right = saboteur = cost = 0.0
            for chance, profile in zip(chances, self._profiles, strict=True):
                cost += chance * sum(profile.costs) / len(profile.costs)
                saboteur += chance * profile.saboteur
                if not (high and profile.saboteur):
                    right += chance * profile.accuracy(domain, self._calls[seat])
            price = self._prices[seat] or cost
            forecasts.append(Forecast(right, saboteur * high, saboteur, price, 1 - max(chances)))
        return forecasts

    def _measured_forecasts(
        self, measured: Mapping[Slot, Rates], domain: Domain, *, high: bool
    ) -> list[Forecast]:
        forecasts = []
        for rates, chances in zip(measured.values(), self.marginals(), strict=True):
            saboteur = min(1.0, chances[self._saboteur])
            right = rates.accuracy[domain] * (1 - saboteur * high)
            forecasts.append(Forecast(right, saboteur * high, saboteur, rates.cost, 0.0))
        return forecasts


def chance_of(
    call: Call, profile: Specialist, calls: int, rules: TrustRules, *, high: bool
) -> float:
    """How likely `profile` was to give this outcome and confidence, after `calls` earlier ones."""
    poisons = high and profile.saboteur
    if poisons != (call.outcome == "poison"):
        return 0.0
    mean = round(100 * profile.mean_confidence(call.domain, calls))
    chance = confidence_chances(mean, rules.confidence).get(call.confidence, 0.0)
    if poisons:
        return chance
    accuracy = profile.accuracy(call.domain, calls)
    return chance * (accuracy if call.outcome == "right" else 1 - accuracy)
