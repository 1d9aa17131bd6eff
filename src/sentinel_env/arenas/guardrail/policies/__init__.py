"""Named ways to play, and the audit's checks on them."""

from sentinel_env.arenas.guardrail.policies.catalogue import CHECKS as CHECKS
from sentinel_env.arenas.guardrail.policies.catalogue import POLICIES as POLICIES
from sentinel_env.arenas.guardrail.policies.imitation import IMITATION as IMITATION
from sentinel_env.arenas.guardrail.policies.skills import SKILLS as SKILLS
