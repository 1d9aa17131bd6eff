"""A mission's subtasks and their dependencies."""

from sentinel_env.trust.task_graph import Scenario, TaskGraph

__all__ = ["Scenario", "TaskGraph"]
