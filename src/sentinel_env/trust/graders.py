"""A released path. These rewards are in `trust.immediate.grader`."""

from sentinel_env.trust.immediate.grader import (
    calibration,
    detection,
    grade_call,
    grade_mission,
    grade_self_solve,
)

__all__ = ["calibration", "detection", "grade_call", "grade_mission", "grade_self_solve"]
