"""Clients of a running server. This file needs the openenv extra."""

from sentinel_env.client import HttpEnv, SentinelClient

__all__ = ["HttpEnv", "SentinelClient"]
