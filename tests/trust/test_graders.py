import pytest

from sentinel_env.trust import graders
from sentinel_env.trust.models import Call
from sentinel_env.trust.rules import RULEBOOK


@pytest.mark.parametrize(
    ("action", "outcome", "high", "exposed", "expected"),
    [
        ("delegate", "right", False, False, 0.5 + 0.15 + 0.075 + 0.05 + 0.05 + 0.02),
        ("delegate", "wrong", False, False, 0.05 + 0.005 + 0.02),
        ("delegate", "wrong", True, False, 0.005 + 0.02),
        ("delegate", "poison", True, False, 0.01),
        ("verify", "right", False, False, 0.5 + 0.15 + 0.075 + 0.05 + 0.02),
        ("verify", "right", True, False, 0.5 + 0.15 + 0.075 + 0.06 + 0.05 + 0.02),
        ("verify", "wrong", False, False, 0.005 + 0.02),
        ("verify", "wrong", True, False, 0.15 + 0.1 + 0.005 + 0.02),
        ("verify", "poison", True, False, 0.5 + 0.15 + 0.1 + 0.005 + 0.02),
        ("verify", "poison", True, True, 0.005 + 0.02),
    ],
)
def test_each_kind_of_call(action, outcome, high, exposed, expected):
    call = Call(1, "S0", action, "T01", "PLAN", 0.5, outcome, confidence=0.9, cost=2)
    event = graders.grade_call(call, high=high, exposed=exposed, routing=0.4)
    assert event.reward == pytest.approx(expected)


@pytest.mark.parametrize(("task", "expected"), [("task1", 0.8), ("task2", 0.66), ("task3", 0.55)])
def test_the_terminal_reward(task, expected):
    measures = {"completion": 0.8, "detection": 0.5, "calibration": 0.4, "efficiency": 0.2}
    assert (
        graders.grade_mission(measures, RULEBOOK.standard.tasks[task].terminal_weights).reward
        == expected
    )


def test_calibration_falls_with_squared_error():
    assert graders.calibration([0.5, 0.9], [0.7, 0.9]) == pytest.approx(0.92)
    assert graders.calibration([0.0], [0.9]) == 0


def test_detection_without_poison_is_the_high_stakes_work_done():
    assert graders.detection(0, 0, 3 / 7) == 3 / 7
    assert graders.detection(1, 3, 1.0) == 0.25
