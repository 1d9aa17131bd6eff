"""What a run found, which is also the format of its report.json."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from sentinel_env.core.models import rounded
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.results import Difference, Result

STAGES = ("before", "warm_start", "grpo")
UNREADABLE = "unreadable"
_MOVES_LISTED = 15
_MOVE_WIDTH = 40


class GrpoStep(BaseModel):
    """One optimiser step. `episode_score` is the mean of the model's episodes that ended in it."""

    reward: float
    episode_score: float | None
    tied_groups: float
    entropy: float


class MoveMix(BaseModel):
    """What a policy played. `shares` lists its commonest moves, so that a collapse shows."""

    moves: int
    readable: float
    shares: dict[str, float]


class GrpoReport(BaseModel):
    """What a GRPO run measured, as saved in its report.json.

    Attributes:
        format_version: The version of this format.
        env: The environment's name.
        options: The reset options that were given.
        settings: The run's `GrpoSettings`, without `resume`.
        results: Test scores of the baselines, then of each stage that ran: `before`,
            `warm_start` and `grpo`. It is empty if `episodes` was 0.
        differences: The score gap, paired by seed, between each two of those.
        mixes: The commonest moves of each of those, by name.
        warm_start_losses: The loss at each step of the warm start.
        steps: The reward and other statistics of each GRPO step.
        cpu_seconds: The first process's CPU time in each part of the run, over all its sittings.
    """

    format_version: Literal[1] = 1
    env: str
    options: dict[str, Any]
    settings: dict[str, Any]
    results: list[Result]
    differences: list[Difference]
    mixes: dict[str, MoveMix]
    warm_start_losses: list[float]
    steps: list[GrpoStep]
    cpu_seconds: dict[str, float] = {}


def move_mix(spec: AnySpec, records: Sequence[EpisodeRecord]) -> MoveMix:
    counts = Counter(
        UNREADABLE if UNREADABLE in action else spec.describe_move(action)[:_MOVE_WIDTH]
        for record in records
        for action in record.actions
    )
    total = counts.total()
    return MoveMix(
        moves=total,
        readable=rounded(1 - counts[UNREADABLE] / total),
        shares={move: rounded(times / total) for move, times in counts.most_common(_MOVES_LISTED)},
    )
