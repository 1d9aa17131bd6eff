"""The trust game's rewards."""

from sentinel_env.trust.immediate.grader import (
    calibration,
    detection,
    grade_call,
    grade_mission,
    grade_self_solve,
)

__all__ = ["calibration", "detection", "grade_call", "grade_mission", "grade_self_solve"]
