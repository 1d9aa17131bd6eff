"""Clients of a running server, and the adapter for OpenEnv's own.

`HttpEnv` needs nothing more. `SentinelClient` and `OpenEnvEnvironment` need the openenv extra.
"""

from typing import TYPE_CHECKING

from sentinel_env.adapters.http_client import HttpEnv, ServerError
from sentinel_env.core.exports import lazy_exports

if TYPE_CHECKING:
    from sentinel_env.adapters.openenv_client import SentinelClient
    from sentinel_env.adapters.openenv_environment import OpenEnvEnvironment

__all__ = ["HttpEnv", "OpenEnvEnvironment", "SentinelClient", "ServerError"]

# Loaded on first use, since importing openenv takes seconds.
__getattr__ = lazy_exports(
    __name__,
    {
        "OpenEnvEnvironment": "sentinel_env.adapters.openenv_environment",
        "SentinelClient": "sentinel_env.adapters.openenv_client",
    },
)
