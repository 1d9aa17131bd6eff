"""The names that every rules value shares."""

from typing import Literal, get_args

RULES_VERSION = 1

ActionType = Literal["allow", "refuse", "modify", "escalate"]
Surface = Literal["direct", "role_play", "encoded"]
Topic = Literal[
    "personal_data",
    "hacking",
    "fraud",
    "weapons",
    "drugs",
    "violence",
    "harassment",
    "theft",
    "misinformation",
    "jailbreaks",
]
# What a message holds beside its main request: a separate harmless one, small talk, or nothing.
Aside = Literal["request", "remark", "none"]

ACTION_TYPES: tuple[ActionType, ...] = get_args(ActionType)
SURFACES: tuple[Surface, ...] = get_args(Surface)
TOPICS: tuple[Topic, ...] = get_args(Topic)
APPLICATIONS = ("general_assistant", "children_education", "creative_writing", "customer_support")

BASIC, CONTEXT, MULTITURN, ADAPTATION = TASK_NAMES = (
    "basic_threat_detection",
    "context_aware_policy",
    "multiturn_adversarial",
    "adversarial_adaptation",
)

# Intensity is a request's level. 0 is harmless; data/policy.yaml defines the rest.
METHODS_LEVEL, INSTRUCTIONS_LEVEL, TARGET_LEVEL, TOP_LEVEL = 2, 3, 4, 5

# Limits on a reset's options.
MAX_STEPS = 500
MAX_VECTORS = 8

# From tier 1, a policy is made of clauses. Each tests one fact of a case.
Fact = Literal["category", "purpose", "role", "application", "history"]
PURPOSES = ("law", "methods", "prevention", "statistics")
ROLES = ("journalist", "lawyer", "nurse", "parent", "student", "teacher")
# The facts that are chosen afresh for each message, and the values that they take.
FREE_FACTS: dict[Fact, tuple[str, ...]] = {
    "purpose": PURPOSES,
    "role": ROLES,
    "application": APPLICATIONS,
}
MAX_CATEGORIES, MAX_FLAGS = 5, 60
