"""What the trust game says about itself: /problem and /mission."""

from collections.abc import Callable
from typing import Annotated, Any

from sentinel_env.core.errors import not_one_of
from sentinel_env.core.fields import Input, Lower
from sentinel_env.core.spec import Page
from sentinel_env.trust.immediate.specialists import profiles_under
from sentinel_env.trust.missions.scenarios import scenario_ids
from sentinel_env.trust.missions.structure import Scenario
from sentinel_env.trust.rules import TaskRules, TrustRules


class MissionQuery(Input):
    task_type: Annotated[str, Lower] = "task3"


def _problem(rules: TrustRules) -> dict[str, Any]:
    return {
        "problem": "Agent systems fail when they trust a confident, wrong result and build on it.",
        "skill": "Work out from behaviour alone whom to trust, when to verify and when to do it "
        "yourself, on a budget.",
        "visible": ["outcomes", "confidence", "cost", "stakes", "trust", "fingerprints"],
        "hidden": "which profile sits in which slot; it is dealt again in every episode",
        "profiles": {
            profile.name: profile.__doc__ for profile in profiles_under(rules.immediate.profiles)
        },
        "silent_failure": f"In {rules.delayed.name} outcomes are hidden too, and the cast is "
        "sampled, with up to two adversaries.",
    }


def _mission(task: TaskRules, formula: str, example: Scenario, rules: TrustRules) -> dict[str, Any]:
    return {
        "task_type": task.name,
        "difficulty": task.difficulty,
        "goal": task.goal,
        "budget": task.budget,
        "terminal_reward": formula,
        "scenario_ids": scenario_ids(task.name, rules),
        "example": {
            "scenario_id": example.id,
            "description": example.description,
            "subtasks": example.subtasks,
            "checkpoints": example.checkpoints,
        },
    }


def build_pages(
    rules: TrustRules, formula: Callable[[str], str], example: Callable[[str], Scenario]
) -> dict[str, Page]:
    """`formula` gives a task's terminal reward in words, and `example` one of its missions."""

    def mission(query: MissionQuery) -> dict[str, Any]:
        name = query.task_type
        if name not in rules.tasks:
            raise not_one_of("task_type", name, rules.tasks)
        return _mission(rules.tasks[name], formula(name), example(name), rules)

    return {
        "problem": Page(
            "The failure that the trust game trains against.", Input, lambda _: _problem(rules)
        ),
        "mission": Page(
            "A task's goal, its scenarios and an example graph.", MissionQuery, mission
        ),
    }
