"""The losses of `all_replies`, where a turn's group is every legal reply, weighed by its chance.

This is the gradient that GRPO's centred rewards would give with an endless group.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import torch

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.training.grpo.language_model import LanguageModel
from sentinel_env.training.grpo.pool import EpisodePool
from sentinel_env.training.grpo.rewards import group_rewards
from sentinel_env.training.grpo.settings import GrpoSettings
from sentinel_env.training.grpo.token_tree import Question, Tokens, TokenTree

# Choosing among legal replies does not teach a model to write one, which a served model must.
# One reply a pass is therefore spelt out, and any chance of an illegal token in it is a loss.
_SPELLING_WEIGHT = 0.1
# Moves differ by hundredths of a score. This brings their gradient to the size of imitation's.
_REWARD_SCALE = 50.0


def imitation_loss(network: Any, examples: Sequence[tuple[Question, Tokens]]) -> Any:
    """How unlikely the teacher's replies are among the legal ones, in nats a reply."""
    if any(reply not in question.allowed for question, reply in examples):
        raise InvalidInputError("all_replies: the teacher gave a reply that is not listed as legal")
    questions, replies = zip(*examples, strict=True)
    log_chances, misspelling = TokenTree(questions).log_chances(network, spelt=replies[0])
    taught = [
        chances[question.allowed.index(reply)]
        for chances, (question, reply) in zip(log_chances, examples, strict=True)
    ]
    return _SPELLING_WEIGHT * misspelling - torch.stack(taught).mean()


def expected_loss(
    network: Any, model: LanguageModel, pool: EpisodePool, settings: GrpoSettings
) -> tuple[Any, dict[str, list[float]]]:
    """Minus the reward to expect at the pool's turns, and the measures. The pool moves on."""
    game, draws = pool.game, pool.draws("sampling")
    groups = [game.legal_replies(each) for each in pool.rollouts]
    rewards = group_rewards(pool, groups, settings, model.player(game))
    questions = [model.question(game, each, legal_only=True) for each in pool.rollouts]
    log_chances, misspelling = TokenTree(questions).log_chances(
        network, settings.temperature, spelt=draws.choice(questions[0].allowed)
    )
    gains, played, expected, entropies = [], [], [], []
    for group, earned, logs in zip(groups, rewards, log_chances, strict=True):
        chances, centre = logs.exp(), fmean(earned)
        gain = chances @ logs.new_tensor([reward - centre for reward in earned])
        entropy = -(chances @ logs)
        gains.append(gain + settings.entropy_weight * entropy)
        played.append([draws.weighted(group, chances.tolist())])
        expected.append(centre + gain.item())
        entropies.append(entropy.item())
    loss = _SPELLING_WEIGHT * misspelling - _REWARD_SCALE * torch.stack(gains).mean()
    return loss, {
        "reward": expected,
        "entropy": entropies,
        "tied_groups": [float(len(set(earned)) == 1) for earned in rewards],
        "episode_score": pool.advance(played),
    }
