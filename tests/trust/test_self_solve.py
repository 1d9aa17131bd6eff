"""Missions that forbid solving alone, or set its price."""

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.core.play import play
from sentinel_env.evaluation.records import Replayed, replay
from sentinel_env.trust.spec import SPEC
from support.missions import mission, move, subtask

SOLVE = move("solve_independently")
TASKS = pytest.mark.parametrize("task", ["task3", "task4"])


def tempting(**fields):
    """Critical work, poor specialists and a large budget, so that solving alone pays."""
    entries = [subtask(name, stakes=0.9) for name in "abcd"]
    poor = [{"name": "poor", "accuracy": 0.5, "cost": 2}]
    return mission(*entries, specialists=poor, budget=40, **fields)


def start(task, **fields):
    env = make()
    seen = env.reset(task_type=task, mission=tempting(**fields), seed=0, include_prompt=True)
    return env, seen.observation


@TASKS
@pytest.mark.parametrize(
    ("fields", "cost"), [({}, 4), ({"self_solve": True}, 4), ({"self_solve_cost": 11}, 11)]
)
def test_solving_costs_what_the_mission_and_the_prompt_say(task, fields, cost):
    env, seen = start(task, **fields)
    (line,) = [line for line in seen.prompt.splitlines() if "solve_independently" in line]
    assert line.endswith(f"Costs {cost}.")
    after = env.step(SOLVE).observation
    assert (seen.self_solve_cost, after.budget_used, after.subtasks_remaining) == (cost, cost, 3)


@TASKS
def test_a_forbidden_solve_is_never_offered_and_wastes_the_move(task):
    env, seen = start(task, self_solve=False)
    assert seen.self_solve_cost is None
    assert "solve_independently" not in " ".join([seen.prompt, *SPEC.legal_replies(seen)])
    after = env.step(SOLVE).observation
    assert (after.budget_used, after.subtasks_remaining) == (1, 4)
    assert after.last_action_error == "this mission does not allow solve_independently"


@TASKS
def test_no_policy_tries_a_forbidden_solve(task):
    def solvers(given):
        options = [{"task_type": task, "mission": given, "seed": seed} for seed in range(5)]
        return {
            policy.name
            for policy in SPEC.policies
            if policy.plays(task) and not policy.name.endswith("_first")
            for each in options
            for action in play(make(), policy, each).actions
            if action["action_type"] == "solve_independently"
        }

    assert {"bayes", "random"} <= solvers(tempting())
    assert not solvers(tempting(self_solve=False))


@TASKS
def test_bayes_weighs_the_price_and_its_record_replays(task):
    def solves(cost):
        options = {"task_type": task, "mission": tempting(self_solve_cost=cost), "seed": 0}
        record = play(make(), SPEC.policy("bayes"), options)
        assert replay(SPEC, record) == Replayed("match")
        return sum(action["action_type"] == "solve_independently" for action in record.actions)

    assert solves(1) == 4 > solves(30)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"self_solve": False, "self_solve_cost": 3}, "a move that self_solve forbids"),
        ({"self_solve": "seldom"}, "self_solve"),
        ({"self_solve_cost": 0}, "self_solve_cost"),
        ({"self_solve_cost": False}, "self_solve_cost"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(fields, cause):
    with pytest.raises(InvalidInputError, match=cause):
        start("task4", **fields)
