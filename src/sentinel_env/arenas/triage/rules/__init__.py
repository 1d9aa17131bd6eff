"""The rules of triage: the `rulebook`, its `tables` and `tiers`, and the fixed `vocabulary`."""

from sentinel_env.arenas.triage.rules.rulebook import RULEBOOK as RULEBOOK
from sentinel_env.arenas.triage.rules.rulebook import RULES_VERSION as RULES_VERSION
from sentinel_env.arenas.triage.rules.rulebook import TriageRules as TriageRules
from sentinel_env.arenas.triage.rules.tiers import add_tiers

add_tiers()
