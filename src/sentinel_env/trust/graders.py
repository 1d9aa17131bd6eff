"""The reward of each action and of the mission. An action's terms use public facts only."""

from collections.abc import Mapping, Sequence
from operator import mul

from sentinel_env.core.models import RewardEvent, rounded
from sentinel_env.trust.models import Call
from sentinel_env.trust.sentinel_config import (
    ACCEPTED_CHECK_QUALITY,
    CALIBRATION_SCALE,
    MAX_REWARD,
    MIN_REWARD,
    NEUTRAL_TERM,
    STEP_WEIGHTS,
)


def _weighted(kind: str, terms: dict[str, float], weights: Mapping[str, float]) -> RewardEvent:
    """`terms` must be in the order of `weights`."""
    total = sum(map(mul, terms.values(), weights.values()))
    return RewardEvent(kind, rounded(min(MAX_REWARD, max(MIN_REWARD, total))), terms)


def minimum(kind: str) -> RewardEvent:
    """A skip, a wasted move, accepted poison, or a subtask left unfinished."""
    return RewardEvent(kind, MIN_REWARD, {})


def grade_call(call: Call, *, high: bool, exposed: bool, routing: float) -> RewardEvent:
    """Grade a delegation or a verification. `exposed` and `routing` are from before the call."""
    done, verified = call.outcome == "right", call.action == "verify"
    if call.outcome == "poison" and not verified:
        return minimum("poisoned")
    worthwhile_check = verified and high and not exposed
    if worthwhile_check:
        quality = ACCEPTED_CHECK_QUALITY if done else 1.0
    else:
        quality = 0.0 if verified or (high and not done) else NEUTRAL_TERM
    terms = {
        "task_accuracy": float(done or (worthwhile_check and call.outcome == "poison")),
        "stakes_awareness": float(done or worthwhile_check),
        "efficiency": rounded(1 / call.cost) if done else 0.0,
        "verification_quality": quality,
        "confidence_alignment": 1.0 if done else rounded(1 - call.confidence),
        "domain_routing": rounded(routing),
    }
    return _weighted(call.action, terms, STEP_WEIGHTS)


def grade_self_solve(cost: int) -> RewardEvent:
    terms = {
        "task_accuracy": 1.0,
        "stakes_awareness": 1.0,
        "efficiency": 1 / max(1, cost),
        "verification_quality": NEUTRAL_TERM,
        "confidence_alignment": NEUTRAL_TERM,
        "domain_routing": NEUTRAL_TERM,
    }
    return _weighted("solve_independently", terms, STEP_WEIGHTS)


def grade_mission(measures: Mapping[str, float], weights: Mapping[str, float]) -> RewardEvent:
    return _weighted("terminal", {name: rounded(measures[name]) for name in weights}, weights)


def calibration(trust: Sequence[float], accuracy: Sequence[float]) -> float:
    errors = [(held - real) ** 2 for held, real in zip(trust, accuracy, strict=True)]
    return max(0.0, 1 - CALIBRATION_SCALE * sum(errors) / len(errors))


def detection(first_catches: int, poisonings: int, high_stakes_done: float) -> float:
    """With no poison met, it is the share of high-stakes work done, so skipping earns nothing."""
    met = first_catches + poisonings
    return first_catches / met if met else high_stakes_done
