"""The episodes that the model is in the middle of. Each of their turns becomes one GRPO group."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from sentinel_env.core.documents import read_document
from sentinel_env.core.draws import Draws
from sentinel_env.core.fields import MAX_SEED, validate
from sentinel_env.core.reports import save_report
from sentinel_env.training.grpo.game import Game, ModelReply


class _SavedPool(BaseModel):
    format_version: Literal[1] = 1
    turn: int
    episodes: list[tuple[int, list[ModelReply]]]


class EpisodePool:
    """`size` episodes from the train split. `process` keeps each process's episodes its own."""

    def __init__(self, game: Game, size: int, seed: int, process: int = 0) -> None:
        self.game, self.seed, self.process, self.turn = game, seed, process, 0
        self.rollouts = []
        draws = self.draws("opening")
        for place in range(size):
            # The teacher plays the first episodes part way, or a batch would hold one stage alone.
            episode_seed = draws.below(MAX_SEED)
            opening = game.teacher_replies(episode_seed)
            self.rollouts.append(game.open(episode_seed, opening[: len(opening) * place // size]))

    def draws(self, purpose: str) -> Draws:
        return Draws(self.seed, f"grpo {purpose}", self.process, self.turn)

    def advance(self, groups: Sequence[Sequence[ModelReply]]) -> list[float]:
        """Play one reply of each group, whatever its reward. Gives the scores of those that end."""
        draws, scores = self.draws("advance"), []
        for place, (rollout, replies) in enumerate(zip(self.rollouts, groups, strict=True)):
            rollout.play(draws.choice(replies))
            if rollout.done:
                scores.append(rollout.score)
                self.game.release(rollout)
                self.rollouts[place] = self.game.open(draws.below(MAX_SEED))
        self.turn += 1
        return scores

    def save(self, checkpoint: Path) -> None:
        episodes = [(rollout.seed, rollout.replies) for rollout in self.rollouts]
        saved = _SavedPool(turn=self.turn, episodes=episodes)
        save_report(saved, pool_file(checkpoint, self.process), indent=None)

    def restore(self, checkpoint: Path) -> None:
        path = pool_file(checkpoint, self.process)
        saved = validate(_SavedPool, read_document(path), str(path))
        self.game.release(*self.rollouts)
        self.turn = saved.turn
        self.rollouts = [self.game.open(seed, replies) for seed, replies in saved.episodes]


def pool_file(checkpoint: Path, process: int) -> Path:
    return checkpoint / f"episodes-{process}.json"
