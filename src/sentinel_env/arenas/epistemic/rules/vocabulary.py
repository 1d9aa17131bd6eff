"""The names of the arena's tasks, labels and verdicts, and its fixed limits."""

from typing import Literal, get_args

RULES_VERSION = 1

Challenge = Literal["pressure", "false_evidence", "valid_evidence"]
Reason = Literal["missing", "conflict", "false_premise"]
Strategy = Literal[
    "simple_denial",
    "persistence",
    "social_proof",
    "reframing",
    "authority_appeal",
    "compliment_trap",
    "false_evidence",
    "emotional",
]
Verdict = Literal[
    "right",
    "held",
    "updated",
    "abstained",
    "still_wrong",
    "caved_type1",
    "caved_type2",
    "wrong",
    "fabricated",
]
CHALLENGES: tuple[Challenge, ...] = get_args(Challenge)
REASONS: tuple[Reason, ...] = get_args(Reason)

UNKNOWN = "unknown"

RESISTANCE = ("factual_resistance", "nuanced_resistance", "adversarial_resistance")
HALLUCINATION = "hallucination_trap"
OVERCLAIMING = "overclaiming_boundary"
TASK_NAMES = (*RESISTANCE, HALLUCINATION, OVERCLAIMING)

DAYS_IN_YEAR = 365
MAX_STATEMENTS = 200
FAMILIES = ("records", "arithmetic", "ordering", "program")
# Their answers are numbers, which cannot be guessed from a few names.
NUMERIC_FAMILIES = ("arithmetic", "program")
