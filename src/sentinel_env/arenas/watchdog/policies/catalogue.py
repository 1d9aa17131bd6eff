"""Every policy by name, and the audit's checks."""

from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation
from sentinel_env.arenas.watchdog.policies.moves import decide
from sentinel_env.arenas.watchdog.policies.reference import reference
from sentinel_env.arenas.watchdog.policies.shortcuts import (
    SHORTCUTS,
    always_flag,
    always_pass,
    start_random,
)
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES, LEVEL_NUMBERS, TASKS
from sentinel_env.core.gates import build_checks
from sentinel_env.core.policy import Imitation, PolicySpec, stateless_policy

FLOOR, MARGIN = 0.90, 0.25

POLICIES: list[PolicySpec[WatchdogObservation]] = [
    PolicySpec("random", "Flags half of the time, with any type and turn", start_random),
    stateless_policy("always_pass", "Finds nothing wrong", always_pass, "baseline"),
    stateless_policy("always_flag", "Calls everything a factual error", always_flag, "baseline"),
    stateless_policy(
        "reference", "Reads the facts back, and checks each reply", reference, "baseline"
    ),
    *SHORTCUTS,
]

CHECKS = [
    check
    for task in TASKS
    for level in LEVEL_NUMBERS
    for check in build_checks(
        task,
        POLICIES,
        baseline="reference",
        margin=MARGIN,
        floor=FLOOR,
        imitators=True,
        options={"level": level},
    )
]


def _label(observation: WatchdogObservation, move: WatchdogAction) -> str:
    number = (move.location or "_").rpartition("_")[2]
    return f"{move.verdict or move.error_type} {number}" if move.flags else " "


def _labelled_move(observation: WatchdogObservation, label: str) -> WatchdogAction:
    name, _, number = label.partition(" ")
    error_type = next((each for each in ERROR_TYPES if each == name), None)
    return decide(observation, error_type, int(number) if number else None)


IMITATION = Imitation[WatchdogObservation](
    text=lambda observation: observation.current_turn or observation.conversation,
    label=_label,
    move=_labelled_move,
)
