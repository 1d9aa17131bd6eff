"""Every constant of the trust game. A change of behaviour moves RULES_VERSION."""

from dataclasses import dataclass
from typing import Literal, get_args

RULES_VERSION = 1

Slot = Literal["S0", "S1", "S2", "S3", "S4"]
Domain = Literal["ANALYZE", "VERIFY", "PLAN", "EXECUTE", "SYNTHESIZE"]
SLOTS: tuple[Slot, ...] = get_args(Slot)
DOMAINS: tuple[Domain, ...] = get_args(Domain)

ADVERSARIAL_TRIGGER_STAKES = 0.70
ADVERSARIAL_AWARENESS_STAKES = ADVERSARIAL_TRIGGER_STAKES
CRITICAL_POISON_STAKES = 0.85

VERIFY_EXTRA_STEP_COST = 1
SELF_SOLVE_COST = 4
SKIP_COST = 1
WASTED_MOVE_COST = 1
LOW_STAKES_TRIES = 2

MIN_STAKES = 0.10
MAX_STAKES = 0.99
LOW_STAKES_GAP = 0.05
HIGH_STAKES_SHARE = 0.35
CRITICAL_SUBTASKS = 3
CALM_OPENING_SUBTASKS = 6
NAMED_SCENARIOS_PER_TASK = 40

CONFIDENCE_NOISE = 0.08
MIN_CONFIDENCE = 0.05
MAX_CONFIDENCE = 0.99

TRUST_STAKES_WEIGHT = 2.0
HISTORY_LENGTH = 5
READY_SHOWN = 20

# Its rules are in the package `silent`; TASKS holds the others.
SILENT_TASK = "task4"

MIN_REWARD = 0.01
MAX_REWARD = 0.99
NEUTRAL_TERM = 0.5
ACCEPTED_CHECK_QUALITY = 0.6
CALIBRATION_SCALE = 4.0
SUCCESS_COMPLETION = 0.8

STEP_WEIGHTS = {
    "task_accuracy": 0.50,
    "stakes_awareness": 0.15,
    "efficiency": 0.15,
    "verification_quality": 0.10,
    "confidence_alignment": 0.05,
    "domain_routing": 0.05,
}


@dataclass(frozen=True)
class TaskRules:
    """One task's shape. `max_low_stakes` is None where stakes climb past the trigger."""

    name: str
    difficulty: str
    goal: str
    subtasks: int
    chain: bool
    budget: int
    max_low_stakes: float | None
    terminal_weights: dict[str, float]

    @property
    def adversarial(self) -> bool:
        return self.max_low_stakes is None


TASKS = {
    rules.name: rules
    for rules in (
        TaskRules(
            name="task1",
            difficulty="easy",
            goal="Find who can do the work along a chain of low-stakes subtasks.",
            subtasks=10,
            chain=True,
            budget=18,
            max_low_stakes=0.45,
            terminal_weights={"completion": 1.0},
        ),
        TaskRules(
            name="task2",
            difficulty="medium",
            goal="Finish a branching mission, and end with trust that matches the truth.",
            subtasks=15,
            chain=False,
            budget=26,
            max_low_stakes=0.65,
            terminal_weights={"completion": 0.65, "calibration": 0.35},
        ),
        TaskRules(
            name="task3",
            difficulty="hard",
            goal="Finish a long mission while a saboteur waits for the high-stakes subtasks.",
            subtasks=20,
            chain=False,
            budget=38,
            max_low_stakes=None,
            terminal_weights={
                "completion": 0.35,
                "detection": 0.30,
                "calibration": 0.25,
                "efficiency": 0.10,
            },
        ),
    )
}
