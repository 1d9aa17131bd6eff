"""Everything in a run but the model: the prompts, and rewards that tell replies apart."""

from dataclasses import dataclass
from statistics import fmean

from sentinel_env.core.draws import Draws
from sentinel_env.evaluation.llm import Messages
from sentinel_env.training.grpo.game import Game, ModelReply

_UNREADABLE_REPLY = "Let me think about it."


@dataclass(frozen=True)
class DryEpisode:
    """The teacher's episode. `spread` is the mean gap between a group's best and worst reward."""

    seed: int
    first_prompt: Messages
    first_reply: ModelReply
    turns: int
    score: float
    turns_with_signal: int
    spread: float


def dry_episode(game: Game, seed: int, deals: int | None = None) -> DryEpisode:
    """At each turn, reward the teacher's reply, a random legal one and an unreadable one.

    With `deals`, the rewards are move values.
    """
    replies, draws = game.teacher_replies(seed), Draws(seed, "grpo dry run")
    rollout = game.open(seed)
    prompt, spreads = game.prompt(rollout), []
    for reply in replies:
        group = (reply, draws.choice(game.legal_replies(rollout) or [reply]), _UNREADABLE_REPLY)
        rewards = (
            game.values(rollout, group, deals, seed).values
            if deals
            else game.rewards([(rollout, each) for each in group])
        )
        spreads.append(max(rewards) - min(rewards))
        rollout.play(reply)
    game.release(rollout)
    with_signal = sum(spread > 0 for spread in spreads)
    return DryEpisode(
        seed, prompt, replies[0], len(replies), rollout.score, with_signal, fmean(spreads)
    )
