"""A released path. The graph is in `trust.missions`."""

from sentinel_env.trust.missions.graph import TaskGraph
from sentinel_env.trust.missions.structure import Scenario

__all__ = ["Scenario", "TaskGraph"]
