"""Each shortcut on the hot path gives what the plain way gives."""

from copy import deepcopy
from dataclasses import FrozenInstanceError, asdict, dataclass

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.core import actions
from sentinel_env.core.fields import quick_maker
from sentinel_env.trust.missions.structure import Rates
from sentinel_env.trust.models import SentinelAction
from support.playing import SKIP


@pytest.mark.parametrize("slots", [False, True])
def test_a_quickly_made_value_is_the_frozen_one(slots):
    @dataclass(frozen=True, slots=slots)
    class Pair:
        left: int
        right: str

    made = quick_maker(Pair)(1, right="a")
    assert type(made) is Pair
    assert {made, deepcopy(made)} == {Pair(1, "a")}
    with pytest.raises(FrozenInstanceError):
        made.left = 2


def test_plain_rates_are_all_the_fields():
    rates = Rates("quick", 1, {"PLAN": 0.5}, 0.1)
    assert rates.plain() == asdict(rates)
    assert rates.plain()["accuracy"] is not rates.accuracy


def test_a_repeated_action_is_not_confused_with_an_equal_one():
    env = make()
    env.reset(seed=1)
    for note in (1, 1.0, 1):
        env.step({**SKIP, "reasoning": note})
    assert [move.count(b'"1.0"') for move in env.moves] == [0, 1, 0]
    with pytest.raises(InvalidInputError, match="reasoning"):
        env.step({**SKIP, "reasoning": True})
    env.step(SKIP)
    other = make("guardrail")
    other.reset()
    with pytest.raises(InvalidInputError, match="action_type"):
        other.step(SKIP)


def test_few_actions_are_kept_and_no_long_one(monkeypatch):
    monkeypatch.setattr(actions, "_SEEN", {})
    monkeypatch.setattr(actions, "_MOST_SEEN", 3)
    for note in (*"abcde", "long" * 100):
        actions.check_move(SentinelAction, {**SKIP, "reasoning": note})
    assert [action.reasoning for action, _ in actions._SEEN.values()] == ["d", "e"]
