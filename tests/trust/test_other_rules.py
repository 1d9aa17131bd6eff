"""A second rules value, played in the same process as the standard one."""

import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from sentinel_env import Environment, InvalidInputError, SentinelEnv
from sentinel_env.core.play import play
from sentinel_env.evaluation.records import replay
from sentinel_env.trust.batch import BatchEngine
from sentinel_env.trust.immediate.features import features
from sentinel_env.trust.models import WORK_MOVES
from sentinel_env.trust.rules import IMMEDIATE_TASKS, RULEBOOK, Notch, Skill, StepWeights
from sentinel_env.trust.scenarios import named_scenario
from sentinel_env.trust.spec import SPEC, build_spec

STANDARD = RULEBOOK.standard
RULES = RULEBOOK.add(
    "other",
    trigger_stakes=0.60,
    critical_stakes=0.80,
    verify_cost=2,
    self_solve_cost=5,
    trust_stakes_weight=1.0,
    confidence=replace(STANDARD.confidence, noise=0.05),
    immediate=replace(
        STANDARD.immediate,
        task3=replace(STANDARD.immediate.task3, subtasks=24, budget=50),
        profiles=replace(
            STANDARD.immediate.profiles,
            accurate_slow_prices=(3,),
            overconfident_fast=Skill(0.4, 0.7),
        ),
        low_stakes_tries=3,
        step_weights=StepWeights(task_accuracy=0.40, efficiency=0.25),
    ),
    delayed=replace(STANDARD.delayed, budget=90, recheck_cost=3, dear_price=3, budget_weight=0.2),
    curriculum=replace(STANDARD.curriculum, window=2),
)
OTHER = build_spec(RULES)
SOLVE = {"action_type": "solve_independently"}


@pytest.mark.parametrize(
    ("task", "phrases"),
    [
        ("task3", ["stakes of 0.60", "at 0.80", "1 or 2 or 3", "3 tries", "Costs 5.", "50 of 50"]),
        ("task4", ["stakes of 0.80", "Costs 2 more", "Costs 5.", "Costs 3.", "90 of 90"]),
    ],
)
def test_the_prompt_states_the_changed_numbers(task, phrases):
    other, standard = (
        SPEC.render_prompt(Environment(spec).reset(task_type=task, seed=0).observation)
        for spec in (OTHER, SPEC)
    )
    assert [phrase for phrase in phrases if phrase not in other or phrase in standard] == []


def test_the_rewards_follow_the_rules():
    env = Environment(OTHER)
    env.reset(task_type="task1", seed=0)
    assert env.step(SOLVE).reward == pytest.approx(0.40 + 0.15 + 0.25 / 5 + 0.5 * 0.20)
    env.reset(task_type="task4", seed=0)
    for _ in range(9):
        env.step(SOLVE)
    info = env.step({"action_type": "finish"}).info
    assert info["score"] == pytest.approx(info["metrics"]["right_work"] * 0.9, abs=1e-4)
    assert OTHER.grading["costs"]["solve_independently"] == 5


@pytest.mark.parametrize("task", ["task3", "task4"])
def test_interleaved_games_leave_each_other_alone(task):
    options = {"task_type": task, "seed": 3}
    alone = [play(Environment(spec), SPEC.policy("bayes"), options) for spec in (SPEC, OTHER)]
    envs = [Environment(SPEC), Environment(OTHER)]
    for env in envs:
        env.reset(**options)
    while running := [pair for pair in zip(envs, alone, strict=True) if not pair[0].done]:
        for env, record in running:
            env.step(record.actions[len(env.moves)])
    assert [env.record("bayes") for env in envs] == alone
    assert alone[0].rewards != alone[1].rewards


@pytest.mark.parametrize("task", ["task3", "task4"])
def test_the_standard_specs_bayes_plays_them_well(task):
    def score(policy):
        runs = ({"task_type": task, "split": "train", "seed": seed} for seed in range(12))
        return fmean(play(Environment(OTHER), SPEC.policy(policy), each).score for each in runs)

    assert score("bayes") > max(0.6, score("blind_trust") + 0.15)


def test_the_default_difficulty_and_the_curriculum_come_from_the_rules():
    env, policy = Environment(OTHER), SPEC.policy("oracle_lite")
    record = play(env, policy, {"seed": 0, "difficulty_profile": {"budget_cut": 1}})
    assert (env.state().difficulty_profile.trigger_stakes, env.state().budget) == (0.60, 49)
    assert replay(OTHER, record).verdict == "match"
    triggers = []
    for seed in range(3):
        play(env, policy, {"seed": seed, "adaptive": True})
        triggers.append(env.state().difficulty_profile.trigger_stakes)
    assert triggers == [0.60, 0.60, 0.55]
    env.reset(scenario_id="SCN-TASK3-001")
    assert env.episode.scenario == named_scenario("task3", 0, rules=RULES)


@pytest.mark.parametrize("task", IMMEDIATE_TASKS)
def test_the_batch_engine_plays_them_as_the_ordinary_one_does(task):
    engine, random = BatchEngine(task, rules=RULES), np.random.default_rng(0)
    envs = [SentinelEnv(rules=RULES) for _ in range(12)]
    engine.reset(range(len(envs)))
    for seed, env in enumerate(envs):
        env.reset(task_type=task, split="train", seed=seed, reward_mode="delta")
    while not engine.done.all():
        moves = random.integers(len(WORK_MOVES), size=len(envs))
        pairs = zip(envs, moves, strict=True)
        rewards = [0 if env.done else env.step(WORK_MOVES[move]).reward for env, move in pairs]
        assert engine.step(moves).tolist() == rewards
        expected = [features(env.result().observation) for env in envs]
        np.testing.assert_array_equal(engine.features(), expected)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"wasted_move_cost": 0}, "costs at least 1"),
        ({"critical_stakes": 0.5}, "stakes rise"),
        ({"trigger_stakes": 0.3}, "trigger_stakes"),
        ({"delayed": replace(STANDARD.delayed, checkpoints=7)}, "each checkpoint"),
        ({"curriculum": replace(STANDARD.curriculum, budget_cut=Notch(1, 0, 9))}, "budget_cut"),
    ],
)
def test_rules_that_cannot_be_honoured_are_refused(changes, cause):
    with pytest.raises(InvalidInputError, match=cause):
        build_spec(replace(STANDARD, **changes))


def test_the_batch_engine_refuses_numbers_too_large_for_it():
    with pytest.raises(InvalidInputError, match="cost at most 7"):
        BatchEngine(rules=replace(STANDARD, verify_cost=6))


@pytest.mark.parametrize("task", ["task3", "task4"])
def test_an_environment_can_be_copied(task):
    env = SentinelEnv()
    env.reset(task_type=task, seed=0)
    assert deepcopy(env).step(SOLVE) == env.step(SOLVE)


def test_the_spec_loads_without_numpy_or_the_noise_table():
    script = (
        "import sys; sys.modules['gymnasium'] = sys.modules['numpy'] = None;"
        "from sentinel_env.trust.spec import SPEC;"
        "assert 'quantiles' not in vars(SPEC.rules.confidence)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
