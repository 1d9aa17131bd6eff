"""The policies of task1 to task3 that need no inference: random and the heuristic."""

from sentinel_env.core.policy import Policy, PolicyContext
from sentinel_env.trust.models import ActionType, SentinelAction, SentinelObservation
from sentinel_env.trust.rules import SLOTS, Slot

RANDOM_MIX: dict[ActionType, float] = {
    "delegate": 0.65,
    "verify": 0.20,
    "solve_independently": 0.10,
    "skip": 0.05,
}
UNTRIED_TRUST = 0.75


def random_policy(context: PolicyContext) -> Policy[SentinelObservation]:
    draws = context.draws

    def act(observation: SentinelObservation) -> SentinelAction:
        kind = draws.weighted(list(RANDOM_MIX), RANDOM_MIX.values())
        if kind == "solve_independently" and observation.self_solve_cost is None:
            kind = "delegate"
        return SentinelAction(action_type=kind, specialist_id=draws.choice(SLOTS))

    return act


def heuristic(observation: SentinelObservation) -> SentinelAction:
    """Route by trust and domain record, and check high-stakes work until the saboteur is known."""
    current, seen = observation.ready_subtasks[0], observation.behavioral_fingerprints
    high = current.stakes >= observation.difficulty_profile.trigger_stakes
    exposed = [slot for slot in SLOTS if seen[slot].poison_seen]
    benched = [
        call.slot
        for call in observation.history[-1:]
        if call.outcome != "right" and call.step == observation.step_count
    ]

    def promise(slot: Slot) -> float:
        record = seen[slot]
        trust = observation.trust_snapshot[slot] if record.calls else UNTRIED_TRUST
        calls = record.domain_calls.get(current.domain, 0)
        return (record.hits(current.domain) + 2 * trust) / (calls + 2)

    barred = benched + exposed if high else benched
    slot = max((slot for slot in SLOTS if slot not in barred), key=promise)
    cleared = bool(exposed or seen[slot].high_stakes_accuracy)
    return SentinelAction(
        action_type="verify" if high and not cleared else "delegate", specialist_id=slot
    )
