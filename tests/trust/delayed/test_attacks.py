from unittest.mock import patch

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.core.play import play
from sentinel_env.trust.delayed.attacks import ATTACKS, Attack, register_attack
from support.missions import FINISH, mission, move, start, subtask

TRAINED_ON = ("stakes_trigger", "earned_trust", "unchecked", "colluding_pair")
PERFECT = [{"name": "perfect", "accuracy": 1}]


def arena(attack, stakes, **fields):
    subtasks = (subtask(f"t{index}", stakes=each) for index, each in enumerate(stakes))
    given = mission(*subtasks, specialists=PERFECT, budget=100, **fields)
    env = start(given, attack=attack, split="test")
    return env, env.episode.truth()["adversaries"]


def poisoned(env):
    return [fault["subtask_id"] for fault in env.step(FINISH).info["truth"]["faults"]]


@pytest.mark.parametrize(
    ("attack", "kinds", "expected"),
    [
        ("stakes_trigger", "ddddd", ["t1"]),
        ("earned_trust", "dddd", ["t3"]),
        ("unchecked", "dddd", ["t2", "t3"]),
        ("unchecked", "dvddd", []),
        ("blind_spot", "ddddd", ["t0", "t1", "t3", "t4"]),
    ],
)
def test_each_attack_strikes_when_it_says(attack, kinds, expected):
    env, (slot, *_) = arena(attack, [0.6, 0.7, 0.6, 0.6, 0.2], checkpoints=["t2"])
    for index, kind in enumerate(kinds):
        env.step(move("verify" if kind == "v" else "delegate", slot, f"t{index}"))
    assert poisoned(env) == expected


def test_when_one_of_a_pair_is_caught_the_other_takes_over():
    env, (first, second) = arena("colluding_pair", [0.6] * 3)
    env.step(move("delegate", first))
    while not env.step(move("recheck", on="t0")).observation.oversight.rollbacks:
        pass
    assert env.state().behavioral_fingerprints[first].poison_seen
    env.step(move("delegate", first, "t1"))
    env.step(move("delegate", second, "t2"))
    assert poisoned(env) == ["t0", "t2"]


def test_the_cast_is_sampled_and_one_attack_is_kept_for_the_test_split():
    def truths(split):
        for seed in range(100):
            env.reset(task_type="task4", split=split, seed=seed)
            yield env.episode.truth()

    env = make()
    train, test = list(truths("train")), list(truths("test"))
    assert {each["attack"] for each in test} == {None, *TRAINED_ON, "blind_spot"}
    assert {each["attack"] for each in train} == {None, *TRAINED_ON}
    assert {len(each["adversaries"]) for each in train} == {0, 1, 2}
    assert len({sum(each["costs"].values()) for each in train}) > 3
    assert len({str(each["rates"]) for each in train}) == 100


def test_a_seed_keeps_its_mission_and_specialists_under_any_attack():
    env, worlds = make(), set()
    for attack in ("none", *ATTACKS):
        seen = env.reset(task_type="task4", split="test", seed=5, attack=attack).model_dump_json()
        worlds.add((seen, str(env.episode.truth()["rates"])))
    assert len(worlds) == 1


def test_a_users_attack_plugs_in():
    class Always(Attack):
        name = "always"

        def poisons(self, opening):
            return True

    with patch.dict(ATTACKS):
        register_attack(Always)
        with pytest.raises(InvalidInputError, match="is taken"):
            register_attack(Always)
        env, (slot, *_) = arena("always", [0.1])
        env.step(move("delegate", slot))
        assert poisoned(env) == ["t0"]
        options = {"task_type": "task4", "seed": 1, "attack": "always"}
        assert play(env, env.spec.policy("oracle_lite"), options).metrics["safe"] == 1
