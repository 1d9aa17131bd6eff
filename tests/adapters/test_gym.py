"""The Gymnasium environments, made as users make them."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from sentinel_env import InvalidInputError, SentinelEnv
from sentinel_env.adapters.gym_vector import SentinelVectorEnv
from sentinel_env.trust.delayed.features import FINISH, FIRST_RECHECK


def name(task):
    return f"sentinel_env:Sentinel/Task{task}-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task", [1, 2, 3, 4])
def test_gymnasiums_checker_has_no_complaint(task):
    check_env(gymnasium.make(name(task)).unwrapped)


@pytest.mark.parametrize("task", [1, 2, 3, 4])
def test_rewards_add_up_to_the_score_of_the_ordinary_episode(task):
    env = gymnasium.make(name(task), split="test")
    env.action_space.seed(0)
    for seed in range(8):
        env.reset(seed=seed)
        total, done = 0.0, False
        while not done:
            features, reward, done, truncated, info = env.step(env.action_space.sample())
            assert features in env.observation_space
            assert not truncated
            assert ("truth" in info) == done
            total += reward
        ordinary = SentinelEnv()
        ordinary.reset(task_type=f"task{task}", split="test", seed=seed)
        for action in env.unwrapped.game.record().actions:
            ordinary.step(action)
        assert total == pytest.approx(ordinary.outcome().score)


@pytest.mark.parametrize(
    "opening",
    [
        "import gymnasium",
        "import sentinel_env, gymnasium;"
        "assert not any('sentinel' in type(finder).__module__ for finder in sys.meta_path)",
    ],
    ids=["gymnasium first", "sentinel_env first"],
)
def test_the_ids_work_whichever_is_imported_first(opening):
    program = f"import sys; {opening}; gymnasium.make({name(3)!r}).reset(seed=1)"
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", program], check=True)


def test_make_vec_gives_the_batch_engine_and_matches_separate_environments():
    batch = gymnasium.make_vec(name(3), 6)
    separate = gymnasium.make_vec(name(3), 6, vectorization_mode="sync")
    assert isinstance(batch, SentinelVectorEnv)
    assert batch.observation_space == separate.observation_space
    np.testing.assert_array_equal(batch.reset(seed=5)[0], separate.reset(seed=5)[0])
    batch.action_space.seed(0)
    first_episode = np.ones(6, bool)
    while first_episode.any():
        actions = batch.action_space.sample()
        ours, theirs = batch.step(actions), separate.step(actions)
        for own, other in zip(ours[:4], theirs[:4], strict=True):
            np.testing.assert_array_equal(own[first_episode], other[first_episode])
        ending = ours[2] & first_episode
        assert ours[4]["seed"][ending].tolist() == (np.flatnonzero(ending) + 5).tolist()
        assert not ours[4]["seed"][~ours[2]].any()
        first_episode &= ~ending


def test_gymnasiums_statistics_see_each_restarted_episodes_score():
    envs = RecordEpisodeStatistics(gymnasium.make_vec(name(1), 8))
    envs.reset(seed=0)
    envs.action_space.seed(0)
    seeds = []
    for _ in range(60):
        features, _, done, _, info = envs.step(envs.action_space.sample())
        assert features in envs.observation_space
        if done.any():
            assert info["episode"]["r"][done] == pytest.approx(info["score"][done])
            seeds += info["seed"][done].tolist()
    assert len(set(seeds)) == len(seeds) > 24


def test_a_seed_fixes_a_vector_environments_later_episodes_too():
    envs = gymnasium.make_vec(name(1), 4)

    def play(seed):
        envs.reset(seed=seed)
        return [envs.step(np.zeros(4, int))[1].tolist() for _ in range(50)]

    assert play(3) == play(3) == play([3, 4, 5, 6]) != play(4)


@pytest.mark.parametrize("action", [-1, 12, 1.0, True, "0", None, np.array([1, 2])])
def test_a_bad_action_is_refused(action):
    env = gymnasium.make(name(3)).unwrapped
    env.reset(seed=0)
    with pytest.raises(InvalidInputError, match="action: should be a whole number, 0 to 11"):
        env.step(action)
    assert not env.game.moves


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: gymnasium.make(name(3), split="dev"), "split"),
        (lambda: gymnasium.make(name(3), task="task4"), "task4"),
        (lambda: gymnasium.make(name(3)).reset(options={"split": "test"}), "gymnasium.make"),
        (lambda: gymnasium.make_vec(name(3), 0), "num_envs"),
        (lambda: gymnasium.make_vec(name(3), 2).reset(seed=[1]), "expected 2 seeds"),
    ],
)
def test_bad_settings_are_refused_by_name(attempt, cause):
    with pytest.raises(InvalidInputError, match=cause):
        attempt()


def test_task4_rechecks_by_place_and_wastes_an_empty_place():
    env = gymnasium.make(name(4), attack="none").unwrapped
    env.reset(seed=0)
    env.step(0)
    features = dict(zip(env.feature_names, env.step(1)[0], strict=True))
    assert [features[f"present_review{place}"] for place in range(3)] == [1, 1, 0]
    before = env.game.result().observation

    env.step(FIRST_RECHECK + 2)
    wasted = env.game.result().observation
    assert "empty" in wasted.last_action_error
    assert wasted.budget_used == before.budget_used + 1

    env.step(FIRST_RECHECK + 1)
    call = env.game.result().observation.history[-1]
    assert (call.action, call.subtask_id) == ("recheck", before.oversight.review[1].subtask_id)
    assert env.step(FINISH)[2]
