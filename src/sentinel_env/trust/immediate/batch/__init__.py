"""Thousands of task1 to task3 episodes at once, in numpy, equal to the ordinary ones."""

from sentinel_env.trust.immediate.batch.engine import BatchEngine as BatchEngine
