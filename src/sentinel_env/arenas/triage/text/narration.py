"""What `play` prints of a step."""

from textwrap import shorten

from sentinel_env.arenas.triage.models import TriageObservation


def narrate(_: TriageObservation, after: TriageObservation) -> dict[str, str]:
    """A step in `play`: how it was judged, and the last line of its output."""
    kind = next(iter(after.reward_breakdown))
    if kind == "service":
        kind = "resolved" if after.reward_breakdown["recovery"] == 1 else "unresolved"
    return {"result": kind, "last line": shorten(after.tool_output.rpartition("\n")[2], 70)}
