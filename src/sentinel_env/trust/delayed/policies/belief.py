"""Who is reliable and which results are faulty, by belief propagation over public evidence.

A slot's hypotheses pair a skill with a role: honest, or an attack that a player may know of.
A result is right, wrong or poison. A failed checkpoint says that one of several is faulty.
"""

from collections.abc import Mapping
from copy import copy
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sentinel_env.trust.delayed.attacks import (
    ATTACKS,
    TRAIN_ATTACKS,
    Attack,
    Opening,
    Standing,
    known_attacks,
)
from sentinel_env.trust.delayed.cast import WEAK_DOMAINS, mean_confidence, sampled_rates
from sentinel_env.trust.missions.structure import Rates
from sentinel_env.trust.models import Call, TrueOutcome
from sentinel_env.trust.rules import DOMAINS, SLOTS, Domain, Slot, TrustRules, confidence_chances

Floats = NDArray[np.float64]

OUTCOMES: tuple[TrueOutcome, ...] = ("right", "wrong", "poison")
ADVERSARY_PRIOR = 0.2
# An attack that it has never seen is taken to poison at this rate, whatever the subtask.
UNKNOWN_ATTACK_RATE = 0.3
_SWEEPS = 3
# Keeps evidence that no hypothesis explains from dividing by zero.
_TINY = 1e-9

_CERTAIN = dict(zip(OUTCOMES, np.eye(3), strict=True))


class Forecast(NamedTuple):
    """What to expect of a slot on one subtask."""

    wrong: float
    poison: float
    cost: float
    confidence_gap: float
    calls: int


@cache
def _sampled_skills(rules: TrustRules) -> tuple[dict[Domain, Floats], Floats]:
    """Under each skill: the chance of being wrong in each domain, and of the dear price."""
    skills = [
        (sampled_rates(accuracy, weak_domain, rules.delayed.cheap_price, rules), dear)
        for accuracy, dear in rules.delayed.dear_chance_by_accuracy.items()
        for weak_domain in WEAK_DOMAINS
    ]
    wrong = {
        domain: np.array([[1 - rates.accuracy[domain] for rates, _ in skills]] * len(SLOTS))
        for domain in DOMAINS
    }
    return wrong, np.array([dear for _, dear in skills])


class FaultBelief:
    """Results are known by the step that made them. `truth` makes it an oracle of the cast."""

    def __init__(
        self, measured: Mapping[Slot, Rates] | None, truth: Mapping[str, Any], rules: TrustRules
    ) -> None:
        self._rules, self._cheap_price = rules, rules.delayed.cheap_price
        self._rejects = np.array([rules.delayed.verify_rejects[each] for each in OUTCOMES])
        self._finds = np.array([rules.delayed.recheck_finds[each] for each in OUTCOMES])
        known = [Rates(**truth["rates"][slot]) for slot in SLOTS] if truth else []
        known = known or list((measured or {}).values())
        self._wrong, self._dear = _sampled_skills(rules)
        markup = rules.delayed.dear_price - self._cheap_price
        self._mean_price = self._cheap_price + markup * float(self._dear.mean())
        self._gaps = [each.confidence_gap for each in known] or [
            rules.delayed.confidence_gap
        ] * len(SLOTS)
        self._prices = {seat: each.cost for seat, each in enumerate(known)}
        if known:
            self._wrong = {
                domain: np.array([[1 - each.accuracy[domain]] for each in known])
                for domain in DOMAINS
            }
        self._roles, prior = _known_roles(truth, rules) if truth else _possible_roles(rules)
        self._told = bool(truth)
        skills = self._wrong[DOMAINS[0]].shape[1]
        # Indexed by seat, role and skill. It takes in each result that no news can change.
        self._settled = np.log(prior + _TINY**2)[:, :, None].repeat(skills, axis=2)
        self._standings = [Standing() for _ in SLOTS]
        # For each other result: its seat, each outcome's chance under each hypothesis, and the
        # chance of what was seen of it under each outcome.
        self._open: dict[int, tuple[int, Floats, Floats]] = {}
        self._failures: dict[frozenset[int], dict[int, float]] = {}
        self._weights = self._normalised(self._settled)
        self._stale = False
        self.faults: dict[int, tuple[float, float]] = {}

    def fork(self) -> "FaultBelief":
        """A copy that can take in other news."""
        twin = copy(self)
        twin._prices, twin._settled = self._prices.copy(), self._settled.copy()
        twin._standings, twin._open = [*map(copy, self._standings)], self._open.copy()
        twin._failures = {key: messages.copy() for key, messages in self._failures.items()}
        return twin

    def add_result(self, call: Call, *, covered: bool) -> None:
        seat, verified = SLOTS.index(call.slot), call.action == "verify"
        if seat not in self._prices:
            self._prices[seat] = call.cost - self._rules.verify_cost * verified
            dear = self._prices[seat] > self._cheap_price
            self._settled[seat] += np.log(self._dear if dear else 1 - self._dear)
        poison = np.array(self._poison_chances(seat, call.stakes, covered))[:, None]
        wrong = (1 - poison) * self._wrong[call.domain][seat]
        chances = np.empty((3, *wrong.shape))
        chances[0], chances[1], chances[2] = 1 - poison - wrong, wrong, poison
        means = (mean_confidence(self._gaps[seat], outcome, self._rules) for outcome in OUTCOMES)
        stated = (confidence_chances(mean, self._rules.confidence) for mean in means)
        seen = np.array([each.get(call.confidence, _TINY) for each in stated])
        if verified:
            seen *= self._rejects if call.outcome == "rejected" else 1 - self._rejects
        self._open[call.step] = (seat, chances.reshape(3, -1), seen / seen.max())
        self._standings[seat].note(call)
        self._stale = True
        if call.outcome == "rejected":
            self.retire(call.step)

    def add_recheck(self, result: int, call: Call) -> None:
        self._standings[SLOTS.index(call.slot)].note(call)
        if call.outcome in _CERTAIN:
            self._failures = {
                key: each for key, each in self._failures.items() if result not in key
            }
            self._weigh(result, _CERTAIN[call.outcome])
        else:
            self._weigh(result, 1 - self._finds)

    def add_checkpoint(self, results: list[int], *, passed: bool) -> None:
        suspects = frozenset(self._open.keys() & results)
        if passed:
            for result in sorted(suspects):
                self._weigh(result, _CERTAIN["right"])
                self.retire(result, cleared=True)
        # A failure that includes a smaller one says nothing more, and would be counted twice.
        elif suspects and not any(other <= suspects for other in self._failures):
            self._failures = {
                key: each for key, each in self._failures.items() if not suspects < key
            }
            self._failures[suspects] = dict.fromkeys(sorted(suspects), 1.0)
            self._stale = True

    def retire(self, result: int, *, cleared: bool = False) -> None:
        """Fold a result that no news can change into its slot's record."""
        if result not in self._open:
            return
        seat, chances, seen = self._open.pop(result)
        self._settled[seat] += np.log(seen @ chances + _TINY).reshape(self._settled[seat].shape)
        for key in [key for key in self._failures if result in key]:
            messages = self._failures.pop(key)
            del messages[result]
            if cleared and messages:
                self._failures[frozenset(messages)] = messages
        self._stale = True

    def _weigh(self, result: int, likelihood: Floats) -> None:
        if result in self._open:
            seat, chances, seen = self._open[result]
            seen = seen * likelihood
            self._open[result] = (seat, chances, seen / seen.max())
            self._stale = True

    def infer(self) -> None:
        """Update `faults`: each open result's chance of being wrong, and of being poison."""
        if not self._stale:
            return
        self._stale = False
        if not self._open:
            self._weights, self.faults = self._normalised(self._settled), {}
            return
        seats, chances, seen = (
            np.array(column) for column in zip(*self._open.values(), strict=True)
        )
        rows = {result: row for row, result in enumerate(self._open)}
        owners = np.eye(len(SLOTS))[:, seats]
        for _ in range(_SWEEPS if self._failures else 1):
            evidence = seen.copy()
            for messages in self._failures.values():
                evidence[[rows[each] for each in messages], 0] *= list(messages.values())
            likelihood = (evidence[:, None, :] @ chances)[:, 0] + _TINY
            logs = self._settled + (owners @ np.log(likelihood)).reshape(self._settled.shape)
            self._weights = self._normalised(logs)
            without = self._weights.reshape(len(SLOTS), -1)[seats] / likelihood
            posterior = (chances @ without[:, :, None])[:, :, 0] * evidence + _TINY**2
            posterior /= posterior.sum(axis=1, keepdims=True)
            for messages in self._failures.values():
                _pass_messages(messages, posterior[[rows[each] for each in messages], 0])
        self.faults = dict(zip(rows, map(tuple, posterior[:, 1:].tolist()), strict=True))

    def forecasts(self, domain: Domain, stakes: float, *, covered: bool) -> list[Forecast]:
        seats = range(len(SLOTS))
        poisons = np.array([self._poison_chances(seat, stakes, covered) for seat in seats])
        honest = ((1 - poisons)[:, None, :] @ self._weights)[:, 0]
        wrong = (honest * self._wrong[domain]).sum(axis=1).tolist()
        poison = (1 - honest.sum(axis=1)).clip(0).tolist()
        return [
            Forecast(
                wrong[seat],
                poison[seat],
                self._prices.get(seat) or self._mean_price,
                self._gaps[seat],
                self._standings[seat].calls,
            )
            for seat in seats
        ]

    def cheapest(self, self_solve_cost: int | None) -> int:
        """The least that a subtask costs, or may cost; but 1 if it is free, to divide by."""
        price = min(self._prices.get(seat, self._cheap_price) for seat in range(len(SLOTS)))
        return max(1, price if self_solve_cost is None else min(price, self_solve_cost))

    def _poison_chances(self, seat: int, stakes: float, covered: bool) -> list[float]:
        """Under each role. The last role is the honest one."""
        own = self._standings[seat]
        chances: list[float] = [
            attack.poisons(Opening(stakes, covered, own, self._standings[partner]))
            for attack, partner in self._roles[seat]
        ]
        return [*chances, 0.0] if self._told else [*chances, UNKNOWN_ATTACK_RATE, 0.0]

    @staticmethod
    def _normalised(logs: Floats) -> Floats:
        weights: Floats = np.exp(logs - logs.max(axis=(1, 2), keepdims=True))
        weights /= weights.sum(axis=(1, 2), keepdims=True)
        return weights


def _pass_messages(messages: dict[int, float], right: Floats) -> None:
    """Tell each suspect the chance that another one explains the failure."""
    told = np.array(list(messages.values()))
    right = (right / (right + (1 - right) * told + _TINY**2)).clip(_TINY, 1 - _TINY)
    explained = (1 - right.prod() / right).clip(_TINY)
    messages.update(zip(list(messages), explained.tolist(), strict=True))


_Roles = list[list[tuple[Attack, int]]]


@cache
def _possible_roles(rules: TrustRules) -> tuple[_Roles, Floats]:
    """Each seat's attacks with the partner's seat, and the prior of every role."""
    seats = range(len(SLOTS))
    roles: _Roles = [
        [
            (attack(rules), partner)
            for attack in known_attacks(rules)
            for partner in seats
            if (partner != seat) == attack.needs_partner
        ]
        for seat in seats
    ]
    shares = [1 / (len(SLOTS) - 1) if attack.needs_partner else 1 for attack, _ in roles[0]]
    attacking = ADVERSARY_PRIOR * np.array([*shares, 1]) / (len(known_attacks(rules)) + 1)
    return roles, np.array([[*attacking, 1 - ADVERSARY_PRIOR]] * len(SLOTS))


def _known_roles(truth: Mapping[str, Any], rules: TrustRules) -> tuple[_Roles, Floats]:
    attack = ATTACKS.get(truth["attack"], TRAIN_ATTACKS[0])(rules)
    adversaries = [SLOTS.index(slot) for slot in truth["adversaries"]]
    partners = dict(zip(adversaries, reversed(adversaries), strict=True))
    seats = range(len(SLOTS))
    prior = np.array([[seat in partners, seat not in partners] for seat in seats], dtype=float)
    return [[(attack, partners.get(seat, seat))] for seat in seats], prior
