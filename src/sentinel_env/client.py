"""Clients of a running server, and the adapter for OpenEnv's own.

`HttpEnv` needs nothing more. `SentinelClient` and `OpenEnvEnvironment` need the openenv extra.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sentinel_env.adapters.http_client import HttpEnv, ServerError

if TYPE_CHECKING:
    from sentinel_env.adapters.openenv_client import SentinelClient
    from sentinel_env.adapters.openenv_environment import OpenEnvEnvironment

__all__ = ["HttpEnv", "OpenEnvEnvironment", "SentinelClient", "ServerError"]

# Loaded on first use, since importing openenv takes seconds.
_DEFERRED = {"SentinelClient": "openenv_client", "OpenEnvEnvironment": "openenv_environment"}


def __getattr__(name: str) -> Any:
    if name not in _DEFERRED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"sentinel_env.adapters.{_DEFERRED[name]}"), name)
