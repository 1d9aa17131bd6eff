"""What a review holds, and what an environment is given and returns to make one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.fields import Frozen
from sentinel_env.core.models import ActionT, ObservationT, rounded
from sentinel_env.core.scores import MAX_SCORE

REVIEW_FORMAT = 1
UNUSABLE_REPLY = "gives a reply that cannot be played"
_EXCERPT_LENGTH = 240


class MoveReview(Frozen):
    """One move of a finished episode.

    Attributes:
        step: Its number, from 1.
        asked: What it answered.
        move: What was played.
        better: The better move, if this one was a clear mistake.
        why: The reason, if it was.
        loss: The score that it gave up. A move that beats the reference policy's is below 0.
        error: The standard error of `loss`: 0 where that is exact, and None after only one deal.
        habit: The kind of mistake that its loss counts toward.
    """

    step: int
    asked: str
    move: str
    better: str | None = None
    why: str | None = None
    loss: float = 0.0
    error: float | None = 0.0
    habit: str | None = None


class Habit(Frozen):
    """A kind of mistake.

    Attributes:
        habit: What the player does, such as "skips a subtask".
        moves: How many moves did it, in all.
        cost: The score that they gave up, as a mean over the episodes.
    """

    habit: str
    moves: int
    cost: float


class EpisodeReview(Frozen):
    """What each move of a finished episode cost.

    Attributes:
        format_version: The version of this format.
        env: The environment's name.
        task_type: The task.
        tier: The tier.
        seed: The seed.
        policy: Who played, if known.
        score: The final score.
        summary: What happened, in a sentence or two.
        method: How the losses were measured.
        loss: Their sum.
        moves: Every move, in order.
        habits: The habits that cost something, the costliest first.
    """

    format_version: int = REVIEW_FORMAT
    env: str
    task_type: str
    tier: int
    seed: int
    policy: str | None
    score: float
    summary: str
    method: str
    loss: float
    moves: list[MoveReview]
    habits: list[Habit]


class Mistake(NamedTuple):
    """A move in words: the kind of mistake, what to play instead, and the reason."""

    habit: str
    better: str
    why: str


@dataclass(frozen=True)
class Turn(Generic[ActionT, ObservationT]):
    """One move as it was played. `action` is None, and `move` the raw reply, if it held none."""

    step: int
    before: ObservationT
    action: ActionT | None
    move: str
    after: ObservationT

    def reviewed(self, asked: str, mistake: Mistake | None = None, loss: float = 0.0) -> MoveReview:
        """A wasted move is one habit in every environment, and its reason leads with the cause."""
        shown = MoveReview(step=self.step, asked=excerpt(asked), move=excerpt(self.move), loss=loss)
        if mistake is None:
            return shown
        if problem := self.after.last_action_error:
            why = f"The move was wasted: {problem.rstrip('.')}. {mistake.why}".rstrip()
            mistake = Mistake(UNUSABLE_REPLY, mistake.better, why)
        return shown.model_copy(update=mistake._asdict())


class Findings(NamedTuple):
    """An environment's part of an `EpisodeReview`."""

    summary: str
    method: str
    moves: list[MoveReview]


# From the finished episode, its turns, and the number of deals if the caller chose one.
Reviewer = Callable[[AnyEnvironment, Sequence[Turn[ActionT, ObservationT]], int | None], Findings]


def against_the_key(env: AnyEnvironment, summary: str, moves: Sequence[MoveReview]) -> Findings:
    """For moves whose losses are the rewards that they missed, on any scale."""
    missed, shortfall = sum(move.loss for move in moves), max(0, MAX_SCORE - env.outcome().score)
    scale = shortfall / missed if missed else 0.0
    return Findings(
        summary,
        "Each decision is compared with the right one. The score's distance from "
        f"{MAX_SCORE} is shared among the moves, by the reward that each one missed.",
        [move.model_copy(update={"loss": rounded(move.loss * scale)}) for move in moves],
    )


def habits_of(moves: Iterable[MoveReview], episodes: int) -> list[Habit]:
    """Unclear and negative losses count too. Leaving them out would add the noise up."""
    losses: dict[str, list[float]] = defaultdict(list)
    for move in moves:
        if move.habit:
            losses[move.habit].append(move.loss)
    habits = (
        Habit(habit=habit, moves=len(each), cost=rounded(sum(each) / episodes))
        for habit, each in losses.items()
    )
    return sorted((each for each in habits if each.cost > 0), key=lambda each: -each.cost)


def excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _EXCERPT_LENGTH else f"{line[: _EXCERPT_LENGTH - 3]}..."
