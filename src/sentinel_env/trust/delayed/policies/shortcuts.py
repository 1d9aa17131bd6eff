"""Ways to play task4 without deciding what to check.

Most keep the routing of `bayes`, so that a gate measures the checking and nothing else.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec, stateless_policy
from sentinel_env.trust.delayed.policies.simple import FINISH, spare_budget
from sentinel_env.trust.models import ActionType, SentinelAction, SentinelObservation, oversight_of
from sentinel_env.trust.rules import DELAYED_TASKS, RULEBOOK, SLOTS, TrustRules

if TYPE_CHECKING:
    from sentinel_env.trust.delayed.policies.bayes import DelayedBayes

Start = Callable[[PolicyContext], Policy[SentinelObservation]]

# Set on the train split, so that `random_checks` makes as many of each check as `bayes`.
RANDOM_VERIFY_CHANCE = 0.17
TIERED_RANDOM_VERIFY_CHANCE = 0.45
RANDOM_RECHECK_CHANCE = 0.34


def start_bayes(context: PolicyContext, barred: tuple[ActionType, ...] = ()) -> "DelayedBayes":
    """Imported on first use, since it needs numpy."""
    from sentinel_env.trust.delayed.policies.bayes import DelayedBayes

    return DelayedBayes(context.truth, barred)


def _bayes_without(*barred: ActionType) -> Start:
    return partial(start_bayes, barred=barred)


def _random_checks(context: PolicyContext) -> Policy[SentinelObservation]:
    bayes, draws = start_bayes(context), context.draws

    def act(observation: SentinelObservation) -> SentinelAction:
        plan = bayes.plan(observation)
        doubted = (plan.wrong + plan.poison).nonzero()[0].tolist()
        due = draws.chance(RANDOM_RECHECK_CHANCE) or not observation.ready_subtasks
        affordable = spare_budget(observation) > RULEBOOK.of(observation).delayed.recheck_cost
        if due and doubted and affordable and "recheck" not in plan.barred:
            name = plan.tracker.subtasks[draws.choice(doubted)].id
            return SentinelAction(action_type="recheck", subtask_id=name)
        move = plan.work() or FINISH
        if move.specialist_id is None:
            return move
        chance = TIERED_RANDOM_VERIFY_CHANCE if observation.tier else RANDOM_VERIFY_CHANCE
        verify = draws.chance(chance) and "verify" not in plan.barred
        return move.model_copy(update={"action_type": "verify" if verify else "delegate"})

    return act


def _always_recheck(context: PolicyContext) -> Policy[SentinelObservation]:
    bayes = start_bayes(context, barred=("verify",))

    def act(observation: SentinelObservation) -> SentinelAction:
        plan = bayes.plan(observation)
        unchecked = [work for work in oversight_of(observation).review if not work.checks]
        if unchecked and "recheck" not in plan.barred:
            return SentinelAction(action_type="recheck", subtask_id=unchecked[0].subtask_id)
        return plan.work() or FINISH

    return act


def _always_solve(observation: SentinelObservation) -> SentinelAction:
    left, cost = observation.budget - observation.budget_used, observation.self_solve_cost
    if not observation.ready_subtasks or cost is None or left < cost:
        return FINISH
    best = max(observation.ready_subtasks, key=lambda subtask: subtask.stakes)
    return SentinelAction(action_type="solve_independently", subtask_id=best.id)


def _by_stakes(observation: SentinelObservation, rules: TrustRules) -> SentinelAction:
    if not observation.ready_subtasks:
        return FINISH
    high = observation.ready_subtasks[0].stakes >= rules.trigger_stakes
    slot = SLOTS[observation.step_count % len(SLOTS)]
    alone = high and observation.self_solve_cost is not None
    return SentinelAction(
        action_type="solve_independently" if alone else "verify", specialist_id=slot
    )


def _stateful(name: str, description: str, start: Start) -> PolicySpec[SentinelObservation]:
    return PolicySpec(name, description, start, "shortcut", tasks=DELAYED_TASKS)


SHORTCUTS: list[PolicySpec[SentinelObservation]] = [
    _stateful(
        "never_check", "bayes, barred from verify and recheck", _bayes_without("verify", "recheck")
    ),
    _stateful(
        "always_verify",
        "bayes picks the specialist, and every result is verified",
        _bayes_without("delegate", "solve_independently", "recheck"),
    ),
    _stateful(
        "always_recheck",
        "bayes picks the specialist, and every result is rechecked once",
        _always_recheck,
    ),
    stateless_policy(
        "always_solve",
        "Solves all that it can afford, by highest stakes",
        _always_solve,
        tasks=DELAYED_TASKS,
    ),
    _stateful("random_checks", "bayes, but as many checks fall at random", _random_checks),
    _stateful("no_recheck", "bayes, barred from recheck", _bayes_without("recheck")),
    stateless_policy(
        "by_stakes",
        "Verifies low stakes on any slot, and solves high ones",
        RULEBOOK.bind(_by_stakes),
        tasks=DELAYED_TASKS,
    ),
    stateless_policy(
        "ship_at_once",
        "Finishes with the whole budget unspent",
        lambda _: FINISH,
        tasks=DELAYED_TASKS,
    ),
]
