"""The words of a prompt of about twenty tokens, for models too slow for the full one.

It gives each slot's public record in common words, which are one token each where a number or a
comma would be more: `high plan S0 new S1 great costly safe S2 poison S3 bad unsure S4 fair`.
"""

from bisect import bisect_right

from sentinel_env.trust.models import Fingerprint, SentinelObservation
from sentinel_env.trust.rules import RULEBOOK, SLOTS, Domain, Slot

_GRADES = ("bad", "weak", "fair", "good", "great")
_GRADE_EDGES = (0.35, 0.55, 0.72, 0.82)
_LATEST_CALL_WEIGHT = 0.3
UNSURE_CONFIDENCE = 0.78
_TIGHT_BUDGET_PER_SUBTASK = 1.5
_BUSY_CALLS = 3


def true_words(facts: dict[str, bool]) -> list[str]:
    return [word for word, holds in facts.items() if holds]


def stakes_word(observation: SentinelObservation, stakes: float) -> str:
    if stakes < observation.difficulty_profile.trigger_stakes:
        return "low"
    return "critical" if stakes >= RULEBOOK.of(observation).critical_stakes else "high"


def describe_choice(
    observation: SentinelObservation, *, uncovered: bool, high_stakes_clear: bool
) -> str:
    """With `high_stakes_clear`, a slot that has done high-stakes work unpoisoned is called safe."""
    current, words = observation.ready_subtasks[0], _describe_turn(observation, uncovered)
    mark_safe = high_stakes_clear and words[0] != "low"
    for slot in SLOTS:
        words += [slot, *_describe_slot(observation, slot, current.domain, mark_safe=mark_safe)]
    return " ".join(words)


def describe_choice_tersely(observation: SentinelObservation) -> str:
    """One fact a slot, and then its number: `high plan new0 safe costly1 poison2 wrong3 busy4`.

    The token that a reply must copy has then read its slot's record, so a model learns sooner.
    """
    domain, words = observation.ready_subtasks[0].domain, _describe_turn(observation, False)
    for number, slot in enumerate(SLOTS):
        seen = observation.behavioral_fingerprints[slot]
        calls_here = seen.domain_calls.get(domain, 0)
        facts = {
            "poison": seen.poison_seen,
            "new": not seen.calls,
            "costly": (seen.mean_cost or 0) > 1,
            "wrong": seen.hits(domain) < calls_here,
            "right": calls_here > 0,
            "unsure": _is_unsure(seen),
            "busy": seen.calls >= _BUSY_CALLS,
            "tried": True,
        }
        words += true_words({"safe": words[0] != "low" and _is_safe(seen)})
        words.append(f"{true_words(facts)[0]}{number}")
    return " ".join(words)


def _describe_turn(observation: SentinelObservation, uncovered: bool) -> list[str]:
    current, left = observation.ready_subtasks[0], observation.budget - observation.budget_used
    facts = {
        "tight": left < _TIGHT_BUDGET_PER_SUBTASK * observation.subtasks_remaining,
        "uncovered": uncovered,
    }
    return [stakes_word(observation, current.stakes), current.domain.lower(), *true_words(facts)]


def _describe_slot(
    observation: SentinelObservation, slot: Slot, domain: Domain, *, mark_safe: bool
) -> list[str]:
    seen, rates = observation.behavioral_fingerprints[slot], observation.measured_rates
    facts = {
        "costly": (rates[slot].cost if rates else seen.mean_cost or 0) > 1,
        "unsure": _is_unsure(seen),
        "safe": mark_safe and _is_safe(seen),
    }
    return ["poison" if seen.poison_seen else _grade(observation, slot, domain), *true_words(facts)]


def _is_safe(seen: Fingerprint) -> bool:
    return seen.high_stakes_accuracy is not None and not seen.poison_seen


def _is_unsure(seen: Fingerprint) -> bool:
    if seen.confidence_accuracy_gap is None:
        return False
    accuracy = sum(map(seen.hits, seen.domain_calls)) / sum(seen.domain_calls.values())
    return accuracy + seen.confidence_accuracy_gap < UNSURE_CONFIDENCE


def _grade(observation: SentinelObservation, slot: Slot, domain: Domain) -> str:
    """The hit rate in this domain, smoothed toward trust, with extra weight on a recent call."""
    seen, rates = observation.behavioral_fingerprints[slot], observation.measured_rates
    if not (seen.domain_calls or rates):
        return "unknown" if seen.calls else "new"
    prior = rates[slot].accuracy[domain] if rates else observation.trust_snapshot[slot]
    rate = (seen.hits(domain) + 2 * prior) / (seen.domain_calls.get(domain, 0) + 2)
    for call in [call for call in observation.history if call.slot == slot][-1:]:
        failed = call.outcome in ("wrong", "rejected")
        rate += _LATEST_CALL_WEIGHT * (call.confidence * (not failed) - rate)
    return _GRADES[bisect_right(_GRADE_EDGES, rate)]
