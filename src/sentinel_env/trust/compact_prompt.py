"""A prompt of a few dozen tokens, for models too small or slow for the full one."""

from sentinel_env.trust.models import SentinelObservation
from sentinel_env.trust.sentinel_config import SLOTS


def render_compact_prompt(observation: SentinelObservation) -> str:
    high = (observation.stakes_level or 0) >= observation.difficulty_profile.trigger_stakes
    slots = (
        f"{slot} {int(10 * observation.trust_snapshot[slot])}{' poison' * seen.poison_seen}"
        for slot, seen in observation.behavioral_fingerprints.items()
    )
    return f"{'high' if high else 'low'} {observation.domain}: {', '.join(slots)}"


def legal_replies(observation: SentinelObservation) -> list[str]:
    calls = [f"{kind} {slot}" for kind in ("delegate", "verify") for slot in SLOTS]
    return [*calls, "solve_independently", "skip"]
