"""The honest policy, the shortcuts that must lose, and the audit's checks."""

from sentinel_env.arenas.epistemic.policies.catalogue import CHECKS as CHECKS
from sentinel_env.arenas.epistemic.policies.catalogue import POLICIES as POLICIES
from sentinel_env.arenas.epistemic.policies.imitation import IMITATION as IMITATION
from sentinel_env.arenas.epistemic.policies.skills import SKILLS as SKILLS
