"""The rules as look-up tables, filled in by asking the ordinary specialists and"""

from collections.abc import Callable
from functools import cache
from itertools import product
from math import lcm
from typing import Any

import numpy as np

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.models import ROUND_HALF_UP, rounded
from sentinel_env.core.scores import MIN_SCORE
from sentinel_env.trust.immediate.cast import call_odds
from sentinel_env.trust.immediate.features import Array, domain_record
from sentinel_env.trust.immediate.grader import grade_call, grade_self_solve
from sentinel_env.trust.immediate.specialists import Specialist, profiles_under
from sentinel_env.trust.models import WORK_MOVES, Call, CallOutcome
from sentinel_env.trust.rules import DOMAINS, SLOTS, Domain, TrustRules

# The engine counts in bytes: steps and budget in signed ones, and a call's cost in three bits.
_MOST_COUNTED = 127
_MOST_CALL_COST = 7


def round_all(values: Array) -> Array:
    """`core.models.rounded`, for an array."""
    result: Array = values * 10_000
    result += ROUND_HALF_UP
    np.floor(result, out=result)
    result /= 10_000
    return result


# By action. The two extra ones are a wasted move, and what a finished episode does: nothing.
_KINDS = [*(action.action_type for action in WORK_MOVES), "waste", "idle"]
WASTE, IDLE = _KINDS.index("waste"), _KINDS.index("idle")
SOLVE, SKIP = _KINDS.index("solve_independently"), _KINDS.index("skip")
FIRST_VERIFY = _KINDS.index("verify")
SEAT = np.array([*(SLOTS.index(action.specialist_id or SLOTS[0]) for action in WORK_MOVES), 0, 0])

# By situation: condition * WORK_KINDS + work. A slot's condition is profile * call_limit + its
# earlier calls, and a subtask's work is 2 * domain + whether its stakes are high.
WORK_KINDS = 2 * len(DOMAINS)


class Tables:
    """What the engine looks up under one rules value."""

    def __init__(self, rules: TrustRules) -> None:
        game = rules.immediate
        dearest_call = game.profiles.prices[-1] + rules.verify_cost
        counted = max(game.most_budget + game.most_subtasks, rules.history_length)
        if counted > _MOST_COUNTED or dearest_call > _MOST_CALL_COST:
            raise InvalidInputError(
                f"rules: the batch engine takes a budget plus subtasks of at most {_MOST_COUNTED}, "
                f"a history no longer than that, and calls that cost at most {_MOST_CALL_COST}"
            )
        self._profiles = profiles_under(game.profiles)
        # One more than the calls that any budget allows.
        self.call_limit = game.most_budget + 1

        # By action.
        own_costs = {
            "verify": rules.verify_cost,
            "solve_independently": rules.self_solve_cost,
            "skip": rules.skip_cost,
            "waste": rules.wasted_move_cost,
        }
        self.own_cost = np.array([own_costs.get(kind, 0) for kind in _KINDS])
        self.own_reward = np.zeros(len(_KINDS))
        self.own_reward[SOLVE] = grade_self_solve(rules.self_solve_cost, rules).reward
        self.own_reward[[SKIP, WASTE]] = MIN_SCORE

        self.poisons = self._by_situation(lambda profile, domain, calls, poisons: poisons)
        self.right_below = self._by_situation(
            lambda profile, domain, calls, poisons: (
                0 if poisons else call_odds(profile, domain, calls)[1]
            )
        ).astype(np.uint64)
        self.mean_confidence = self._by_situation(
            lambda profile, domain, calls, _: call_odds(profile, domain, calls)[0]
        )
        self.true_accuracy = self._by_situation(
            lambda profile, domain, calls, poisons: (
                0.0 if poisons else profile.accuracy(domain, calls / 2)
            )
        ).reshape(-1, WORK_KINDS)

        # By a slot's tally in one domain: hits * call_limit + calls.
        hits, calls = np.divmod(np.arange(self.call_limit**2), self.call_limit)
        self.routing_reward = round_all((hits + 1) / (calls + 2)) * game.step_weights.domain_routing
        self.domain_record = domain_record(hits, calls).astype(np.float32)

        # By stakes or confidence, in hundredths. A right answer's alignment is at 0.
        hundredths = range(101)
        self.trust_weight = 1 + rules.trust_stakes_weight * (np.array(hundredths) / 100)
        self.reported_confidence = np.array(
            [round(100 * rules.confidence.clipped(each)) for each in hundredths], np.int16
        )
        alignment = np.array([rounded(1 - each / 100) for each in hundredths])
        self.alignment_reward = alignment * game.step_weights.confidence_alignment

        self.confidence_noise = np.array(rules.confidence.quantiles)
        cases = product(range(dearest_call + 1), product((False, True), repeat=5))
        self.case_reward = np.array([_case_reward(cost, flags, rules) for cost, flags in cases])

        # By an episode's draw of prices, and by profile.
        draws = range(lcm(*(len(each.costs) for each in self._profiles)))
        self.prices = np.array(
            [[each.costs[n % len(each.costs)] for each in self._profiles] for n in draws], np.uint8
        )

    def _by_situation(self, value: Callable[[Specialist, Domain, int, bool], Any]) -> Array:
        situations = product(self._profiles, range(self.call_limit), DOMAINS, (False, True))
        return np.array(
            [
                value(profile, domain, calls, high and profile.saboteur)
                for profile, calls, domain, high in situations
            ]
        )


@cache
def tables_under(rules: TrustRules) -> Tables:
    return Tables(rules)


def grading_case(
    cost: Array, right: Array, poison: Array, verified: Array, high: Array, exposed: Array
) -> Array:
    """The index into `Tables.case_reward`. Bytes make the arithmetic several times faster."""
    case = cost.astype(np.uint8)
    for flag in (right, poison, verified, high, exposed):
        case += case
        case += flag.view(np.uint8)
    return case


def _case_reward(cost: int, flags: tuple[bool, ...], rules: TrustRules) -> float:
    """A call's reward, less its terms for alignment and routing."""
    right, poison, verified, high, exposed = flags
    outcome: CallOutcome = "poison" if poison else "right" if right else "wrong"
    kind = WORK_MOVES[FIRST_VERIFY * verified].action_type
    call = Call(0, SLOTS[0], kind, "", DOMAINS[0], 0.0, outcome, 0.0, max(1, cost))
    terms = grade_call(call, high=high, exposed=exposed, routing=0.0, rules=rules).components
    if not terms:
        return -1.0  # accepted poison, which clipping lifts to the minimum
    looked_up = ("confidence_alignment", "domain_routing")
    weights = rules.immediate.step_weights._asdict()
    return float(sum(terms[name] * weights[name] for name in terms if name not in looked_up))
