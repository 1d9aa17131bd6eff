"""Environments for training and measuring oversight, whose rewards must be earned."""

from typing import TYPE_CHECKING

from sentinel_env.adapters.gym_registry import register_gym_ids
from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import EpisodeStateError, InvalidInputError, SentinelError
from sentinel_env.core.exports import lazy_exports
from sentinel_env.core.models import StepResult
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.registry import environment_names, get_spec, make, register
from sentinel_env.core.values import MoveValues, move_rewards, value_moves
from sentinel_env.core.version import __version__

if TYPE_CHECKING:
    from sentinel_env.core.findings import EpisodeReview
    from sentinel_env.core.reviews import costliest_habits, review
    from sentinel_env.trust.curriculum import DifficultyController
    from sentinel_env.trust.environment import SentinelEnv
    from sentinel_env.trust.models import SentinelAction, SentinelObservation

__all__ = [
    "DifficultyController",
    "Environment",
    "EpisodeRecord",
    "EpisodeReview",
    "EpisodeStateError",
    "InvalidInputError",
    "MoveValues",
    "SentinelAction",
    "SentinelEnv",
    "SentinelError",
    "SentinelObservation",
    "StepResult",
    "__version__",
    "costliest_habits",
    "environment_names",
    "get_spec",
    "make",
    "move_rewards",
    "register",
    "review",
    "value_moves",
]

# These load on first use, so that a program pays only for what it uses.
__getattr__ = lazy_exports(
    __name__,
    {
        "DifficultyController": "sentinel_env.trust.curriculum",
        "EpisodeReview": "sentinel_env.core.findings",
        "SentinelAction": "sentinel_env.trust.models",
        "SentinelEnv": "sentinel_env.trust.environment",
        "SentinelObservation": "sentinel_env.trust.models",
        "costliest_habits": "sentinel_env.core.reviews",
        "review": "sentinel_env.core.reviews",
    },
)

register_gym_ids()
