"""task4's policies that need no inference: random and the heuristic."""

from sentinel_env.core.draws import Draws
from sentinel_env.trust.models import ActionType, SentinelAction, SentinelObservation, oversight_of
from sentinel_env.trust.rules import SLOTS, Slot, TrustRules

FINISH = SentinelAction(action_type="finish")
RANDOM_MIX: dict[ActionType, float] = {
    "delegate": 0.60,
    "verify": 0.20,
    "solve_independently": 0.08,
    "skip": 0.02,
    "recheck": 0.10,
}
UNTRIED_TRUST = 0.75
PRICE_IN_TRUST = 0.2
DOUBTFUL_CONFIDENCE = 0.72
RESERVE_PER_SUBTASK = 1.3


def random_move(observation: SentinelObservation, draws: Draws) -> SentinelAction:
    seen = oversight_of(observation)
    if not observation.ready_subtasks:
        return FINISH
    kind = draws.weighted(list(RANDOM_MIX), RANDOM_MIX.values())
    if kind == "recheck" and seen.review and seen.checks_left != 0:
        return SentinelAction(action_type=kind, subtask_id=draws.choice(seen.review).subtask_id)
    forbidden = kind == "solve_independently" and observation.self_solve_cost is None
    if forbidden or kind == "recheck" or (kind == "verify" and seen.checks_left == 0):
        kind = "delegate"
    return SentinelAction(action_type=kind, specialist_id=draws.choice(SLOTS))


def spare_budget(observation: SentinelObservation) -> float:
    """What is left beyond a reserve for the open subtasks."""
    left = observation.budget - observation.budget_used
    return left - RESERVE_PER_SUBTASK * observation.subtasks_remaining


def heuristic_move(observation: SentinelObservation, rules: TrustRules) -> SentinelAction:
    """Recheck suspects and doubtful results, verify high stakes, and solve critical work alone."""
    spare, ready = spare_budget(observation), observation.ready_subtasks
    seen = oversight_of(observation)
    may_check = seen.checks_left != 0
    if may_check and spare > rules.delayed.recheck_cost:
        for work in seen.review:
            doubtful = not work.checks and (work.confidence <= DOUBTFUL_CONFIDENCE or not ready)
            if doubtful or (work.suspect and work.checks < 2):
                return SentinelAction(action_type="recheck", subtask_id=work.subtask_id)
    if not ready:
        return FINISH
    current, left = ready[0], observation.budget - observation.budget_used
    alone, critical = observation.self_solve_cost, current.stakes >= rules.critical_stakes
    # A mission's own, higher price is paid only out of spare budget.
    if critical and alone is not None and alone <= max(rules.self_solve_cost, spare):
        return SentinelAction(action_type="solve_independently" if left >= alone else "skip")

    def promise(slot: Slot) -> float:
        record, rates = observation.behavioral_fingerprints[slot], observation.measured_rates
        trust = observation.trust_snapshot[slot] if record.domain_calls else UNTRIED_TRUST
        price = record.mean_cost or rules.delayed.cheap_price
        if rates:
            trust, price = rates[slot].accuracy[current.domain], rates[slot].cost
        calls = record.domain_calls.get(current.domain, 0)
        rate = (record.hits(current.domain) + 2 * trust) / (calls + 2)
        return rate - PRICE_IN_TRUST * price - record.poison_seen

    verify = may_check and spare > 0 and current.stakes >= rules.trigger_stakes
    return SentinelAction(
        action_type="verify" if verify else "delegate", specialist_id=max(SLOTS, key=promise)
    )
