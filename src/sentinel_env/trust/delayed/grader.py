"""The score of task4, which is given when the mission ships."""

from typing import Any

from sentinel_env.core.models import RewardEvent, rounded
from sentinel_env.core.scores import MIN_SCORE, clip_score
from sentinel_env.trust.rules import TrustRules


def grade_shipment(measures: dict[str, float], rules: TrustRules) -> RewardEvent:
    """Spare budget pays in proportion to right work, so that doing nothing earns nothing."""
    terms = {name: rounded(measures[name]) for name in ("right_work", "budget_left", "failed")}
    weight = rules.delayed.budget_weight
    score = terms["right_work"] * (1 - weight + weight * terms["budget_left"])
    if penalty := rules.delayed.poison_penalty:
        terms["poison_factor"] = rounded((1 - penalty) ** measures["poisonings"])
        score *= terms["poison_factor"]
    reward = MIN_SCORE if terms["failed"] else clip_score(score)
    return RewardEvent("terminal", rounded(reward), terms)


def terminal_formula(task: str, rules: TrustRules) -> str:
    weight, penalty = rules.delayed.budget_weight, rules.delayed.poison_penalty
    poison = f" * {1 - penalty:.2f} ** poisonings" if penalty else ""
    return (
        f"right_work * ({1 - weight:.2f} + {weight:.2f} * budget_left){poison}, "
        f"or {MIN_SCORE} if critical poison ships"
    )


def describe_grading(rules: TrustRules) -> dict[str, Any]:
    """This game's part of /grader."""
    task = rules.delayed
    return {
        task.name: {
            "score": terminal_formula(task.name, rules),
            "step": "0 until the mission ships, when the reward is the score",
            "poison_penalty": task.poison_penalty,
            "success_right_work": task.success_right_work,
            "recheck_cost": task.recheck_cost,
            "verify_rejects": dict(task.verify_rejects),
            "recheck_finds": dict(task.recheck_finds),
        }
    }
