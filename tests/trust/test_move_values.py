"""Move values come from public history alone, in both games."""

from functools import cache
from itertools import count

import orjson
import pytest

from sentinel_env import (
    EpisodeStateError,
    InvalidInputError,
    make,
    move_rewards,
    review,
    value_moves,
)
from sentinel_env.core.play import play
from sentinel_env.core.values import Deals
from sentinel_env.trust.delayed.episode import DelayedEpisode
from sentinel_env.trust.delayed.policies.bayes import DelayedBayes
from sentinel_env.trust.delayed.values import playout
from sentinel_env.trust.delayed.values.deals import deal_again
from sentinel_env.trust.delayed.values.valuing import catch_up
from sentinel_env.trust.models import SentinelAction

MISSION = {
    "name": "mine",
    "subtasks": [{"id": "a", "description": "Plan", "domain": "PLAN", "stakes": 0.5}],
}


def after(replies, **options):
    env = make("trust")
    env.reset(**options)
    for reply in replies:
        env.advance({"text": reply})
    return env


@cache
def played(policy, **options):
    env = make("trust")
    play(env, env.spec.policy(policy), options)
    return env


@pytest.mark.parametrize("task", ["task3", "task4"])
def test_two_casts_with_one_public_history_get_the_same_values(task):
    by_history = {}
    for seed in count():
        env = after(["delegate S0", "verify S1"], scenario_id=f"SCN-{task}-001", seed=seed)
        other = by_history.setdefault(env.state().model_dump_json(), env)
        if other.episode.truth()["cast"] != env.episode.truth()["cast"]:
            break
    replies = ["delegate S0", "skip"]
    values = value_moves(env, replies, deals=2)
    assert values == value_moves(other, replies, deals=2)
    assert values.values != value_moves(env, replies, deals=2, seed=1).values


def test_the_attack_that_was_asked_for_is_not_known():
    peace, war = (
        after([], task_type="task4", seed=0, attack=name) for name in ("none", "unchecked")
    )
    assert value_moves(peace, [], deals=2) == value_moves(war, [], deals=2)


def test_a_lucky_blunder_is_still_a_blunder():
    """An untried slot takes a critical subtask unchecked, and happens to do it well."""
    for seed in range(100):
        env = after([], task_type="task3", seed=seed)
        while not env.done and env.result().observation.stakes_level < 0.85:
            env.advance({"text": "delegate S0"})
        if not env.done:
            *earlier, call = env.step({"text": "delegate S4"}).observation.history
            saboteur_unknown = all(each.outcome != "poison" for each in earlier)
            if saboteur_unknown and call.outcome == "right":
                break
    assert call.outcome == "right"
    while not env.done:
        env.advance({"text": "skip"})
    move = review(env.record(), deals=32).moves[call.step - 1]
    assert move.loss > 0.05
    assert move.habit == "trusts an untested slot at high stakes"
    assert "fails the whole mission" in move.why


@pytest.mark.parametrize("task", ["task2", "task4"])
def test_every_kind_of_wasted_move_is_worth_the_same(task):
    env = after([], task_type=task, seed=0)
    valued = value_moves(env, ["hmm", "delegate S0 on T99", "skip\nsolve", "recheck T01"], deals=2)
    assert len(set(valued.values)) == 1
    assert value_moves(env, [valued.reference], deals=2).losses == (0.0,)
    assert env.moves == []


def test_a_review_gives_the_losses_that_the_running_episode_gave():
    env = played("random", task_type="task3", seed=2)
    moves = review(env.record(), deals=8).moves
    for move in moves[::4]:
        (loss,) = value_moves(env.rewound(move.step - 1), [move.move], deals=8).losses
        assert move.loss == pytest.approx(loss, abs=1e-4)
    assert review(played("learned", task_type="task3", seed=2).record()).loss == 0


def test_rewards_are_centred_and_keep_their_scale():
    env, replies = after([], task_type="task3", seed=0), ["delegate S0", "skip", "skip", "hmm"]
    rewards, values = move_rewards(env, replies), value_moves(env, replies).values
    assert sum(rewards) == pytest.approx(0)
    assert rewards[0] - rewards[1] == pytest.approx(values[0] - values[1])
    assert move_rewards(env, ["skip"] * 3) == [0, 0, 0]


@pytest.mark.parametrize(("policy", "tier"), [("random", 0), ("heuristic", 2), ("bayes", 0)])
def test_every_deal_of_task4_shows_the_history_that_was_seen(policy, tier):
    whole = played(policy, task_type="task4", split="test", tier=tier, seed=5)
    env = whole.rewound(len(whole.moves) - 1)
    real, evidence = env.episode, catch_up(env).evidence
    hands = deal_again(evidence, Deals(deals=12))
    assert len({tuple(hand.outcomes) for hand in hands}) > 1
    for hand in hands:
        cast = playout.DealtCast(hand, evidence.results, real.rules)
        dealt, twin = DelayedEpisode(env.options, real.scenario, cast, real.rules), env.rewound()
        for move in map(orjson.loads, env.moves):
            dealt.act(SentinelAction(**move))
            twin.advance(move)
            assert playout.observe(dealt) == playout.observe(twin.episode)


def test_a_fork_of_bayes_leaves_it_as_it_was():
    whole = played("bayes", task_type="task4", seed=5)
    env, bayes = whole.rewound(), DelayedBayes()
    while not env.done:
        action = bayes(env.result().observation)
        if len(env.moves) % 12 == 11:
            branch, fork = env.rewound(len(env.moves)), bayes.fork()
            branch.advance({"text": "skip"})
            while not branch.done:
                branch.advance(fork(branch.result().observation))
        env.advance(action)
    assert env.moves == whole.moves


@pytest.mark.parametrize("task", ["task1", "task4"])
def test_your_own_mission_is_refused_by_name(task):
    env = after([], task_type=task, mission=MISSION)
    with pytest.raises(InvalidInputError, match="mission: the moves of your own mission"):
        value_moves(env)


def test_what_else_cannot_be_valued_is_refused():
    with pytest.raises(EpisodeStateError, match="has ended"):
        value_moves(played("learned", task_type="task3", seed=2))
    with pytest.raises(InvalidInputError, match="moves of triage cannot be valued"):
        value_moves(make("triage"))
    with pytest.raises(InvalidInputError, match="deals: "):
        value_moves(after([]), deals=0)
    with pytest.raises(InvalidInputError, match="replies: "):
        value_moves(after([]), "skip")
