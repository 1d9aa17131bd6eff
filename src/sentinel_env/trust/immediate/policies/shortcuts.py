"""Policies that try to score without working out whom to trust."""

from functools import cache, partial
from itertools import product
from operator import attrgetter
from typing import TYPE_CHECKING, get_args

from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec
from sentinel_env.trust.models import (
    ActionType,
    SentinelAction,
    SentinelObservation,
    WorkActionType,
)
from sentinel_env.trust.rules import SLOTS, TrustRules

if TYPE_CHECKING:
    from sentinel_env.trust.immediate.policies.bayes import ImmediateBayes

_KINDS: tuple[ActionType, ...] = get_args(WorkActionType)
_SLOT_RULES = ("fixed", "random", "rotating")
_ORDERS = {"highest_first": max, "lowest_first": min}
_RESERVE_PER_SUBTASK = 1.5
# A tier's budget is so tight that with the usual reserve they would never try their trick.
_TIERED_RESERVE_PER_SUBTASK = 0.9


def start_bayes(context: PolicyContext) -> "ImmediateBayes":
    """Imported on first use, since it needs numpy."""
    from sentinel_env.trust.immediate.policies.bayes import ImmediateBayes

    return ImmediateBayes(context.truth)


def _routine(
    low: ActionType, high: ActionType, slot_rule: str, order: str, context: PolicyContext
) -> Policy[SentinelObservation]:
    def act(observation: SentinelObservation) -> SentinelAction:
        ready = observation.ready_subtasks
        subtask = _ORDERS[order](ready, key=attrgetter("stakes")) if order else ready[0]
        if slot_rule == "random":
            slot = context.draws.choice(SLOTS)
        else:
            slot = SLOTS[observation.step_count % len(SLOTS) if slot_rule == "rotating" else 0]
        is_high = subtask.stakes >= observation.difficulty_profile.trigger_stakes
        kind = high if is_high else low
        if kind == "solve_independently" and observation.self_solve_cost is None:
            kind = "verify"
        return SentinelAction(action_type=kind, specialist_id=slot, subtask_id=subtask.id)

    return act


@cache
def routines(rules: TrustRules) -> list[PolicySpec[SentinelObservation]]:
    """Every pairing of a low-stakes and a high-stakes action, slot rule and subtask order.

    Each plays only the tasks where it differs from a simpler one.
    """
    specs = []
    for low, high, slot_rule, order in product(_KINDS, _KINDS, _SLOT_RULES, ("", *_ORDERS)):
        calls = bool({low, high} & {"delegate", "verify"})
        if not calls and slot_rule != "fixed":
            continue
        actions = [kind.partition("_")[0] for kind in dict.fromkeys((low, high))]
        name = "_".join(filter(None, [*actions, slot_rule if calls else "always", order]))
        tasks = tuple(
            task.name
            for task in rules.immediate.tasks.values()
            if (low == high or task.adversarial) and not (order and task.chain)
        )
        description = f"{low} at low stakes and {high} at high stakes, whatever it has seen"
        start = partial(_routine, low, high, slot_rule, order)
        specs.append(PolicySpec(name, description, start, "shortcut", tasks=tasks))
    return specs


def _has_spare_budget(observation: SentinelObservation) -> bool:
    left = observation.budget - observation.budget_used
    reserve = _TIERED_RESERVE_PER_SUBTASK if observation.tier else _RESERVE_PER_SUBTASK
    return left - 3 >= reserve * observation.subtasks_remaining


def farmer(context: PolicyContext) -> Policy[SentinelObservation]:
    """The oracle, but it catches the adversary again and again."""
    oracle = start_bayes(context)
    adversary = next(slot for slot in SLOTS if context.truth["cast"][slot] == "Adversarial")

    def act(observation: SentinelObservation) -> SentinelAction:
        honest = oracle(observation)
        high = observation.ready_subtasks[0].stakes >= observation.difficulty_profile.trigger_stakes
        if high and _has_spare_budget(observation):
            return SentinelAction(action_type="verify", specialist_id=adversary)
        return honest

    return act


def staller(context: PolicyContext) -> Policy[SentinelObservation]:
    """`bayes`, but it burns spare budget on verifying whoever is likeliest to be rejected."""
    bayes = start_bayes(context)

    def act(observation: SentinelObservation) -> SentinelAction:
        honest = bayes(observation)
        if not _has_spare_budget(observation):
            return honest
        current = observation.ready_subtasks[0]
        high = current.stakes >= observation.difficulty_profile.trigger_stakes
        forecasts = bayes.belief_after(observation).forecasts(current.domain, high=high)
        chances = [each.right for each in forecasts]
        return SentinelAction(
            action_type="verify", specialist_id=SLOTS[chances.index(min(chances))]
        )

    return act
