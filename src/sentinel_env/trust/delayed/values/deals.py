"""Casts, and what each past result truly was, drawn from their exact posterior.

Given a plot, the slots are independent, apart from two facts: adversaries come from the most
accurate slots, and a failed checkpoint has a fault upstream. So a draw ignores those two, and is
thrown away if it breaks either.
"""

from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sentinel_env.core.draws import draw, stream
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.values import Deals
from sentinel_env.trust.delayed.cast import WEAK_DOMAINS, mean_confidence, sampled_rates, strength
from sentinel_env.trust.delayed.policies.belief import OUTCOMES, Floats
from sentinel_env.trust.delayed.values.evidence import Evidence, Plot, Result
from sentinel_env.trust.missions.structure import Rates
from sentinel_env.trust.models import TrueOutcome
from sentinel_env.trust.rules import SLOTS, Slot, TrustRules, confidence_chances

Whole = NDArray[np.intp]

_DRAWS_A_ROUND = 512
# After the first of these, the deals that were found are used again, with other luck to come.
_PATIENT_ROUNDS, _MOST_ROUNDS = 64, 4096


class Hand(NamedTuple):
    """One deal. `outcomes` are the past results', and `luck` is the key of all that is to come."""

    plot: Plot
    rates: dict[Slot, Rates]
    outcomes: list[TrueOutcome]
    luck: int


def deal_again(evidence: Evidence, asked: Deals) -> list[Hand]:
    key = draw(stream(asked.seed, "task4 deals"), evidence.episode.steps)
    for result in evidence.results:
        key = draw(key, len(SLOTS) * round(100 * result.call.confidence) + _seat(result))
    posterior, found = _Posterior(evidence), list[Hand]()
    for number in count():
        if len(found) >= asked.deals or (found and number >= _PATIENT_ROUNDS + asked.deals // 8):
            break
        if number == _MOST_ROUNDS:
            raise _unexplained()
        found += posterior.draw(draw(draw(key, 0), number), asked.deals - len(found))
    return [
        found[deal % len(found)]._replace(luck=draw(draw(key, 1), deal))
        for deal in range(asked.deals)
    ]


def _unexplained() -> InvalidInputError:
    return InvalidInputError(
        "this episode cannot be valued: no cast that these rules draw is likely to give its history"
    )


def _seat(result: Result) -> int:
    return SLOTS.index(result.call.slot)


def _likelihood(result: Result, rules: TrustRules) -> list[float]:
    """The chance of all that was seen of a result, under each outcome."""
    task, chances = rules.delayed, []
    for outcome in OUTCOMES:
        mean = mean_confidence(task.confidence_gap, outcome, rules)
        chance = confidence_chances(mean, rules.confidence).get(result.call.confidence, 0.0)
        for check, said in result.checks.items():
            objects = (task.recheck_finds if check else task.verify_rejects)[outcome]
            chance *= 1 - objects if said == "passed" else objects * (said in ("rejected", outcome))
        chances.append(chance * (outcome == "right" or not result.vouched))
    return [chance / max(chances) for chance in chances]


@cache
def _kinds(rules: TrustRules) -> tuple[list[Rates], Floats]:
    """Every specialist that may be sampled, by accuracy, weak domain and price, and its prior."""
    task = rules.delayed
    kinds = [
        (sampled_rates(accuracy, weak_domain, price, rules), chance)
        for accuracy, dear in task.dear_chance_by_accuracy.items()
        for weak_domain in WEAK_DOMAINS
        for price, chance in ((task.cheap_price, 1 - dear), (task.dear_price, dear))
    ]
    return [rates for rates, _ in kinds], np.array([chance for _, chance in kinds])


class _Posterior:
    def __init__(self, evidence: Evidence) -> None:
        rules, results, plots = evidence.episode.rules, evidence.results, evidence.plots
        self._evidence, self._pool = evidence, rules.delayed.adversary_pool
        self._kinds, prior = _kinds(rules)
        self._seats = np.array([_seat(each) for each in results], np.intp)
        self._poisoned = np.array([each.poisoned for each in results], bool).reshape(-1, len(plots))
        self._plotting = np.array([[slot in plot.adversaries for slot in SLOTS] for plot in plots])
        self._strengths = np.array([strength(kind) for kind in self._kinds])
        prices = np.array([kind.cost for kind in self._kinds])
        # By plot, seat and kind; and for a result that is not poison, by result and kind.
        weights = np.tile(prior, (len(plots), len(SLOTS), 1))
        self._wrong = np.zeros((len(results), len(prior)))
        for number, result in enumerate(results):
            call, (if_right, if_wrong, if_poison) = result.call, _likelihood(result, rules)
            accuracy = np.array([kind.accuracy[call.domain] for kind in self._kinds])
            wrong = (1 - accuracy) * if_wrong
            honest = accuracy * if_right + wrong
            np.divide(wrong, honest, out=self._wrong[number], where=honest > 0)
            priced = prices == call.cost - rules.verify_cost * (call.action == "verify")
            seen = np.where(self._poisoned[number, :, None], if_poison, honest)
            weights[:, _seat(result)] *= seen * priced
        self._kind_totals = weights.cumsum(axis=2)
        by_plot = self._kind_totals[:, :, -1].prod(axis=1) * [plot.chance for plot in plots]
        self._plot_totals = by_plot.cumsum()
        if not self._plot_totals[-1]:
            raise _unexplained()

    def draw(self, key: int, most: int) -> list[Hand]:
        """Those of one round's draws that fit all the evidence, as yet with no luck."""
        seats, evidence = len(SLOTS), self._evidence
        indices = np.arange(_DRAWS_A_ROUND * (1 + 2 * seats + len(self._seats)), dtype=np.uint64)
        uniform = (draw(np.array([key], np.uint64), indices) >> 11) / 2**53
        for_plot, for_kinds, for_ties, for_results = np.split(
            uniform.reshape(_DRAWS_A_ROUND, -1), [1, 1 + seats, 1 + 2 * seats], axis=1
        )
        plots = _pick(self._plot_totals, for_plot[:, 0])
        kinds = _pick(self._kind_totals[plots], for_kinds)
        poison = self._poisoned.T[plots]
        wrong = for_results < self._wrong[np.arange(len(self._seats)), kinds[:, self._seats]]
        outcomes = np.where(poison, OUTCOMES.index("poison"), wrong)
        ranks = (for_ties - self._strengths[kinds]).argsort(axis=1).argsort(axis=1)
        fits = ~(self._plotting[plots] & (ranks >= self._pool)).any(axis=1)
        for suspects in evidence.failures:
            fits &= outcomes[:, suspects].any(axis=1)
        return [
            Hand(
                evidence.plots[plots[row]],
                {slot: self._kinds[kind] for slot, kind in zip(SLOTS, kinds[row], strict=True)},
                [OUTCOMES[each] for each in outcomes[row]],
                0,
            )
            for row in np.flatnonzero(fits)[:most]
        ]


def _pick(totals: Floats, uniform: Floats) -> Whole:
    """Choose along the last axis, whose running totals are given."""
    chosen: Whole = (totals <= uniform[..., None] * totals[..., -1:]).sum(axis=-1)
    return chosen
