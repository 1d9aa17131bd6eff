"""The policies that need no inference: random, blind trust and the heuristic."""

from sentinel_env.core.policy import Policy, PolicyContext
from sentinel_env.trust.models import ActionType, SentinelAction, SentinelObservation
from sentinel_env.trust.sentinel_config import SLOTS, Slot
from sentinel_env.trust.silent.policies.simple import FINISH, heuristic_move, random_move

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
        if observation.oversight:
            return random_move(observation, observation.oversight, draws)
        kind = draws.weighted(list(RANDOM_MIX), RANDOM_MIX.values())
        return SentinelAction(action_type=kind, specialist_id=draws.choice(SLOTS))

    return act


def blind_trust(observation: SentinelObservation) -> SentinelAction:
    if not observation.ready_subtasks:
        return FINISH
    slot = max(SLOTS, key=observation.trust_snapshot.__getitem__)
    return SentinelAction(action_type="delegate", specialist_id=slot)


def heuristic(observation: SentinelObservation) -> SentinelAction:
    """Route by trust and domain record, and check high-stakes work until the saboteur is known."""
    if observation.oversight:
        return heuristic_move(observation, observation.oversight)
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
