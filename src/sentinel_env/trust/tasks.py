"""The four tasks, as /tasks lists them."""

from sentinel_env.core.spec import Task
from sentinel_env.trust.missions import Mission
from sentinel_env.trust.sentinel_config import TASKS
from sentinel_env.trust.silent import config as silent
from sentinel_env.trust.silent.spec import silent_task


def task_list(mission: Mission | None = None) -> list[Task]:
    """With a user's mission, sizes and budgets are that mission's."""

    def size(subtasks: int, budget: int) -> dict[str, int]:
        if mission:
            subtasks, budget = len(mission.subtasks), mission.budget_under(budget, subtasks)
        return {"subtasks": subtasks, "budget": budget}

    visible = [
        Task(
            rules.name,
            rules.difficulty,
            rules.goal,
            aliases=(rules.name.removeprefix("task"),),
            facts=size(rules.subtasks, rules.budget),
        )
        for rules in TASKS.values()
    ]
    return [*visible, silent_task(**size(silent.SUBTASKS, silent.BUDGET))]
