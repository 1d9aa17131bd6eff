from statistics import fmean

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.core.draws import Draws
from sentinel_env.core.play import play, turns
from sentinel_env.trust.delayed.policies.bayes import DelayedBayes
from sentinel_env.trust.spec import SPEC
from sentinel_env.trust.text.delayed_prompt import legal_replies
from sentinel_env.trust.text.replies import format_reply, parse_reply
from support.missions import PIPELINE, delegate_all, move, start


def options(seed, **more):
    return {"task_type": "task4", "split": "train", "seed": seed, **more}


def records(policy, episodes=25, **more):
    env = make()
    return [play(env, env.spec.policy(policy), options(seed, **more)) for seed in range(episodes)]


def test_bayes_gains_from_where_it_checks_and_not_from_how_often():
    bayes, at_random = records("bayes"), records("random_checks")
    for checks in ("verifications", "rechecks"):
        spent = [fmean(each.metrics[checks] for each in run) for run in (bayes, at_random)]
        assert spent[1] == pytest.approx(spent[0], rel=0.25)
    assert fmean(each.score for each in bayes) > fmean(each.score for each in at_random) + 0.1


def test_its_beliefs_about_shipped_work_are_calibrated():
    env, believed = make(), []
    for seed in range(40):
        watcher = DelayedBayes()
        for turn in turns(env, env.spec.policy("heuristic"), options(seed)):
            watcher.plan(turn.observation)
        plan = watcher.plan(turn.result.observation)
        for name, work in turn.result.info["truth"]["work"].items():
            index = plan.tracker.index[name]
            believed.append((plan.wrong[index] + plan.poison[index], work["outcome"] != "right"))
    for low, high in ((0, 0.1), (0.1, 0.4), (0.4, 1.01)):
        chances, faulty = zip(*(each for each in believed if low <= each[0] < high), strict=True)
        assert fmean(chances) == pytest.approx(fmean(faulty), abs=0.08)


def test_it_traces_a_failed_checkpoint_in_moves_that_someone_else_chose():
    rates = [{"name": "good", "accuracy": 0.97}, {"name": "poor", "accuracy": 0.3}]
    env, bayes = start(PIPELINE | {"specialists": rates}, seed=0), DelayedBayes()
    advice = bayes(env.result().observation)
    for action in (move("delegate", "S0"), move("delegate", "S1"), move("solve")):
        advice = bayes(env.step(action).observation)
    assert env.state().oversight.checkpoints[0].status == "failed"
    assert (advice.action_type, advice.subtask_id) == ("recheck", "b")
    assert advice.reasoning.startswith("b is wrong with chance 9")


@pytest.mark.parametrize("limit", [None, 3])
def test_every_listed_reply_is_playable_and_so_is_the_advice_after_it(limit):
    env, draws = make(), Draws(0, "moves")
    for seed in range(6):
        seen, bayes = env.reset(**options(seed, max_checks=limit)).observation, DelayedBayes()
        while not env.done:
            advice = bayes(seen)
            assert advice.reasoning
            reply = draws.choice([*legal_replies(seen)[:-1], format_reply(advice)])
            seen = env.step({"text": reply}).observation
            assert seen.last_action_error is None, reply


def test_bayes_must_see_the_reset():
    with pytest.raises(InvalidInputError, match="from its reset"):
        DelayedBayes()(delegate_all(start(), "S0").observation)


@pytest.mark.parametrize("policy", ["random", "heuristic", "bayes", "oracle_lite"])
def test_policies_keep_within_a_limit_on_checks(policy):
    env = make()
    steps = list(turns(env, env.spec.policy(policy), options(2, max_checks=2)))
    assert not any(turn.result.observation.last_action_error for turn in steps)
    assert steps[-1].result.observation.oversight.checks_left == 0


@pytest.mark.parametrize(
    ("reply", "kind", "name"),
    [
        ("recheck T07", "recheck", "T07"),
        ("Action: **Recheck on t07**.", "recheck", "t07"),
        ("recheck", "recheck", None),
        ("Recheck the budget first.\nfinish", "finish", None),
    ],
)
def test_the_new_actions_have_short_forms(reply, kind, name):
    action = parse_reply(reply)
    assert (action.action_type, action.subtask_id) == (kind, name)


def test_the_prompt_and_the_walkthrough_tell_of_a_failure_and_its_rollback():
    env = start(include_prompt=True)
    before = delegate_all(env, "S0", "S1").observation
    failed = delegate_all(env, "S0").observation
    assert "build, after c: FAILED" in failed.prompt
    assert failed.prompt.count("UPSTREAM OF A FAILED CHECKPOINT") == 3
    assert SPEC.narrate(before, failed)["news"] == "build FAILED"
    found = env.step({"text": "recheck b"}).observation
    assert "b was faulty. Reopened: b, c." in found.prompt
    assert SPEC.narrate(failed, found)["result"] == "FOUND WRONG"
