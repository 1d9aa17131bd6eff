"""The values of moves in a running episode."""

from collections.abc import Sequence
from typing import cast

import orjson

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.values import Deals, Valuation
from sentinel_env.trust.immediate.episode import ImmediateEpisode
from sentinel_env.trust.immediate.policies.learned import shipped_policy
from sentinel_env.trust.immediate.values.deals import deal_again
from sentinel_env.trust.immediate.values.playout import Playout, Question
from sentinel_env.trust.immediate.values.position import Onlooker
from sentinel_env.trust.models import SentinelAction


def follow(twin: AnyEnvironment) -> Onlooker:
    """An onlooker for an episode that has just started."""
    if twin.options.mission:
        raise InvalidInputError(
            "mission: the moves of your own mission cannot be valued, since the batch engine "
            "plays only the named and generated ones"
        )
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
