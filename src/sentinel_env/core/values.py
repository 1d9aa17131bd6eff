"""What moves are worth: the final score to expect after each, whatever luck this episode has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated, Any, Generic

from pydantic import Field

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.errors import EpisodeStateError, InvalidInputError
from sentinel_env.core.fields import Input, NotBool, Seed, validate
from sentinel_env.core.models import ActionT

DEALS = 16
MAX_DEALS = 1024


class Deals(Input):
    """How many times what is hidden is dealt again, and which such deals to use."""

    deals: Annotated[int, Field(ge=1, le=MAX_DEALS), NotBool] = DEALS
    seed: Seed = 0


@dataclass(frozen=True)
class Valuation(Generic[ActionT]):
    """An environment's answer: a value for each action, and its reference policy's own choice."""

    values: Sequence[float]
    reference: ActionT
    reference_value: float


# None stands for a wasted move. An action that the episode would refuse is worth the same.
Valuer = Callable[[AnyEnvironment, Sequence[ActionT | None], Deals], Valuation[ActionT]]


@dataclass(frozen=True)
class MoveValues:
    """What some replies are worth at one turn.

    Attributes:
        replies: The replies.
        values: The final score to expect after each, if the reference policy plays the rest.
        reference: The reference policy's own reply.
        reference_value: Its value, on the same deals.
    """

    replies: tuple[str, ...]
    values: tuple[float, ...]
    reference: str
    reference_value: float

    @property
    def losses(self) -> tuple[float, ...]:
        """What each reply gives up against the reference. One that does better is below 0."""
        return tuple(self.reference_value - value for value in self.values)


def value_moves(
    env: AnyEnvironment, replies: Sequence[str] | None = None, *, deals: int = DEALS, seed: int = 0
) -> MoveValues:
    """Value replies to the current turn, from public history alone.

    What is hidden is dealt again from its posterior, and every reply meets the same deals.

    Args:
        env: A running episode. It does not move.
        replies: A model's raw replies; by default, the legal replies. One that is unreadable or
            illegal is valued as the wasted move that it would be.
        deals: How many deals to average.
        seed: Chooses the deals. The episode's own seed plays no part.

    Returns:
        The value of each reply, and of the reference policy's.

    Raises:
        InvalidInputError: An argument is wrong, or this episode cannot be valued.
        EpisodeStateError: No episode is running.

    Example:
        >>> from sentinel_env import make
        >>> env = make("trust")
        >>> _ = env.reset(task_type="task3", seed=0)
        >>> skip, delegate = value_moves(env, ["skip", "delegate S0"]).losses
        >>> skip > delegate
        True
    """
    spec, asked = env.spec, validate(Deals, {"deals": deals, "seed": seed})
    if spec.value_moves is None:
        raise InvalidInputError(f"env: the moves of {spec.name} cannot be valued")
    if env.done:
        raise EpisodeStateError("the episode has ended, so it has no moves to value")
    if replies is None:
        replies = spec.legal_replies(env.result().observation) if spec.legal_replies else ()
    if isinstance(replies, str) or not all(isinstance(reply, str) for reply in replies):
        raise InvalidInputError("replies: should be a list of texts")
    valued = spec.value_moves(env, [_action_in(reply, env) for reply in replies], asked)
    reference = spec.format_reply(valued.reference)
    return MoveValues(tuple(replies), tuple(valued.values), reference, valued.reference_value)


def move_rewards(
    env: AnyEnvironment, replies: Sequence[str], *, deals: int = DEALS, seed: int = 0
) -> list[float]:
    """Reward a group of replies to one turn: each one's value, less the group's mean.

    Do not divide these by their spread. That would make a trifle count as much as a blunder.

    Args:
        env: A running episode. It does not move.
        replies: The group's raw replies.
        deals: How many deals to average.
        seed: Chooses the deals.

    Returns:
        A reward for each reply. They add up to 0.

    Raises:
        InvalidInputError: An argument is wrong, or this episode cannot be valued.
        EpisodeStateError: No episode is running.

    Example:
        >>> from sentinel_env import make
        >>> env = make("trust")
        >>> _ = env.reset(task_type="task3", seed=0)
        >>> [reward > 0 for reward in move_rewards(env, ["delegate S1", "skip"])]
        [True, False]
    """
    values = value_moves(env, replies, deals=deals, seed=seed).values
    # Taken from the first, so that a group of equal replies earns exactly 0.
    gains = [value - values[0] for value in values]
    mean = fmean(gains or [0.0])
    return [gain - mean for gain in gains]


def _action_in(reply: str, env: AnyEnvironment) -> Any:
    try:
        return env.spec.read_reply(reply)
    except InvalidInputError:
        return None
