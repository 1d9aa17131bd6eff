"""Thousands of task1 to task3 episodes at once, in numpy, equal to the ordinary ones."""

from sentinel_env.trust.batch.engine import BatchEngine

__all__ = ["BatchEngine"]
