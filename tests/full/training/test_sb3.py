"""Stable-Baselines3 trains on the Gymnasium environments as they are."""

import gymnasium
import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env

TASK3 = "sentinel_env:Sentinel/Task3-v0"


@pytest.fixture(autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def scores_of(model):
    envs = gymnasium.make_vec(TASK3, 500, split="test")
    features, _ = envs.reset(seed=0)
    scores, playing = np.zeros(500), np.ones(500, bool)
    while playing.any():
        features, rewards, done, _, _ = envs.step(model.predict(features)[0])
        scores += rewards * playing
        playing &= ~done
    return scores


def test_ppo_with_its_default_settings_improves_on_task3():
    model = PPO("MlpPolicy", gymnasium.make(TASK3), seed=0, device="cpu")
    before = scores_of(model)
    gain = scores_of(model.learn(20_000)) - before
    assert gain.mean() > 4 * gain.std() / np.sqrt(len(gain))


@pytest.mark.parametrize("task", [3, 4])
def test_sb3s_checker_and_helpers_accept_the_ids(task):
    name = f"sentinel_env:Sentinel/Task{task}-v0"
    check_env(gymnasium.make(name))
    model = PPO("MlpPolicy", make_vec_env(name, 2, seed=0), n_steps=64, seed=0, device="cpu")
    model.learn(128)
    assert model.ep_info_buffer
    assert all(0 < episode["r"] < 1 for episode in model.ep_info_buffer)
