"""A playout from the middle of an episode must equal the ordinary episode on the same deal."""

import numpy as np
import orjson
import pytest

from sentinel_env import make
from sentinel_env.core.draws import Draws, draw
from sentinel_env.trust.immediate.batch.tables import tables_under
from sentinel_env.trust.immediate.specialists import profiles_under
from sentinel_env.trust.immediate.values.deals import Hands
from sentinel_env.trust.immediate.values.playout import Playout, Question
from sentinel_env.trust.immediate.values.valuing import follow, learned_action


def true_hands(episode):
    """The episode's own cast and luck, as one deal."""
    cast, profiles = episode.cast, profiles_under(episode.rules.immediate.profiles)
    calls = range(5 * tables_under(episode.rules).call_limit)
    return Hands(
        np.array([[profiles.index(each) for each in cast.profiles]], np.uint8),
        np.array([cast.costs], np.uint8),
        np.array([[draw(cast._call_key, call) for call in calls]], np.uint64),
    )


def wandering_reply(env, draws):
    """Any kind of move, on any ready subtask."""
    seen = env.result().observation
    if draws.chance(0.08):
        return draws.choice(["recheck", "delegate S0 on T99", "finish"])
    replies = env.spec.legal_replies(seen)
    reply = draws.choice(replies[:5] if draws.chance(0.6) else replies)
    return f"{reply} on {draws.choice(seen.ready_subtasks).id}"


def score_after(env, reply):
    branch = env.rewound(len(env.moves))
    branch.advance({"text": reply})
    while not branch.done:
        branch.advance(learned_action(branch))
    return branch.outcome().score


@pytest.mark.parametrize(
    "options",
    [
        {"task_type": "task1"},
        {"task_type": "task2", "split": "train"},
        {"task_type": "task3", "split": "train"},
        {"task_type": "task3", "tier": 2},
        {"task_type": "task3", "difficulty_profile": {"trigger_stakes": 0.5, "budget_cut": 4}},
    ],
    ids=lambda options: orjson.dumps(options).decode(),
)
def test_a_playout_on_the_true_deal_scores_what_the_episode_does(options):
    env, draws = make("trust"), Draws(len(str(options)), "wandering")
    env.reset(**options, seed=1)
    onlooker, hands = follow(env), true_hands(env.episode)
    questions, expected = [], []
    while not env.done:
        reply = wandering_reply(env, draws)
        choice = onlooker.choice(env.spec.read_reply(reply))
        questions.append(Question(onlooker.position(), [choice], hands))
        expected.append(score_after(env, reply))
        env.advance({"text": reply})
        onlooker.watch()
    assert Playout(env.episode).final_scores(questions).ravel().tolist() == expected
