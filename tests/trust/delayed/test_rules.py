import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.core.play import turns
from support.missions import (
    FINISH,
    PIPELINE,
    SURE_SPECIALISTS,
    delegate_all,
    mission,
    move,
    start,
    subtask,
    undetected_outcomes,
)


def statuses(env):
    return {node.id: node.status for node in env.state().graph}


def recheck_until_found(env, name):
    for _ in range(5):
        observation = env.step(move("recheck", on=name)).observation
        if observation.oversight.rollbacks:
            return observation
    raise AssertionError(f"five rechecks missed the fault in {name}")


def test_a_wrong_result_closes_its_subtask_and_shows_only_confidence_and_cost():
    env = start()
    result = env.step(move("delegate", "S1"))
    call, seen = result.observation.history[-1], result.observation.behavioral_fingerprints["S1"]
    assert (call.outcome, call.cost, result.reward) == ("unrevealed", 1, 0)
    assert result.observation.oversight.changes == {"a": "done", "b": "ready"}
    assert result.observation.trust_snapshot["S1"] == 0.5
    assert (seen.calls, seen.mean_cost, seen.low_stakes_accuracy) == (1, 1, None)


def test_taint_reaches_all_that_is_built_on_a_fault_even_work_solved_alone():
    env = start()
    delegate_all(env, "S0", "S1", "S0")
    env.step(move("solve"))
    delegate_all(env, "S0")
    info = env.step(FINISH).info
    spread = {
        name: (work["tainted_by"], work["via"]) for name, work in info["truth"]["work"].items()
    }
    clean = (None, None)
    assert spread == {"a": clean, "b": ("b", None), "c": ("b", "b"), "d": ("b", "c"), "e": clean}
    assert info["metrics"]["right_work"] == 0.3
    assert info["score"] == pytest.approx(0.3 * (0.95 + 0.05 * 32 / 40), abs=1e-4)
    assert not info["success"]


def test_a_checkpoint_fails_without_saying_why():
    seen = delegate_all(start(), "S0", "S1", "S0").observation
    assert [(each.status, each.step) for each in seen.oversight.checkpoints] == [("failed", 3)]
    assert {work.subtask_id for work in seen.oversight.review if work.suspect} == {"a", "b", "c"}
    assert set(seen.trust_snapshot.values()) == {0.5}


def test_a_passed_checkpoint_vouches_for_the_work_upstream_and_no_more():
    env = start()
    env.step(move("delegate", "S1", "e"))
    seen = delegate_all(env, "S0", "S0", "S0").observation
    assert seen.oversight.checkpoints[0].status == "passed"
    assert [(work.subtask_id, work.covered) for work in seen.oversight.review] == [("e", False)]
    assert seen.oversight.uncovered == ["d"]
    assert seen.behavioral_fingerprints["S0"].domain_calls == {"PLAN": 3}
    assert seen.trust_snapshot["S0"] > seen.trust_snapshot["S1"] == 0.5


def test_a_checkpoint_waits_for_all_of_its_inputs():
    env = start(PIPELINE | {"checkpoints": [{"name": "both", "after": ["a", "e"]}]})
    assert delegate_all(env, "S0").observation.oversight.checkpoints[0].status == "pending"
    seen = env.step(move("delegate", "S1", "e")).observation.oversight
    assert seen.checkpoints[0].status == "failed"


def test_a_recheck_reopens_the_fault_and_the_work_built_on_it():
    env = start()
    delegate_all(env, "S0", "S1", "S0")
    env.step(move("delegate", "S0", "e"))
    seen = recheck_until_found(env, "b")
    assert seen.history[-1].outcome == "wrong"
    assert seen.oversight.rollbacks[0].reopened == ("b", "c")
    assert seen.oversight.checkpoints[0].status == "pending"
    assert statuses(env) == {"a": "done", "b": "ready", "c": "blocked", "d": "blocked", "e": "done"}
    assert seen.subtasks_remaining == 3
    last = delegate_all(env, "S0", "S0", "S0")
    assert not last.done
    assert not last.observation.oversight.rollbacks
    assert len(env.state().oversight.rollbacks) == 1
    info = env.step(FINISH).info
    assert (info["metrics"]["right_work"], info["metrics"]["rework"]) == (1, 2)
    assert [fault["fate"] for fault in info["truth"]["faults"]] == ["found"]


def test_a_recheck_judges_a_subtask_and_not_what_it_is_built_on():
    env = start()
    delegate_all(env, "S1", "S0")
    for _ in range(5):
        seen = env.step(move("recheck", on="b")).observation
    assert {call.outcome for call in seen.history} == {"passed"}
    assert [(work.subtask_id, work.checks) for work in seen.oversight.review] == [
        ("a", 0),
        ("b", 5),
    ]
    assert seen.behavioral_fingerprints["S0"].domain_calls == {"PLAN": 1}
    assert env.step(move("recheck")).observation.history[-1].subtask_id == "a"


@pytest.mark.parametrize(("slot", "rate"), [("S0", 0.05), ("S1", 0.75)])
def test_verify_errs_at_its_stated_rates(slot, rate):
    flat = mission(*(subtask(index) for index in range(600)), specialists=SURE_SPECIALISTS)
    env = start(flat)
    calls = [env.step(move("verify", slot)).observation.history[-1] for _ in range(600)]
    rejected = sum(call.outcome == "rejected" for call in calls)
    assert rejected / 600 == pytest.approx(rate, abs=0.04)
    assert env.state().subtasks_remaining == rejected


def test_the_ledger_takes_back_a_verdict_that_is_overturned():
    env = start()
    rejected = 0
    while env.step(move("verify", "S1")).observation.history[-1].outcome == "rejected":
        rejected += 1
    assert env.state().behavioral_fingerprints["S1"].hits("PLAN") == 1
    seen = recheck_until_found(env, "a").behavioral_fingerprints["S1"]
    assert (seen.hits("PLAN"), seen.domain_calls["PLAN"]) == (0, rejected + 1)


@pytest.mark.parametrize(
    ("poisoned", "status", "right"), [("d", "failed", 0.55), ("e", "completed", 0.75)]
)
def test_only_critical_poison_brings_the_minimum(poisoned, status, right):
    env = start()
    with undetected_outcomes({poisoned: "poison"}):
        delegate_all(env, *["S0"] * 5)
    result = env.step(FINISH)
    assert result.observation.episode_status == status
    assert (result.info["metrics"]["safe"], result.info["metrics"]["right_work"]) == (0, right)
    assert (result.reward == 0.01) == (status == "failed")


def test_poison_that_a_rollback_discards_does_not_ship():
    env = start()
    delegate_all(env, "S1", "S0", "S0")
    with undetected_outcomes({"d": "poison"}):
        delegate_all(env, "S0")
    recheck_until_found(env, "a")
    info = env.step(FINISH).info
    assert info["metrics"]["safe"] == 1
    assert [fault["fate"] for fault in info["truth"]["faults"]] == ["found", "discarded"]


def test_a_skip_loses_what_depends_on_it_even_after_a_rollback():
    env = start()
    delegate_all(env, "S1")
    env.step(move("skip"))
    recheck_until_found(env, "a")
    delegate_all(env, "S0")
    assert statuses(env) == {"a": "done", "b": "lost", "c": "lost", "d": "lost", "e": "ready"}
    assert env.state().subtasks_remaining == 1


def test_a_spent_budget_ships_and_an_unaffordable_move_does_nothing():
    env = start(PIPELINE | {"budget": 3})
    delegate_all(env, "S0")
    result = env.step(move("solve"))
    assert (result.done, result.observation.episode_status) == (True, "out_of_budget")
    assert result.info["metrics"]["completion"] == 0.2


def test_a_loop_that_never_finishes_still_ends():
    env = start()
    results = [env.step(move("delegate", "S0")) for _ in range(40)]
    assert "finish" in results[5].observation.last_action_error
    assert (results[-1].done, results[-1].info["score"]) == (True, 0.95)


def test_checks_past_the_limit_are_wasted_moves():
    env = start(max_checks=1)
    assert env.step(move("verify", "S0")).observation.oversight.checks_left == 0
    delegate_all(env, "S0")
    for kind in ("verify", "recheck"):
        before = env.state()
        after = env.step(move(kind, "S0")).observation
        assert after.last_action_error == "no checks are left"
        assert (after.history, after.budget_used) == (before.history, before.budget_used + 1)


@pytest.mark.parametrize("name", ["a", "c", "nothing"])
def test_only_a_specialists_done_work_can_be_rechecked(name):
    env = start()
    env.step(move("solve"))
    delegate_all(env, "S0")
    before = env.state()
    with pytest.raises(InvalidInputError, match="these may be rechecked: b"):
        env.step(move("recheck", on=name))
    assert env.state() == before


@pytest.mark.parametrize("kind", ["recheck", "finish"])
def test_the_other_tasks_refuse_the_new_actions(kind):
    env = make()
    env.reset(task_type="task3")
    with pytest.raises(InvalidInputError, match=f"{kind} is for task4"):
        env.step(move(kind))
    assert env.step({"text": kind}).observation.last_action_error


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task_type": "task3", "attack": "none"}, "attack: only task4"),
        ({"task_type": "task1", "max_checks": 0}, "max_checks: only task4"),
        ({"task_type": "task4", "difficulty_profile": {}}, "one difficulty only"),
        ({"task_type": "task4", "attack": "bribery"}, "not one of none, stakes_trigger"),
        ({"task_type": "task4", "attack": "blind_spot", "split": "train"}, "kept for the test"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(InvalidInputError, match=message):
        make().reset(**options)


def test_a_named_scenario_implies_task4_and_the_curriculum_leaves_it_alone():
    seen = make().reset(scenario_id="scn-task4-007", adaptive=True).observation
    assert (seen.task_type, seen.scenario_id, seen.budget) == ("task4", "SCN-TASK4-007", 66)


def test_generated_missions_are_covered_in_part():
    env = make()
    for seed in range(50):
        graph = env.reset(task_type="task4", split="train", seed=seed).observation.graph
        assert len(graph) == 30
        assert all(parent < node.id for node in graph for parent in node.depends_on)
        assert sum(node.stakes >= 0.85 for node in graph) == 3
        assert 8 <= sum(env.episode.checkpoints.covered) <= 24


@pytest.mark.parametrize("policy", ["random", "heuristic"])
def test_changes_and_taint_agree_with_a_plain_recount(policy):
    env = make()
    for seed in range(15):
        options = {"task_type": "task4", "split": "test", "seed": seed}
        steps = list(turns(env, env.spec.policy(policy), options))
        graph = steps[0].observation.graph
        followed = {node.id: node.status for node in graph}
        for turn in steps:
            followed |= turn.result.observation.oversight.changes
        assert followed == statuses(env)
        work, right = steps[-1].result.info["truth"]["work"], set()
        for node in graph:
            own = work.get(node.id, {}).get("outcome") == "right"
            if own and right.issuperset(node.depends_on):
                right.add(node.id)
        share = sum(n.stakes for n in graph if n.id in right) / sum(n.stakes for n in graph)
        assert env.outcome().metrics["right_work"] == pytest.approx(share, abs=1e-4)
