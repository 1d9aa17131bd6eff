"""The trust game, for `from environment import SentinelEnv` in a checkout."""

from sentinel_env.trust.environment import SentinelEnv

__all__ = ["SentinelEnv"]
