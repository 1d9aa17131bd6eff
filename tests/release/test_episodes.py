"""Episodes recorded from version 1.0.0: every observation, prompt, reward, metric and move."""

import pytest

from sentinel_env import Environment
from sentinel_env.evaluation import play
from support.release import departures, pinned, pinned_episodes, spec_of, transcript

ENVIRONMENTS = pinned("environments")


@pytest.mark.parametrize("env", ENVIRONMENTS)
def test_the_same_moves_show_and_earn_the_same(env):
    episodes = pinned_episodes(env)
    covered = {
        (each["record"]["options"]["task_type"], each["options"].get("split")) for each in episodes
    }
    assert covered >= {
        (task, split) for task in ENVIRONMENTS[env]["tasks"] for split in ("train", "test")
    }
    for old in episodes:
        new = transcript(spec_of(old), old["options"], old["actions"])
        kept = {key: old[key] for key in new if key in old}
        assert list(departures(kept, new))[:3] == [], old["options"]


@pytest.mark.parametrize("env", ENVIRONMENTS)
def test_each_policy_makes_the_same_moves(env):
    for old in filter(lambda each: each["policy"], pinned_episodes(env)):
        spec = spec_of(old)
        record = play(Environment(spec), spec.policy(old["policy"]), old["options"])
        assert record.actions == old["actions"], (old["policy"], old["options"])


def test_a_lost_or_changed_value_is_a_departure_and_a_new_key_is_not():
    old = {"a": [{"b": 1, "c": 2}], "d": [1]}
    new = {"a": [{"b": 0, "e": 3}], "d": [1, 2], "f": 4}
    assert list(departures(old, new)) == [
        ".a[0].b was 1, and is 0",
        ".a[0].c is gone",
        ".d was [1], and is [1, 2]",
    ]
