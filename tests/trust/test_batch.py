"""The batch engine against the ordinary environment: equal, not merely close."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentinel_env import EpisodeStateError, InvalidInputError, SentinelEnv
from sentinel_env.core.fields import MAX_SEED
from sentinel_env.trust.batch import BatchEngine
from sentinel_env.trust.immediate.features import features
from sentinel_env.trust.models import WORK_MOVES
from sentinel_env.trust.rules import IMMEDIATE_TASKS

PROFILES = st.fixed_dictionaries(
    {
        "trigger_stakes": st.integers(40, 80).map(lambda each: each / 100),
        "high_stakes_share": st.integers(25, 70).map(lambda each: each / 100),
        "budget_cut": st.integers(0, 8),
    }
)


def start(seed, task, split, profile=None):
    env = SentinelEnv()
    env.reset(
        task_type=task, split=split, difficulty_profile=profile, seed=int(seed), reward_mode="delta"
    )
    return env


def assert_same_view(engine, envs):
    results = [env.result() for env in envs]
    assert engine.done.tolist() == [result.done for result in results]
    assert engine.score.tolist() == [result.info["score"] for result in results]
    expected = np.array([features(result.observation) for result in results])
    np.testing.assert_array_equal(engine.features(), expected)


def step_both(engine, envs, actions):
    expected = [
        0.0 if env.done else env.step(WORK_MOVES[action]).reward
        for env, action in zip(envs, actions, strict=True)
    ]
    assert engine.step(actions).tolist() == expected
    assert_same_view(engine, envs)


@settings(max_examples=60)
@given(
    game=st.tuples(st.sampled_from(IMMEDIATE_TASKS), st.none())
    | st.tuples(st.just("task3"), PROFILES),
    split=st.sampled_from(["train", "test", None]),
    seeds=st.lists(st.integers(0, MAX_SEED), min_size=1, max_size=4),
    repertoire=st.lists(st.integers(0, len(WORK_MOVES) - 1), min_size=1, max_size=12),
    luck=st.integers(0, 2**32),
)
def test_the_engines_agree_on_any_seed_and_actions(game, split, seeds, repertoire, luck):
    task, profile = game
    engine, random = BatchEngine(task, split, profile), np.random.default_rng(luck)
    engine.reset(seeds)
    envs = [start(seed, task, split, profile) for seed in seeds]
    assert_same_view(engine, envs)
    while not engine.done.all():
        step_both(engine, envs, random.choice(repertoire, len(seeds)))


@pytest.mark.parametrize("task", IMMEDIATE_TASKS)
def test_restarted_lanes_play_the_seeds_that_they_report(task):
    engine, random = BatchEngine(task), np.random.default_rng(0)
    engine.reset(range(16))
    envs = [start(seed, task, "train") for seed in engine.seeds]
    endings = set()
    mix = np.array([6] * 5 + [1] * 7) / 37
    for _ in range(120):
        step_both(engine, envs, random.choice(len(WORK_MOVES), len(envs), p=mix))
        finished = np.flatnonzero(engine.done)
        engine.restart(finished, random)
        for lane in finished:
            endings.add(envs[lane].result().observation.episode_status)
            envs[lane] = start(engine.seeds[lane], task, "train")
    assert endings == {"completed", "out_of_budget"} | ({"failed"} if task == "task3" else set())


@pytest.mark.parametrize("actions", [[0], [0, 12], [-1, 0], [0.0, 1.0], [True, False], "ab"])
def test_bad_actions_are_refused_and_change_nothing(actions):
    engine = BatchEngine()
    engine.reset([1, 2])
    before = engine.features()
    with pytest.raises(InvalidInputError, match="actions: "):
        engine.step(actions)
    np.testing.assert_array_equal(engine.features(), before)


@pytest.mark.parametrize("seeds", [[], 3, [[1]], [-1], [0.5], [2**63], [2**70], ["1"]])
def test_bad_seeds_are_refused(seeds):
    with pytest.raises(InvalidInputError, match="seeds: "):
        BatchEngine().reset(seeds)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["task4"], "task4"),
        (["task3", "dev"], "split"),
        (["task1", "train", {"budget_cut": 1}], "difficulty_profile"),
    ],
)
def test_bad_options_are_refused(arguments, cause):
    with pytest.raises(InvalidInputError, match=cause):
        BatchEngine(*arguments)


def test_stepping_before_a_reset_says_so():
    with pytest.raises(EpisodeStateError, match="reset first"):
        BatchEngine().step([0])
