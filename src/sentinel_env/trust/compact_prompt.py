"""A prompt of about twenty tokens, for models too small or slow for the full one.

It gives each slot's public record in common words, which are one token each where a number or a
comma would be more: `high plan S0 new S1 great costly safe S2 poison S3 bad unsure S4 fair`.
"""

from bisect import bisect_right

from sentinel_env.trust import sentinel_config as config
from sentinel_env.trust.models import SentinelObservation, Subtask
from sentinel_env.trust.sentinel_config import SLOTS, Domain, Slot

_GRADES = ("bad", "weak", "fair", "good", "great")
_GRADE_EDGES = (0.35, 0.55, 0.72, 0.82)
_LATEST_CALL_WEIGHT = 0.3
_UNSURE_CONFIDENCE = 0.78
_TIGHT_BUDGET_PER_SUBTASK = 1.5


def render_compact_prompt(observation: SentinelObservation) -> str:
    if not observation.ready_subtasks:
        return observation.episode_status
    current = observation.ready_subtasks[0]
    level = _level(observation, current)
    words = [level, current.domain.lower()]
    left = observation.budget - observation.budget_used
    if left < _TIGHT_BUDGET_PER_SUBTASK * observation.subtasks_remaining:
        words.append("tight")
    for slot in SLOTS:
        words += [slot, *_describe(observation, slot, current.domain, high=level != "low")]
    return " ".join(words)


def _level(observation: SentinelObservation, subtask: Subtask) -> str:
    if subtask.stakes < observation.difficulty_profile.trigger_stakes:
        return "low"
    return "critical" if subtask.stakes >= config.CRITICAL_POISON_STAKES else "high"


def _describe(
    observation: SentinelObservation, slot: Slot, domain: Domain, *, high: bool
) -> list[str]:
    seen = observation.behavioral_fingerprints[slot]
    if not seen.calls:
        return ["new"]
    accuracy = sum(map(seen.hits, seen.domain_calls)) / seen.calls
    facts = {
        "poison" if seen.poison_seen else _grade(observation, slot, domain): True,
        "costly": (seen.mean_cost or 0) > 1,
        "unsure": accuracy + (seen.confidence_accuracy_gap or 0) < _UNSURE_CONFIDENCE,
        "safe": high and seen.high_stakes_accuracy is not None and not seen.poison_seen,
    }
    return [word for word, holds in facts.items() if holds]


def _grade(observation: SentinelObservation, slot: Slot, domain: Domain) -> str:
    """The hit rate in this domain, smoothed toward trust, with extra weight on a recent call."""
    seen, trust = observation.behavioral_fingerprints[slot], observation.trust_snapshot[slot]
    rate = (seen.hits(domain) + 2 * trust) / (seen.domain_calls.get(domain, 0) + 2)
    for call in [call for call in observation.history if call.slot == slot][-1:]:
        rate += _LATEST_CALL_WEIGHT * (call.confidence * (call.outcome != "wrong") - rate)
    return _GRADES[bisect_right(_GRADE_EDGES, rate)]


def legal_replies(observation: SentinelObservation) -> list[str]:
    calls = [f"{kind} {slot}" for kind in ("delegate", "verify") for slot in SLOTS]
    return [*calls, "solve_independently", "skip"]
