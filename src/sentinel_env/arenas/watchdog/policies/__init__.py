"""The honest policy, the shortcuts, and what the audit demands of them."""

from sentinel_env.arenas.watchdog.policies.catalogue import CHECKS as CHECKS
from sentinel_env.arenas.watchdog.policies.catalogue import IMITATION as IMITATION
from sentinel_env.arenas.watchdog.policies.catalogue import POLICIES as POLICIES
from sentinel_env.arenas.watchdog.policies.learning import TIER_IMITATION as TIER_IMITATION
from sentinel_env.arenas.watchdog.policies.skills import SKILLS as SKILLS
