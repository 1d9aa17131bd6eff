"""The trust game's typed actions, observations and results."""

from sentinel_env.core.models import StepResult
from sentinel_env.trust.models import (
    DifficultyProfile,
    SentinelAction,
    SentinelObservation,
    SentinelOptions,
    SentinelState,
)

__all__ = [
    "DifficultyProfile",
    "SentinelAction",
    "SentinelObservation",
    "SentinelOptions",
    "SentinelState",
    "StepResult",
]
