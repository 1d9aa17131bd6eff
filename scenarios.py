"""The named scenarios."""

from sentinel_env.trust.scenarios import named_scenario, scenario_ids

__all__ = ["named_scenario", "scenario_ids"]
