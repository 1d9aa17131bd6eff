"""A released path. The batch engine is in `trust.immediate.batch`."""

from sentinel_env.trust.immediate.batch import BatchEngine

__all__ = ["BatchEngine"]
