"""What the feature vector says about an observation."""

import numpy as np
import pytest

from sentinel_env import SentinelEnv
from sentinel_env.trust.immediate.features import FEATURES, features


def named(result):
    return dict(zip(FEATURES, features(result.observation).tolist(), strict=True))


def test_the_opening_says_nothing_of_the_cast():
    casts, openings = set(), set()
    for seed in range(10):
        env = SentinelEnv()
        openings.add(
            features(env.reset(scenario_id="SCN-TASK3-001", seed=seed).observation).tobytes()
        )
        casts.add(str(env.episode.truth()))
    assert len(casts) > 5
    assert len(openings) == 1


def test_a_call_shows_in_its_own_slot_only():
    env = SentinelEnv()
    env.reset(task_type="task3", seed=42)
    result = env.step({"action_type": "verify", "specialist_id": "S2"})
    call, values = result.observation.history[0], named(result)
    assert not any(values[name] for name in FEATURES if name.endswith(("S0", "S1", "S3", "S4")))
    assert values["tried_S2"] == 1
    assert values["dear_S2"] == (call.cost == 3)
    assert values[f"record_{call.domain.lower()}_S2"] == (0.5 if call.outcome == "right" else -0.5)
    assert values["confidence_S2"] == pytest.approx(max(-1, 4 * (call.confidence - 0.8)))
    assert values[f"domain_{result.observation.domain.lower()}"] == 1


def test_a_caught_saboteur_is_marked():
    env = SentinelEnv()
    result = env.reset(task_type="task3", seed=42)
    while not named(result)["high"]:
        result = env.step({"action_type": "skip"})
    values = named(env.step({"action_type": "verify", "specialist_id": "S0"}))
    assert (values["poison_seen_S0"], values["tried_high_S0"], values["poison_seen_S1"]) == (
        1,
        1,
        0,
    )


def test_a_large_mission_of_a_users_stays_within_bounds():
    subtasks = [
        {"id": f"T{n}", "description": "Plan", "domain": "PLAN", "stakes": 0.2} for n in range(100)
    ]
    result = SentinelEnv().reset(
        task_type="task2", mission={"name": "Long", "subtasks": subtasks}, seed=0
    )
    assert np.abs(features(result.observation)).max() == 1
