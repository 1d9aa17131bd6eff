"""Small missions for the trust game, and task4 with its hidden results scripted."""

from unittest.mock import patch

from sentinel_env import make
from sentinel_env.trust.delayed.cast import Answer, SampledCast

FINISH = {"action_type": "finish"}


def subtask(name, *depends_on, stakes=0.5, **fields):
    entry = {"id": name, "description": f"Do {name}", "domain": "PLAN", "stakes": stakes}
    return entry | {"depends_on": list(depends_on)} | fields


def mission(*subtasks, **fields):
    return {"name": "test", "subtasks": list(subtasks), **fields}


# S0, S2 and S4 are always right, and S1 and S3 always wrong.
SURE_SPECIALISTS = [{"name": "good", "accuracy": 1}, {"name": "bad", "accuracy": 0}]

# a -> b -> c is built, c -> d is not, and e stands alone.
PIPELINE = mission(
    subtask("a", stakes=0.1),
    subtask("b", "a", stakes=0.2),
    subtask("c", "b", stakes=0.3),
    subtask("d", "c", stakes=0.9),
    subtask("e", stakes=0.5),
    checkpoints=[{"name": "build", "after": "c"}],
    specialists=SURE_SPECIALISTS,
    budget=40,
)


def move(kind, slot=None, on=None):
    return {"action_type": kind, "specialist_id": slot, "subtask_id": on}


def start(given=PIPELINE, **options):
    env = make()
    env.reset(**{"task_type": "task4", "mission": given, "attack": "none", "seed": 0} | options)
    return env


def delegate_all(env, *slots):
    return [env.step(move("delegate", slot)) for slot in slots][-1]


class Undetected(Answer):
    def objected_to(self, chances, check):
        return False


def undetected_outcomes(outcomes):
    """Give these subtasks these outcomes, and the others right ones. No check objects."""

    def answer(self, slot, subtask, *, covered):
        return Undetected(outcomes.get(subtask.id, "right"), 0.8, 0)

    return patch.object(SampledCast, "answer", answer)
