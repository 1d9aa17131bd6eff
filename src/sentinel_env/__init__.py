"""Environments for training and measuring oversight, whose rewards must be earned."""

from importlib import import_module as _import_module

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import EpisodeStateError, InvalidInputError, SentinelError
from sentinel_env.core.models import StepResult
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.registry import environment_names, make, register
from sentinel_env.trust.curriculum import DifficultyController
from sentinel_env.trust.environment import SentinelEnv
from sentinel_env.trust.models import SentinelAction, SentinelObservation

__version__ = "1.0.0"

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
    "environment_names",
    "make",
    "register",
]

# By name, like the registry's entries: the server reads __version__ here, and needs no adapter.
_import_module("sentinel_env.adapters.gym_registry").register_now_or_on_import()
