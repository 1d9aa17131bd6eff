"""What the replies to the pool's current turns earn. No torch."""

from collections.abc import Sequence
from itertools import islice

from sentinel_env.core.fields import MAX_SEED
from sentinel_env.training.grpo.game import ModelReply, Player
from sentinel_env.training.grpo.pool import EpisodePool
from sentinel_env.training.grpo.settings import GrpoSettings


def group_rewards(
    pool: EpisodePool,
    groups: Sequence[Sequence[ModelReply]],
    settings: GrpoSettings,
    player: Player,
) -> list[list[float]]:
    """A reward for each reply of each episode's group, not yet centred.

    A move value is given less that of the reference policy's move, so that its curve shows the
    model's progress and not which episodes were going well.
    """
    game, turns = pool.game, list(zip(pool.rollouts, groups, strict=True))
    if settings.reward == "move_values":
        seed = pool.draws("deals").below(MAX_SEED)
        valued = (game.values(rollout, group, settings.deals, seed) for rollout, group in turns)
        return [[-loss for loss in each.losses] for each in valued]
    branches = [(rollout, reply) for rollout, group in turns for reply in group]
    scores = iter(game.rewards(branches, player if settings.finish_with == "model" else None))
    return [list(islice(scores, len(group))) for group in groups]
