"""`bayes` on task4: the move that loses the least expected score, with budget priced by scarcity.

A fault loses the stakes of all that is built on it, unless a checkpoint will expose it in time.
"""

from collections.abc import Collection, Mapping
from functools import cache
from math import exp
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from sentinel_env.trust.delayed.policies.belief import OUTCOMES, Floats, Forecast
from sentinel_env.trust.delayed.policies.tracker import Tracker
from sentinel_env.trust.models import ActionType, SentinelAction, SentinelObservation, oversight_of
from sentinel_env.trust.rules import SLOTS, Slot, TrustRules

# Tuned on the train split. Prices are in mean subtasks' worth of score.
SCARCE_BUDGET_PRICE = 0.7
PRICE_DECAY = 1.2
PRICE_HORIZON = 3.0
SCARCE_CHECK_PRICE = 1.0
CHECK_PRICE_DECAY = 6.0
REDO_COST = 1.8
SEARCH_COST = 12.0
RUIN = 0.7
POISON_PENALTY = 0.5
EXPLORATION = 0.3
DOOMED = 0.5
SCORE_AT_RISK = 0.8  # what `poison_penalty` is taken to be a share of
MISSED_BY_CHECKPOINT = 0.25

# Confidence is sorted into bands at these distances below that of right work.
_BAND_EDGES = (0.17, 0.10)
_SHIP = SentinelAction(action_type="finish", reasoning="No other move is worth its cost.")


class Losses(NamedTuple):
    """The score lost if one subtask's result is wrong or poison, and that spent to recheck it."""

    wrong: float
    poison: float
    recheck: float


class Option(NamedTuple):
    loss: float
    kind: ActionType
    slot: Slot | None


class DelayedBayes:
    """Call it on every observation in turn. It never plays the actions that are `barred`."""

    def __init__(
        self, truth: Mapping[str, Any] | None = None, barred: Collection[ActionType] = ()
    ) -> None:
        self._truth = truth or {}
        self._tracker: Tracker | None = None
        self.barred = barred

    def fork(self) -> "DelayedBayes":
        """A copy that can play another future."""
        twin = DelayedBayes(self._truth, self.barred)
        twin._tracker = self._tracker and self._tracker.fork()
        return twin

    def plan(self, observation: SentinelObservation) -> "Plan":
        self._tracker = self._tracker or Tracker(observation, self._truth)
        self._tracker.update(observation)
        self._tracker.belief.infer()
        barred = set(self.barred)
        if oversight_of(observation).checks_left == 0:
            barred |= {"verify", "recheck"}
        return Plan(self._tracker, observation, barred)

    def __call__(self, observation: SentinelObservation) -> SentinelAction:
        plan = self.plan(observation)
        return plan.recheck() or plan.work() or _SHIP


class Plan:
    """One decision. The arrays are indexed by subtask."""

    def __init__(
        self, tracker: Tracker, observation: SentinelObservation, barred: set[ActionType]
    ) -> None:
        self.tracker, self.observation, self.barred = tracker, observation, barred
        self.rules, self.task = tracker.rules, tracker.rules.delayed
        self.left = observation.budget - observation.budget_used
        self.unit = 1 / observation.subtasks_total
        self.cheapest = tracker.belief.cheapest(observation.self_solve_cost)
        self.price = self._budget_price(self.cheapest)
        self.check_price = self._check_price()
        self.wrong, self.poison = np.zeros((2, observation.subtasks_total))
        for index, step in tracker.results.items():
            self.wrong[index], self.poison[index] = tracker.belief.faults.get(step, (0.0, 0.0))
        right = np.log((1 - self.wrong - self.poison).clip(1e-9))
        self.clean_upstream: Floats = np.exp(right @ tracker.downstream - right)

    def _budget_price(self, cheapest: float) -> float:
        remaining = self.observation.subtasks_remaining
        spare = max(0.0, self.left / cheapest - remaining) / (remaining + PRICE_HORIZON)
        scarcity = SCARCE_BUDGET_PRICE * self.unit / cheapest * exp(-PRICE_DECAY * spare)
        return self.task.budget_weight / self.observation.budget + scarcity * remaining / (
            remaining + 1
        )

    def _check_price(self) -> float:
        """What a check costs beyond its budget, when their number is limited."""
        seen, remaining = oversight_of(self.observation), self.observation.subtasks_remaining
        if seen.checks_left is None or not remaining:
            return 0.0
        plenty = seen.checks_left / remaining
        return SCARCE_CHECK_PRICE * self.unit * exp(-CHECK_PRICE_DECAY * plenty)

    def _losses(self, index: int) -> Losses:
        tracker = self.tracker
        wrong = float(tracker.worth[index])
        critical = tracker.subtasks[index].stakes >= self.rules.critical_stakes
        ruin = max(RUIN * critical, SCORE_AT_RISK * self.task.poison_penalty)
        poison = wrong + POISON_PENALTY * self.unit + ruin
        if tracker.awaited[index] and not tracker.failing[index] and "recheck" not in self.barred:
            search = SEARCH_COST * (self.price + self.check_price / self.task.recheck_cost)
            repair = search + self.price * REDO_COST * tracker.until_checkpoint[index]
            wrong, poison = min(wrong, repair), min(poison, repair + ruin * MISSED_BY_CHECKPOINT)
        return Losses(wrong, poison, self.price * self.task.recheck_cost + self.check_price)

    def recheck(self) -> SentinelAction | None:
        if "recheck" in self.barred or self.left < self.task.recheck_cost:
            return None
        doubted = np.flatnonzero(self.wrong + self.poison > 0.01).tolist()
        gain, index = max(((self._recheck_gain(each), each) for each in doubted), default=(0, 0))
        if gain <= 0:
            return None
        name, share = self.tracker.subtasks[index].id, self.tracker.worth[index]
        return SentinelAction(
            action_type="recheck",
            subtask_id=name,
            reasoning=f"{name} is wrong with chance {self.wrong[index]:.0%} and poison with chance "
            f"{self.poison[index]:.0%}, and {share:.0%} of the score rests on it.",
        )

    def _recheck_gain(self, index: int) -> float:
        tracker, losses = self.tracker, self._losses(index)
        redo = REDO_COST * float(tracker.downstream[index] @ tracker.done)
        affordable = min(1.0, (self.left - self.task.recheck_cost) / redo)
        mended = affordable * (losses.wrong * self.clean_upstream[index] - self.price * redo)
        finds = self.task.recheck_finds
        return float(
            self.wrong[index] * finds["wrong"] * mended
            + self.poison[index] * finds["poison"] * (mended + losses.poison - losses.wrong)
            - losses.recheck
        )

    def work(self) -> SentinelAction | None:
        """Work on the first ready subtask that does not look doomed, or else the least doomed."""
        tracker = self.tracker
        ready = [tracker.index[each.id] for each in self.observation.ready_subtasks]
        if not ready:
            return None
        index = max(ready, key=lambda each: min(DOOMED, self.clean_upstream[each]))
        subtask = tracker.subtasks[index]
        forecasts = tracker.belief.forecasts(
            subtask.domain, subtask.stakes, covered=tracker.covered[index]
        )
        losses = self._losses(index)
        best = min(self._options(forecasts, losses), default=None, key=lambda each: each.loss)
        if best is None or (len(ready) == 1 and best.loss > tracker.worth[index] + self.unit):
            return None
        reason = "No specialist is worth its risk and price here."
        if best.slot:
            forecast = forecasts[SLOTS.index(best.slot)]
            reason = (
                f"{best.slot} errs here with chance {forecast.wrong:.0%} and poisons with chance "
                f"{forecast.poison:.0%}, and {tracker.worth[index]:.0%} of the score rests on it."
            )
        return SentinelAction(
            action_type=best.kind, specialist_id=best.slot, subtask_id=subtask.id, reasoning=reason
        )

    def _options(self, forecasts: list[Forecast], losses: Losses) -> list[Option]:
        options = []
        if (alone := self.observation.self_solve_cost) is not None and self.left >= alone:
            options.append(Option(self.price * alone, "solve_independently", None))
        may_recheck = "recheck" not in self.barred
        redo = self.price * (REDO_COST * self.cheapest + 1)
        rejections = [self.task.verify_rejects[outcome] for outcome in OUTCOMES]
        for slot, forecast in zip(SLOTS, forecasts, strict=True):
            learning = EXPLORATION * self.price / (1 + forecast.calls)
            right = 1 - forecast.wrong - forecast.poison
            chances = [right, forecast.wrong, forecast.poison]
            for kind in ("delegate", "verify"):
                cost = forecast.cost + self.rules.verify_cost * (kind == "verify")
                if kind == "verify":
                    pairs = zip(chances, rejections, strict=True)
                    chances = [chance * (1 - rejects) for chance, rejects in pairs]
                if cost < self.left + 0.5 and kind not in self.barred:
                    loss = self.price * cost + (1 - sum(chances)) * redo - learning
                    loss += self.check_price * (kind == "verify")
                    gap = forecast.confidence_gap if may_recheck else None
                    loss += _exposure(chances, gap, losses, redo, self.rules)
                    options.append(Option(loss, kind, slot))
        return [option for option in options if option.kind not in self.barred]


def _exposure(
    chances: list[float], gap: float | None, losses: Losses, redo: float, rules: TrustRules
) -> float:
    """The loss from accepting a result, given the choice to recheck it on seeing its confidence."""
    right, wrong, poison = chances
    if gap is None:
        return wrong * losses.wrong + poison * losses.poison
    total, finds = 0.0, rules.delayed.recheck_finds
    for if_right, if_wrong in _bands(gap, rules.confidence.noise):
        saved = wrong * if_wrong * finds["wrong"] * (losses.wrong - redo)
        saved += poison * if_right * finds["poison"] * (losses.poison - redo)
        spent = ((right + poison) * if_right + wrong * if_wrong) * losses.recheck
        total -= max(0.0, saved - spent)
    return total + wrong * losses.wrong + poison * losses.poison


@cache
def _bands(gap: float, noise: float) -> list[tuple[float, float]]:
    """The chance of each band of confidence, for right work and for wrong."""
    below = [
        [0.0, *(NormalDist(mean, noise).cdf(-edge) for edge in _BAND_EDGES), 1.0]
        for mean in (0.0, -gap)
    ]
    return list(zip(*(np.diff(each).tolist() for each in below), strict=True))
