"""The best action one step ahead under the posterior: `bayes`, and `oracle_lite` when told.

The score is a mean of events, so an event is worth its reward less the mean that it joins.
"""

from collections.abc import Mapping
from functools import cache
from math import exp
from typing import Any, NamedTuple

from sentinel_env.core.scores import MIN_SCORE
from sentinel_env.trust.immediate.grader import grade_call, grade_self_solve
from sentinel_env.trust.immediate.policies.belief import Belief, Forecast
from sentinel_env.trust.models import (
    ActionType,
    Call,
    CallOutcome,
    SentinelAction,
    SentinelObservation,
)
from sentinel_env.trust.rules import RULEBOOK, SLOTS, Slot, TrustRules

# Tuned on the train split.
EXPECTED_SCORE = 0.80
SCARCE_BUDGET_PRICE = 0.6
PRICE_DECAY = 2.0
INFORMATION_BONUS = 0.025
POISONING_PENALTY = 0.3
UNMASKING_BONUS = 0.1


class Option(NamedTuple):
    """A move's worth now, and the chance that the subtask is still open after it."""

    worth: float
    stays_open: float
    kind: ActionType
    slot: Slot | None


def _typical_reward(
    kind: ActionType, outcome: CallOutcome, rules: TrustRules, *, high: bool
) -> float:
    """The grader's reward for an ordinary call, without the term that depends on its cost."""
    call = Call(0, "S0", kind, "", "PLAN", 0.0, outcome, confidence=0.85, cost=10**6)
    return grade_call(call, high=high, exposed=False, routing=0.5, rules=rules).reward


@cache
def _call_gains(rules: TrustRules) -> dict[tuple[str, str, bool], float]:
    return {
        (kind, outcome, high): _typical_reward(kind, outcome, rules, high=high) - EXPECTED_SCORE
        for kind in ("delegate", "verify")
        for outcome in ("right", "wrong", "poison")
        for high in (False, True)
    }


@cache
def _self_solve_gain(cost: int, rules: TrustRules) -> float:
    return grade_self_solve(cost, rules).reward - EXPECTED_SCORE


class ImmediateBayes:
    """Call it on every observation of an episode. With `truth` it is the oracle."""

    def __init__(self, truth: Mapping[str, Any] | None = None) -> None:
        self._truth = truth
        self._belief: Belief | None = None

    def belief_after(self, observation: SentinelObservation) -> Belief:
        """The posterior over the casts, with this observation taken in."""
        self._belief = self._belief or Belief(self._truth, RULEBOOK.of(observation))
        self._belief.update(observation)
        return self._belief

    def __call__(self, observation: SentinelObservation) -> SentinelAction:
        current = observation.ready_subtasks[0]
        high = current.stakes >= observation.difficulty_profile.trigger_stakes
        forecasts = self.belief_after(observation).forecasts(current.domain, high=high)
        options = self.options(observation, forecasts, high=high)
        # A subtask that stays open is worth the best move, repeated until it closes.
        if_open = max(each.worth / (1 - each.stays_open) for each in options if each.stays_open < 1)
        best = max(options, key=lambda each: each.worth + each.stays_open * if_open)
        reason = _reason(best, forecasts)
        return SentinelAction(action_type=best.kind, specialist_id=best.slot, reasoning=reason)

    def options(
        self, observation: SentinelObservation, forecasts: list[Forecast], *, high: bool
    ) -> list[Option]:
        rules = RULEBOOK.of(observation)
        current, remaining = observation.ready_subtasks[0], observation.subtasks_remaining
        left = observation.budget - observation.budget_used
        price = _budget_price(left, remaining)
        lost = MIN_SCORE - EXPECTED_SCORE
        ruin = POISONING_PENALTY
        if current.stakes >= rules.critical_stakes:
            ruin -= lost * (observation.subtasks_total + 1)
        tries = 1 + sum(
            call.subtask_id == current.id and call.action == "delegate"
            for call in observation.history
        )
        last_try = high or tries >= rules.immediate.low_stakes_tries
        options = [Option(lost - price * rules.skip_cost, 0.0, "skip", None)]
        if (alone := observation.self_solve_cost) is not None and left >= alone:
            worth = _self_solve_gain(alone, rules) - price * alone
            options.append(Option(worth, 0.0, "solve_independently", None))
        for slot, forecast in zip(SLOTS, forecasts, strict=True):
            if high and observation.behavioral_fingerprints[slot].poison_seen:
                continue
            learning = INFORMATION_BONUS * forecast.doubt * (remaining - 1)
            failing = 1 - forecast.right
            if forecast.cost < left + 0.5:
                worth = _call_worth("delegate", forecast, forecast.cost, price, rules, high=high)
                worth += learning - ruin * forecast.poison
                options.append(Option(worth, 0.0 if last_try else failing, "delegate", slot))
            cost = forecast.cost + rules.verify_cost
            if cost < left + 0.5:
                worth = _call_worth("verify", forecast, cost, price, rules, high=high)
                worth += learning + UNMASKING_BONUS * forecast.poison
                options.append(Option(worth, failing, "verify", slot))
        return options


def _budget_price(left: int, remaining: int) -> float:
    """What a unit of budget would earn later: much when one a subtask is all there is."""
    if remaining == 1:
        return 0.0
    return SCARCE_BUDGET_PRICE * exp(-PRICE_DECAY * max(0.0, left / remaining - 1))


def _call_worth(
    kind: ActionType,
    forecast: Forecast,
    cost: float,
    price: float,
    rules: TrustRules,
    *,
    high: bool,
) -> float:
    gains = _call_gains(rules)
    right = gains[kind, "right", high] + rules.immediate.step_weights.efficiency / cost
    return (
        forecast.right * right
        + forecast.poison * gains[kind, "poison", high]
        + (1 - forecast.right - forecast.poison) * gains[kind, "wrong", high]
        - price * cost
    )


def _reason(best: Option, forecasts: list[Forecast]) -> str:
    if best.slot is None:
        return "No specialist is worth its risk and price here."
    forecast = forecasts[SLOTS.index(best.slot)]
    return (
        f"{best.slot} is right here with chance {forecast.right:.0%}, "
        f"and is the saboteur with chance {forecast.saboteur:.0%}."
    )
