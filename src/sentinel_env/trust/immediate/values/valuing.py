"""The values of moves in a running episode, and the losses of a finished one's."""

from collections.abc import Sequence
from typing import cast

import orjson

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.values import Deals, Valuation
from sentinel_env.trust.immediate.episode import ImmediateEpisode
from sentinel_env.trust.immediate.policies.learned import shipped_policy
from sentinel_env.trust.immediate.values.deals import deal_again
from sentinel_env.trust.immediate.values.playout import Playout, Question
from sentinel_env.trust.immediate.values.position import Onlooker
from sentinel_env.trust.models import SentinelAction
from sentinel_env.trust.valuing import Comparison, TrustTurn, Valuing, refuse_own_mission

# Bounds the memory of one playout.
_MAX_DEALS_AT_ONCE = 2048


def follow(twin: AnyEnvironment) -> Onlooker:
    """An onlooker for an episode that has just started."""
    refuse_own_mission(twin)
    return Onlooker(cast(ImmediateEpisode, twin.episode))


def learned_action(env: AnyEnvironment) -> SentinelAction:
    return cast(SentinelAction, shipped_policy()(env.result().observation))


def value_actions(
    env: AnyEnvironment, actions: Sequence[SentinelAction | None], deals: Deals
) -> Valuation[SentinelAction]:
    twin = env.rewound()
    onlooker = follow(twin)
    for move in env.moves:
        twin.advance(orjson.loads(move))
        onlooker.watch()
    reference, position = learned_action(twin), onlooker.position()
    choices = [onlooker.choice(action) for action in (*actions, reference)]
    distinct = list(dict.fromkeys(choices))
    question = Question(position, distinct, deal_again(position, deals, onlooker.episode.rules))
    means = Playout(onlooker.episode).final_scores([question]).mean(axis=1).tolist()
    *values, reference_value = (means[distinct.index(choice)] for choice in choices)
    return Valuation(values, reference, reference_value)


def compare_moves(
    env: AnyEnvironment, turns: Sequence[TrustTurn], deals: Deals
) -> list[Comparison]:
    twin = env.rewound()
    onlooker, comparisons, questions = follow(twin), [], {}
    for number, (turn, move) in enumerate(zip(turns, env.moves, strict=True)):
        reference, position = learned_action(twin), onlooker.position()
        choices = [onlooker.choice(turn.action), onlooker.choice(reference)]
        if choices[0] != choices[1]:
            hands = deal_again(position, deals, onlooker.episode.rules)
            questions[number] = Question(position, choices, hands)
        odds = (onlooker.odds(choice, position) for choice in choices)
        comparisons.append(Comparison(reference, (), *odds))
        twin.advance(orjson.loads(move))
        onlooker.watch()
    playout, numbers, size = (
        Playout(onlooker.episode),
        [*questions],
        _MAX_DEALS_AT_ONCE // deals.deals,
    )
    for batch in (numbers[start : start + size] for start in range(0, len(numbers), size)):
        scores = playout.final_scores([questions[number] for number in batch])
        for number, losses in zip(batch, (scores[1::2] - scores[::2]).tolist(), strict=True):
            comparisons[number] = comparisons[number]._replace(losses=losses)
    return comparisons


VALUING = Valuing("learned", 64, value_actions, compare_moves)
