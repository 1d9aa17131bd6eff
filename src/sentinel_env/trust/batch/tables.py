"""The rules as look-up tables, filled in by asking the ordinary specialists and graders."""

from collections.abc import Callable
from itertools import product
from math import ceil
from typing import Any

import numpy as np

from sentinel_env.core.models import ROUND_HALF_UP, rounded
from sentinel_env.trust import graders
from sentinel_env.trust import sentinel_config as config
from sentinel_env.trust.features import ACTIONS, VECTOR_TASKS, Array, domain_record
from sentinel_env.trust.models import Call, CallOutcome
from sentinel_env.trust.sentinel_config import DOMAINS, SLOTS, STEP_WEIGHTS, Domain
from sentinel_env.trust.specialists import NOISE, PROFILES, Specialist, reported_confidence

# One more than the calls that any budget allows.
CALL_LIMIT = max(config.TASKS[task].budget for task in VECTOR_TASKS) + 1


def round_all(values: Array) -> Array:
    """`core.models.rounded`, for an array."""
    result: Array = values * 10_000
    result += ROUND_HALF_UP
    np.floor(result, out=result)
    result /= 10_000
    return result


# By action. The extra last action is what a finished episode does: nothing.
IDLE = len(ACTIONS)
_KINDS = [*(action.action_type for action in ACTIONS), "idle"]
_OWN_COSTS = {
    "verify": config.VERIFY_EXTRA_STEP_COST,
    "solve_independently": config.SELF_SOLVE_COST,
    "skip": config.SKIP_COST,
}
SOLVE, SKIP = _KINDS.index("solve_independently"), _KINDS.index("skip")
FIRST_VERIFY = _KINDS.index("verify")
SEAT = np.array([*(SLOTS.index(action.specialist_id or SLOTS[0]) for action in ACTIONS), 0])
OWN_COST = np.array([_OWN_COSTS.get(kind, 0) for kind in _KINDS])
OWN_REWARD = np.zeros(len(_KINDS))
OWN_REWARD[SOLVE] = graders.grade_self_solve(config.SELF_SOLVE_COST).reward
OWN_REWARD[SKIP] = config.MIN_REWARD


# By situation: condition * WORK_KINDS + work. A slot's condition is profile * CALL_LIMIT + its
# earlier calls, and a subtask's work is 2 * domain + whether its stakes are high.
WORK_KINDS = 2 * len(DOMAINS)


def _by_situation(value: Callable[[Specialist, Domain, int, bool], Any]) -> Array:
    situations = product(PROFILES, range(CALL_LIMIT), DOMAINS, (False, True))
    return np.array(
        [
            value(profile, domain, calls, high and profile.saboteur)
            for profile, calls, domain, high in situations
        ]
    )


POISONS = _by_situation(lambda profile, domain, calls, poisons: poisons)
RIGHT_BELOW = _by_situation(
    lambda profile, domain, calls, poisons: (
        0 if poisons else ceil(profile.accuracy(domain, calls) * 2**32)
    )
).astype(np.uint64)
MEAN_CONFIDENCE = _by_situation(
    lambda profile, domain, calls, poisons: round(100 * profile.mean_confidence(domain, calls))
)
TRUE_ACCURACY = _by_situation(
    lambda profile, domain, calls, poisons: 0.0 if poisons else profile.accuracy(domain, calls / 2)
).reshape(-1, WORK_KINDS)
CONFIDENCE_NOISE = np.array(NOISE)
REPORTED_CONFIDENCE = np.array(
    [round(100 * reported_confidence(hundredths)) for hundredths in range(101)], np.int16
)

# By a slot's tally in one domain: hits * CALL_LIMIT + calls.
_HITS, _CALLS = np.divmod(np.arange(CALL_LIMIT**2), CALL_LIMIT)
ROUTING_REWARD = round_all((_HITS + 1) / (_CALLS + 2)) * STEP_WEIGHTS["domain_routing"]
DOMAIN_RECORD = domain_record(_HITS, _CALLS).astype(np.float32)

# By stated confidence in hundredths, or by 0 for a right answer.
ALIGNMENT_REWARD = (
    np.array([rounded(1 - hundredths / 100) for hundredths in range(101)])
    * STEP_WEIGHTS["confidence_alignment"]
)


def grading_case(
    cost: Array, right: Array, poison: Array, verified: Array, high: Array, exposed: Array
) -> Array:
    """The index into CASE_REWARD. Bytes make the arithmetic several times faster."""
    case = cost.astype(np.uint8)
    for flag in (right, poison, verified, high, exposed):
        case += case
        case += flag.view(np.uint8)
    return case


def _case_reward(cost: int, *flags: bool) -> float:
    """A call's reward, less its terms for alignment and routing."""
    right, poison, verified, high, exposed = flags
    outcome: CallOutcome = "poison" if poison else "right" if right else "wrong"
    kind = ACTIONS[FIRST_VERIFY * verified].action_type
    call = Call(0, SLOTS[0], kind, "", DOMAINS[0], 0.0, outcome, 0.0, max(1, cost))
    terms = graders.grade_call(call, high=high, exposed=exposed, routing=0.0).components
    if not terms:
        return -1.0  # accepted poison, which clipping lifts to the minimum
    looked_up = ("confidence_alignment", "domain_routing")
    return sum(terms[name] * STEP_WEIGHTS[name] for name in terms if name not in looked_up)


_DEAREST_CALL = max(max(each.costs) for each in PROFILES) + config.VERIFY_EXTRA_STEP_COST
CASE_REWARD = np.array(
    [
        _case_reward(cost, *flags)
        for cost in range(_DEAREST_CALL + 1)
        for flags in product((False, True), repeat=5)
    ]
)
