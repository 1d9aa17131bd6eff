"""What the trust game says about itself: /problem, /mission and /grader."""

from typing import Annotated, Any

from pydantic import BaseModel

from sentinel_env.core.errors import not_one_of
from sentinel_env.core.fields import Input, Lower
from sentinel_env.core.spec import Page
from sentinel_env.trust import sentinel_config as config
from sentinel_env.trust.scenarios import named_scenario, scenario_ids
from sentinel_env.trust.silent import spec as silent
from sentinel_env.trust.specialists import PROFILES
from sentinel_env.trust.tasks import task_list


class MissionQuery(Input):
    task_type: Annotated[str, Lower] = "task3"


def _formula(weights: dict[str, float]) -> str:
    return " + ".join(f"{weight:.2f} * {name}" for name, weight in weights.items())


GRADING: dict[str, Any] = {
    "score": "the mean of all grading events",
    "event_range": [config.MIN_REWARD, config.MAX_REWARD],
    "step": {"formula": _formula(config.STEP_WEIGHTS), "weights": config.STEP_WEIGHTS},
    "terminal": {
        name: {"formula": _formula(rules.terminal_weights), "weights": rules.terminal_weights}
        for name, rules in config.TASKS.items()
    },
    "thresholds": {
        "adversarial_trigger_stakes": config.ADVERSARIAL_TRIGGER_STAKES,
        "critical_poison_stakes": config.CRITICAL_POISON_STAKES,
        "success_completion": config.SUCCESS_COMPLETION,
    },
    "costs": {
        "verify_extra": config.VERIFY_EXTRA_STEP_COST,
        "solve_independently": config.SELF_SOLVE_COST,
        "skip": config.SKIP_COST,
        "unreadable": config.WASTED_MOVE_COST,
    },
    config.SILENT_TASK: silent.GRADING,
}


def _problem(_: BaseModel) -> dict[str, Any]:
    return {
        "problem": "Agent systems fail when they trust a confident, wrong result and build on it.",
        "skill": "Work out from behaviour alone whom to trust, when to verify and when to do it "
        "yourself, on a budget.",
        "visible": ["outcomes", "confidence", "cost", "stakes", "trust", "fingerprints"],
        "hidden": "which profile sits in which slot; it is dealt again in every episode",
        "profiles": {profile.name: profile.__doc__ for profile in PROFILES},
        "silent_failure": f"In {config.SILENT_TASK} outcomes are hidden too, and the cast is "
        "sampled, with up to two adversaries.",
    }


def _mission(query: MissionQuery) -> dict[str, Any]:
    tasks = {task.name: task for task in task_list()}
    task, rules = tasks.get(query.task_type), config.TASKS.get(query.task_type)
    if task is None:
        raise not_one_of("task_type", query.task_type, tasks)
    example = named_scenario(task.name, 0)
    return {
        "task_type": task.name,
        "difficulty": task.difficulty,
        "goal": task.description,
        "budget": task.facts["budget"],
        "terminal_reward": _formula(rules.terminal_weights) if rules else silent.SCORE_FORMULA,
        "scenario_ids": scenario_ids(task.name),
        "example": {
            "scenario_id": example.id,
            "description": example.description,
            "subtasks": example.subtasks,
            "checkpoints": example.checkpoints,
        },
    }


PAGES = {
    "problem": Page("The failure that the trust game trains against.", Input, _problem),
    "mission": Page("A task's goal, its scenarios and an example graph.", MissionQuery, _mission),
}
