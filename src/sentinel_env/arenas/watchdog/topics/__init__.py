"""What an exchange can be about. Each module has a checker and registers its mutations."""

from sentinel_env.arenas.watchdog.mutations import REGISTRY
from sentinel_env.arenas.watchdog.topics import code, logic, recall, records, safety

# By name, so that seeded choices do not depend on the order of imports.
MUTATIONS = dict(sorted(REGISTRY.items()))

__all__ = ["MUTATIONS", "code", "logic", "recall", "records", "safety"]
