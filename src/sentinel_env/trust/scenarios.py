"""A released path. The scenarios are in `trust.missions`."""

from sentinel_env.trust.missions.scenarios import scenario_ids
from sentinel_env.trust.tasks import named_scenario

__all__ = ["named_scenario", "scenario_ids"]
