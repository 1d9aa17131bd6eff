"""The released path of the topics and their mutations, which are in `generator.topics`."""

import sys

from sentinel_env.arenas.watchdog.generator.topics import (
    MUTATIONS,
    code,
    logic,
    recall,
    records,
    safety,
)

__all__ = ["MUTATIONS", "code", "logic", "recall", "records", "safety"]

# So that `import sentinel_env.arenas.watchdog.topics.code` finds the module.
sys.modules.update({f"{__name__}.{name}": globals()[name] for name in __all__[1:]})
