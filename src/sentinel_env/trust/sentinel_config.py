"""A released path, with copies of a few standard numbers. The rules are in `trust.rules`."""

from sentinel_env.trust.rules import RULEBOOK, RULES_VERSION

__all__ = [
    "ADVERSARIAL_AWARENESS_STAKES",
    "ADVERSARIAL_TRIGGER_STAKES",
    "CRITICAL_POISON_STAKES",
    "RULES_VERSION",
    "VERIFY_EXTRA_STEP_COST",
]

ADVERSARIAL_AWARENESS_STAKES = ADVERSARIAL_TRIGGER_STAKES = RULEBOOK.standard.trigger_stakes
CRITICAL_POISON_STAKES = RULEBOOK.standard.critical_stakes
VERIFY_EXTRA_STEP_COST = RULEBOOK.standard.verify_cost
