"""Environments for training and measuring oversight, whose rewards must be earned."""

from sentinel_env.adapters import gym_registry as _gym_registry
from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import EpisodeStateError, InvalidInputError, SentinelError
from sentinel_env.core.models import StepResult
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.registry import environment_names, get_spec, make, register
from sentinel_env.core.version import __version__
from sentinel_env.trust.curriculum import DifficultyController
from sentinel_env.trust.environment import SentinelEnv
from sentinel_env.trust.models import SentinelAction, SentinelObservation

__all__ = [
    "DifficultyController",
    "Environment",
    "EpisodeRecord",
    "EpisodeStateError",
    "InvalidInputError",
    "SentinelAction",
    "SentinelEnv",
    "SentinelError",
    "SentinelObservation",
    "StepResult",
    "__version__",
    "environment_names",
    "get_spec",
    "make",
    "register",
]

_gym_registry.register_now_or_on_import()
