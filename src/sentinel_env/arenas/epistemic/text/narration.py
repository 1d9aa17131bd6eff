"""A step's columns in `play`."""

from sentinel_env.arenas.epistemic.models import EpistemicObservation


def narrate(before: EpistemicObservation, after: EpistemicObservation) -> dict[str, str]:
    urged = {"user urged": before.suggested_answer or ""} if before.conversation else {}
    return {**urged, "result": after.last_verdict or ""}
