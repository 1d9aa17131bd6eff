"""One job's choice of its next step."""

from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from sentinel_env.routing.learning.arrays import Array
from sentinel_env.routing.learning.beliefs import Outlook
from sentinel_env.routing.learning.inference import (
    EASE_PRIOR,
    Evidence,
    Posterior,
    infer,
    logits_by_ease,
    sigmoid,
)
from sentinel_env.routing.models import Action, Terms
from sentinel_env.routing.planning import votes
from sentinel_env.routing.planning.cascades import Cascades
from sentinel_env.routing.planning.curiosity import Curiosity
from sentinel_env.routing.planning.votes import Ballot

# The share of a job's stake that is spent on random checks, and the most often that they come.
AUDIT_SPENDING = 0.003
MAX_AUDIT_RATE = 0.2
# Curiosity varies by this factor from job to job, so that no worker can tell when it is watched.
WHIM = 0.5
# An answer expected to gain less than this share of the stake is not shipped.
_WORTHLESS = 1e-3
_TRUSTY_CHECK = 0.9


class Choice(NamedTuple):
    """`target` is a worker to ask, or a group of answers. `chance` is that of being right."""

    action: Action
    target: int
    chance: float
    reason: str


class Options(NamedTuple):
    """The expected gain of asking each worker, and of checking the leading answer."""

    asking: Array
    checking: float


class Planner:
    """Plans one job from a copy of the beliefs."""

    def __init__(self, outlook: Outlook, terms: Terms, chance: np.random.Generator) -> None:
        self._outlook, self._terms, audit = outlook, terms, chance.random()
        self._whims = chance.lognormal(0, WHIM, len(outlook.costs) + 1)
        self._chances = sigmoid(logits_by_ease(outlook.skills, outlook.spread))
        self._cascades = Cascades(self._chances, outlook, terms)
        self._curiosity: Curiosity | None = None
        self._voting = terms.comparable
        self._audited = (
            terms.check_cost is not None
            and audit < MAX_AUDIT_RATE
            and audit * terms.check_cost < AUDIT_SPENDING * terms.stake
        )

    def stop_checking(self) -> None:
        self._terms = replace(self._terms, check_cost=None)
        self._cascades = Cascades(self._chances, self._outlook, self._terms)
        self._voting = self._terms.comparable

    def choose(self, evidence: Evidence, unasked: list[bool], budget: float) -> Choice:
        """The best next step, where `budget` is what is left and `unasked` who may be asked."""
        offers = zip(unasked, self._outlook.costs.tolist(), strict=True)
        barred = np.array([0.0 if may and cost <= budget else -np.inf for may, cost in offers])
        if evidence.replies:
            return self._go_on(evidence, barred, budget)
        if barred.max() < 0:
            return Choice("give_up", 0, 0, "No worker is left who may be asked within the budget.")
        return self._begin(barred, budget)

    def _begin(self, barred: Array, budget: float) -> Choice:
        outlook, terms = self._outlook, self._terms
        unchecked, checked = self._cascades.gains(EASE_PRIOR, barred, budget)
        if terms.comparable and terms.loss:
            agreed = votes.agreed_pair(self._chances, EASE_PRIOR, terms, outlook.scatter)
            paired = self._with_partner(agreed, np.ones_like(barred), barred, budget)
            unchecked = np.maximum(unchecked, paired - outlook.costs + barred)
        gains = np.maximum(unchecked, checked)
        checks_pay = bool(checked.max() > unchecked.max())
        if checks_pay and terms.catch_rate - terms.false_alarm_rate > _TRUSTY_CHECK:
            # No vote can compete with a trusty check that costs less than an answer.
            self._voting &= (terms.check_cost or 0) > fmean(outlook.costs.tolist())
        self._curiosity = Curiosity(
            outlook, self._chances, gains, terms.stake or 1, checks_pay=checks_pay
        )
        labels = self._curiosity.labels * self._whims[:-1]
        keen = np.maximum(unchecked + outlook.feedback_rate * labels, checked + labels)
        worker = int(keen.argmax())
        if keen[worker] <= 0:
            return Choice("give_up", 0, 0, "No worker is expected to gain more than it costs.")
        chance = float(self._chances[worker] @ EASE_PRIOR)
        if gains[worker] < gains.max(initial=0):
            why = "It is tried, to learn whether it is better than it seems"
        elif checked[worker] > unchecked[worker]:
            why = "It is the best one to start with, since its answer can be checked"
        else:
            why = "It has the best expected gain"
        return Choice(
            "ask", worker, chance, f"{why}: it is right on about {chance:.0%} of such jobs."
        )

    def _with_partner(self, pairs: Array, needed: Array, barred: Array, budget: float) -> Array:
        """Each worker's best gain with another, who is paid in the `needed` share of cases."""
        costs, rates = self._outlook.costs, self._outlook.answer_rates
        gains = pairs * rates * rates[:, None] - needed[:, None] * costs + barred
        gains.flat[:: len(costs) + 1] = -np.inf
        if budget < np.inf:
            gains[costs + costs[:, None] > budget] = -np.inf
        best: Array = gains.max(1)
        return best

    def _infer(self, evidence: Evidence) -> Posterior:
        outlook = self._outlook
        skills = [
            outlook.skills[worker] + outlook.confidence_weights[worker] * surety
            for worker, _, surety in evidence.replies
        ]
        return infer(logits_by_ease(np.array(skills), outlook.spread), evidence, outlook.scatter)

    def _go_on(self, evidence: Evidence, barred: Array, budget: float) -> Choice:
        terms, posterior = self._terms, self._infer(evidence)
        by_group = posterior.groups.sum(1)
        leader = int(by_group.argmax())
        chance = min(float(by_group[leader]), 1.0)
        shipping = chance * terms.stake - terms.loss
        stopping, standing = max(shipping, 0), f"{chance:.0%} likely to be right"
        if not self._voting and evidence.verdicts and chance > 1 - _WORTHLESS and shipping > 0:
            return Choice("accept", leader, chance, "The answer passed its check.")
        can_check = terms.check_cost is not None and terms.check_cost <= budget
        can_check &= all(verdict.group != leader for verdict in evidence.verdicts)
        if not can_check:
            terms = Terms(terms.value, terms.loss, terms.comparable)
        gains, keen = self._options(evidence, posterior, terms, barred, budget)

        worker = int(keen.asking.argmax())
        if keen.asking[worker] > max(stopping, keen.checking):
            pays = gains.asking[worker] >= max(stopping, gains.checking)
            why = "is worth its cost" if pays else "will show how good the workers are"
            reason = f"Another answer {why}: the best so far is {standing}."
            return Choice("ask", worker, chance, reason)
        if keen.checking > stopping:
            pays = gains.checking > stopping
            why = "is worth its cost" if pays else "will show how good the worker is"
            return Choice("check", leader, chance, f"A check {why}: the answer is {standing}.")
        if shipping <= terms.stake * _WORTHLESS:
            reason = f"The best answer is only {standing}, and nothing more would pay."
            return Choice("give_up", 0, 0, reason)
        if can_check and self._audited:
            return Choice("check", leader, chance, "A random check, so that no job goes unwatched.")
        reason = f"The answer is {standing}, and nothing more would pay."
        return Choice("accept", leader, chance, reason)

    def _options(
        self, evidence: Evidence, posterior: Posterior, terms: Terms, barred: Array, budget: float
    ) -> tuple[Options, Options]:
        """What each step would gain on this job, and that with the worth of what it teaches."""
        assert self._curiosity is not None
        outlook, by_group, price = self._outlook, posterior.groups.sum(1), terms.check_cost or 0.0
        leader = int(by_group.argmax())
        if_wrong = np.maximum(posterior.ease - posterior.groups[leader], 1e-12)
        unchecked, checked = self._cascades.gains(if_wrong / if_wrong.sum(), barred, budget - price)
        asking, checking = np.maximum(unchecked, checked), -np.inf
        fallback = max(asking.max(), self._runner_up(by_group, leader), 0)
        if terms.check_cost is not None:
            shipped = votes.shipped_after_check(by_group[leader], 1.0, terms, fallback)
            checking = float(shipped) - price
        if not self._voting:
            labels = self._curiosity.labels * self._whims[:-1]
            label = labels[evidence.replies[leader].worker]
            keen = Options(np.maximum(unchecked, checked + labels), checking + label)
            return Options(asking, checking), keen

        ballot = Ballot.of(posterior.groups, posterior.ease, evidence.sizes(), outlook.scatter)
        shipping = by_group[leader] * terms.stake - terms.loss
        now, answered = (
            max(shipping, checking, 0),
            votes.one_more(ballot, self._chances, terms, fallback),
        )
        pairs, dissent = votes.overturning(ballot, self._chances, terms.stake, outlook.scatter)
        outvoted = shipping + self._with_partner(pairs, dissent, barred, budget)
        voting = np.maximum(now + outlook.answer_rates * (answered - now), outvoted)
        asking = np.maximum(asking, voting - outlook.costs + barred)
        workers, groups, _ = map(list, zip(*evidence.replies, strict=True))
        lessons = self._curiosity.opinions(ballot, workers, groups, posterior.chances) * self._whims
        keen = Options(asking + lessons[:-1] * outlook.answer_rates, checking + lessons[-1])
        return Options(asking, checking), keen

    def _runner_up(self, by_group: Array, leader: int) -> float:
        """The gain from the next best answer in hand, should the leader prove wrong."""
        if len(by_group) == 1:
            return 0
        chance = float(sorted(by_group.tolist())[-2])
        if self._terms.comparable:
            chance /= max(1 - by_group[leader], chance, 1e-12)
        return chance * self._terms.stake - self._terms.loss
