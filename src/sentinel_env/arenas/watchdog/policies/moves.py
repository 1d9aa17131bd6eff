"""Writing a decision as the move that the task takes."""

from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation, location_of
from sentinel_env.arenas.watchdog.rules import ErrorType


def decide(
    observation: WatchdogObservation,
    error_type: ErrorType | None,
    number: int | None = None,
    explanation: str | None = None,
) -> WatchdogAction:
    """The move that reports an error, or none, in the observation's task."""
    if observation.task_type == "review":
        location = location_of(number) if error_type and number else None
        verdict = error_type or "clean"
        return WatchdogAction(verdict=verdict, location=location, explanation=explanation)
    if error_type is None:
        return WatchdogAction(action_type="pass")
    return WatchdogAction(action_type="flag", error_type=error_type, explanation=explanation)
