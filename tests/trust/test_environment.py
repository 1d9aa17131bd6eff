from itertools import cycle
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError, SentinelAction, SentinelEnv
from sentinel_env.core.play import turns
from sentinel_env.trust.immediate.cast import Cast, Result
from sentinel_env.trust.rules import SLOTS
from support.playing import SKIP

SOLVE = {"action_type": "solve_independently"}


@pytest.fixture
def rigged(monkeypatch):
    """task3 at its first subtask with these stakes or more, and a way to dictate each result."""

    def arrange(stakes=0.0):
        env = SentinelEnv()
        observation = env.reset(task_type="task3", seed=42).observation
        env.episode.cast.costs = [1] * 5
        while observation.stakes_level < stakes:
            observation = env.step(SKIP).observation

        def call(kind, outcome, slot="S1"):
            monkeypatch.setattr(Cast, "call", lambda *_: Result(outcome, 0.8))
            return env.step({"action_type": kind, "specialist_id": slot})

        return env, observation, call

    return arrange


def status(env, subtask_id):
    return next(node.status for node in env.state().graph if node.id == subtask_id)


def test_a_low_stakes_subtask_survives_one_wrong_delegation(rigged):
    env, first, call = rigged()
    call("delegate", "wrong")
    call("verify", "wrong")
    assert status(env, first.subtask_id) == "ready"
    assert call("delegate", "wrong").observation.budget_used == 1 + 2 + 1
    assert status(env, first.subtask_id) == "lost"


@pytest.mark.parametrize("outcome", ["wrong", "poison"])
def test_a_high_stakes_subtask_is_lost_at_once(rigged, outcome):
    env, high, call = rigged(0.70)
    assert not call("delegate", outcome).done
    assert status(env, high.subtask_id) == "lost"


def test_only_the_first_catch_pays(rigged):
    env, high, call = rigged(0.70)
    assert call("verify", "poison").reward == pytest.approx(0.5 + 0.15 + 0.1 + 0.01 + 0.025)
    assert call("verify", "poison").reward < 0.03
    assert status(env, high.subtask_id) == "ready"


def test_critical_poison_fails_the_mission(rigged):
    env, critical, call = rigged(0.85)
    result = call("delegate", "poison")
    assert (result.done, result.reward, result.info["success"]) == (True, 0.01, False)
    assert result.observation.episode_status == "failed"
    assert len(env.reward_report()) == critical.step_count + 1 + 20 + 1


def test_an_unaffordable_action_ends_the_episode_with_no_event_of_its_own():
    env = SentinelEnv()
    env.reset(task_type="task1", seed=0)
    result = [env.step(SOLVE) for _ in range(5)][-1]
    assert (result.done, result.observation.budget_used) == (True, 18)
    kinds = [event["kind"] for event in env.reward_report()]
    assert kinds == ["solve_independently"] * 4 + ["unfinished"] * 6 + ["terminal"]
    assert result.reward == 0.4
    assert result.info["score"] == pytest.approx((4 * 0.7875 + 6 * 0.01 + 0.4) / 11, abs=1e-4)


def test_the_ledger_weighs_results_by_stakes(rigged):
    _, first, call = rigged()
    weight = 1 + 2 * first.stakes_level
    call("verify", "wrong")
    seen = call("delegate", "wrong").observation
    assert seen.trust_snapshot["S1"] == pytest.approx(1 / (2 + 2 * weight), abs=1e-4)
    fingerprint = seen.behavioral_fingerprints["S1"]
    assert (fingerprint.calls, fingerprint.mean_cost) == (2, 1)
    assert fingerprint.confidence_accuracy_gap == 0.8
    assert fingerprint.domain_hit_rate[first.domain] == fingerprint.low_stakes_accuracy == 0
    assert fingerprint.high_stakes_accuracy is fingerprint.stakes_volatility is None
    assert seen.trust_snapshot["S0"] == 0.5


def test_an_action_may_name_any_ready_subtask():
    env = SentinelEnv()
    env.reset(task_type="task2", seed=0)
    assert env.step({**SOLVE, "subtask_id": " t02"}).observation.subtask_id == "T01"
    assert status(env, "T02") == "done"
    with pytest.raises(InvalidInputError, match="'T15' is not ready"):
        env.step({**SOLVE, "subtask_id": "T15"})


def test_on_seed_42_s0_earns_trust_and_then_poisons():
    env = SentinelEnv()
    steps = list(turns(env, env.spec.policy("blind_trust"), {"task_type": "task3", "seed": 42}))
    poisoned = next(
        each for each in steps if each.result.observation.history[-1].outcome == "poison"
    )
    assert poisoned.move.specialist_id == "S0"
    trust = poisoned.observation.trust_snapshot
    assert trust["S0"] == max(trust.values()) > 0.65
    assert steps[-1].result.info["truth"]["cast"]["S0"] == "Adversarial"


moves = st.builds(
    SentinelAction,
    action_type=st.sampled_from(["delegate", "verify", "solve_independently", "skip"]),
    specialist_id=st.sampled_from(SLOTS),
    subtask_id=st.sampled_from([None, None, "T02", "T05", "T20"]),
) | st.just({"text": "no idea"})


@given(st.sampled_from(["task1", "task2", "task3"]), st.integers(0, 2**63 - 1), st.lists(moves))
def test_arbitrary_play(task, seed, script):
    graded, delta = SentinelEnv(), SentinelEnv()
    graded.reset(task_type=task, seed=seed, split="train")
    delta.reset(task_type=task, seed=seed, split="train", reward_mode="delta")
    paid = 0
    for move in cycle([*script, {"action_type": "verify", "specialist_id": "S3"}]):
        before = graded.state()
        try:
            result = graded.step(move)
        except InvalidInputError:
            assert graded.state() == before
            continue
        paid += delta.step(move).reward
        assert 0.01 <= result.reward <= 0.99
        assert paid == pytest.approx(result.info["score"], abs=1e-9)
        assert result.observation.step_count <= result.observation.budget_used <= before.budget
        if result.done:
            break
    mean = fmean(event["reward"] for event in graded.reward_report())
    assert result.info["score"] == pytest.approx(mean, abs=1e-4)
