"""A policy that keeps a belief over casts, and plans each question exactly under it."""

from dataclasses import dataclass

import numpy as np

from sentinel_env.arenas.panel.generator.table import Table
from sentinel_env.arenas.panel.models import PanelAction, PanelObservation
from sentinel_env.arenas.panel.policies.experience import cast_in, experience, x_log_x
from sentinel_env.arenas.panel.policies.knowledge import Floats, graph, knowledge_from
from sentinel_env.arenas.panel.policies.moves import move, spendable, stakes_left
from sentinel_env.arenas.panel.rules import RULEBOOK, SLOTS, PanelRules
from sentinel_env.core.policy import PolicyContext

# Keeps the price of a consult below what a first answer is worth.
_LEAST_SPARE = 0.35
_PROHIBITIVE = 1e6
# Ties are common, and must not be settled by the last bits of a sum.
_TIE = 1e-9


@dataclass(frozen=True)
class Temperament:
    """How `Bayes` plays.

    Attributes:
        thrift: The price, in stakes, of a unit of budget when one is spare for each stake left.
        curiosity: The share of the stakes left that one nat of news about the cast is worth.
        remembers: Whether earlier questions change its belief.
        checks: Whether it may check.
    """

    thrift: float
    curiosity: float = 0.0
    remembers: bool = True
    checks: bool = True


class Bayes:
    """Plays one episode, having learnt from the train split of `table`, or of the simulation."""

    def __init__(self, temper: Temperament, table: Table | None, context: PolicyContext) -> None:
        self._temper, self._table, self._truth = temper, table, context.truth
        self._planned_for = -1

    def __call__(self, seen: PanelObservation) -> PanelAction:
        rules, states = RULEBOOK.of(seen), graph()
        if self._planned_for != len(seen.history):
            self._plan(seen, rules)
        state = knowledge_from(seen.answers, seen.checks)
        place, spare = states.place[state], spendable(seen)
        right = self._chances[states.if_right[:, place]]
        likeliest = (right >= right.max() * (1 - _TIE)).argmax()
        chosen = move("accept", SLOTS[likeliest]) if right.any() else move("skip")
        best = self._stopping[place]
        for slot, is_check, outcomes in states.options[state]:
            cost = rules.check_cost if is_check else 1
            if cost <= spare and (self._temper.checks or not is_check):
                gain = sum([self._worth[states.place[each]] for each in outcomes])
                gain -= self._price * cost * self._chances[place]
                if gain > best + _TIE * self._chances[place]:
                    best, chosen = gain, move("check" if is_check else "consult", SLOTS[slot])
        return chosen

    def _plan(self, seen: PanelObservation, rules: PanelRules) -> None:
        temper, states, known = self._temper, graph(), experience(rules, self._table)
        belief, high, left = self._belief(seen, rules), seen.stakes > 1, stakes_left(seen, rules)
        self._planned_for = len(seen.history)
        self._chances = chances = belief @ known.chances[high]
        self._stopping = seen.stakes * chances[states.if_right].max(0)
        if temper.curiosity:
            news = belief @ known.negentropies[high] - x_log_x(chances)
            self._stopping += temper.curiosity * (left - seen.stakes) * news
        spare = max(seen.budget_left - seen.questions_left, 0) / left
        self._price = temper.thrift / max(spare, _LEAST_SPARE)
        check = self._price * rules.check_cost if temper.checks else _PROHIBITIVE
        self._worth = states.solve(chances, self._stopping, self._price, check)

    def _belief(self, seen: PanelObservation, rules: PanelRules) -> Floats:
        known = experience(rules, self._table)
        if self._planned_for < 0:
            self._weights = known.prior
            if self._truth:
                self._weights = np.eye(len(known.casts))[known.casts.index(cast_in(self._truth))]
        for past in seen.history[max(self._planned_for, 0) :] if self._temper.remembers else ():
            place = graph().place[knowledge_from(past.answers, past.checks)]
            self._weights = self._weights * known.chances[past.stakes > 1][:, place]
            self._weights /= self._weights.sum()
        return self._weights
