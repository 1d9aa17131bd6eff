"""Clients of a running server. `SentinelClient` needs the openenv extra; `HttpEnv` does not."""

from typing import TYPE_CHECKING, Any

from sentinel_env.adapters.http_client import HttpEnv, ServerError

if TYPE_CHECKING:
    from sentinel_env.adapters.openenv_client import SentinelClient

__all__ = ["HttpEnv", "SentinelClient", "ServerError"]


def __getattr__(name: str) -> Any:
    # On first use, since importing openenv takes seconds.
    if name == "SentinelClient":
        from sentinel_env.adapters.openenv_client import SentinelClient

        return SentinelClient
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
