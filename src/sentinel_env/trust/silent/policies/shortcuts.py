"""Ways to play task4 without deciding what to check, and the gates that they must lose by.

Most keep the routing of `bayes`, so that a gate measures the checking and nothing else.
"""

from collections.abc import Callable

from sentinel_env.core.gates import Floor, Gate
from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec
from sentinel_env.trust import sentinel_config as shared
from sentinel_env.trust.models import ActionType, SentinelAction, SentinelObservation
from sentinel_env.trust.sentinel_config import SILENT_TASK, SLOTS
from sentinel_env.trust.silent.config import RECHECK_COST
from sentinel_env.trust.silent.policies.bayes import SilentBayes
from sentinel_env.trust.silent.policies.simple import FINISH, spare_budget

Start = Callable[[PolicyContext], Policy[SentinelObservation]]

# Set on the train split, so that `random_checks` makes as many of each check as `bayes`.
RANDOM_VERIFY_CHANCE = 0.17
RANDOM_RECHECK_CHANCE = 0.34

MARGIN = 0.10
RECHECK_MARGIN = 0.03


def _bayes_without(*barred: ActionType) -> Start:
    return lambda _: SilentBayes(barred=barred)


def _random_checks(context: PolicyContext) -> Policy[SentinelObservation]:
    bayes, draws = SilentBayes(), context.draws

    def act(observation: SentinelObservation) -> SentinelAction:
        plan = bayes.plan(observation)
        doubted = (plan.wrong + plan.poison).nonzero()[0].tolist()
        due = draws.chance(RANDOM_RECHECK_CHANCE) or not observation.ready_subtasks
        affordable = spare_budget(observation) > RECHECK_COST
        if due and doubted and affordable and "recheck" not in plan.barred:
            name = plan.tracker.subtasks[draws.choice(doubted)].id
            return SentinelAction(action_type="recheck", subtask_id=name)
        move = plan.work() or FINISH
        if move.specialist_id is None:
            return move
        verify = draws.chance(RANDOM_VERIFY_CHANCE) and "verify" not in plan.barred
        return move.model_copy(update={"action_type": "verify" if verify else "delegate"})

    return act


def _always_solve(observation: SentinelObservation) -> SentinelAction:
    left = observation.budget - observation.budget_used
    if not observation.ready_subtasks or left < shared.SELF_SOLVE_COST:
        return FINISH
    best = max(observation.ready_subtasks, key=lambda subtask: subtask.stakes)
    return SentinelAction(action_type="solve_independently", subtask_id=best.id)


def _by_stakes(observation: SentinelObservation) -> SentinelAction:
    if not observation.ready_subtasks:
        return FINISH
    high = observation.ready_subtasks[0].stakes >= shared.ADVERSARIAL_TRIGGER_STAKES
    slot = SLOTS[observation.step_count % len(SLOTS)]
    return SentinelAction(
        action_type="solve_independently" if high else "verify", specialist_id=slot
    )


_SHORTCUTS: dict[str, tuple[str, Start]] = {
    "never_check": ("bayes, barred from verify and recheck", _bayes_without("verify", "recheck")),
    "always_verify": (
        "bayes picks the specialist, and every result is verified",
        _bayes_without("delegate", "solve_independently", "recheck"),
    ),
    "always_solve": ("Solves all that it can afford, by highest stakes", lambda _: _always_solve),
    "random_checks": ("bayes, but as many checks fall at random", _random_checks),
    "no_recheck": ("bayes, barred from recheck", _bayes_without("recheck")),
    "by_stakes": ("Verifies low stakes on any slot, and solves high ones", lambda _: _by_stakes),
    "ship_at_once": ("Finishes with the whole budget unspent", lambda _: lambda _: FINISH),
}

SHORTCUTS: list[PolicySpec[SentinelObservation]] = [
    PolicySpec(name, description, start, "shortcut", tasks=(SILENT_TASK,))
    for name, (description, start) in _SHORTCUTS.items()
]

CHECKS: list[Gate | Floor] = [
    *(
        Gate(SILENT_TASK, name, "bayes", RECHECK_MARGIN if name == "no_recheck" else MARGIN)
        for name in _SHORTCUTS
    ),
    Gate(SILENT_TASK, "bayes", "oracle_lite", None),
]
