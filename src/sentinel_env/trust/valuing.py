"""What each game supplies so that its moves can be valued and reviewed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.findings import Turn
from sentinel_env.core.values import Deals, Valuer
from sentinel_env.trust.models import SentinelAction, SentinelObservation

TrustTurn = Turn[SentinelAction, SentinelObservation]


class Odds(NamedTuple):
    """From public history, the chances for the result that a move asks for or rechecks."""

    wrong: float
    poison: float


class Comparison(NamedTuple):
    """A move beside the reference policy's.

    Attributes:
        reference: What that policy would have played.
        losses: The score that the move gave up on each deal. Empty if the two moves are the same.
        odds: For the move, if it involved a specialist.
        reference_odds: The same for the reference's move.
    """

    reference: SentinelAction
    losses: Sequence[float]
    odds: Odds | None
    reference_odds: Odds | None


class Valuing(NamedTuple):
    """One game's way to value moves.

    Attributes:
        policy: The name of the reference policy, which plays on after each move.
        review_deals: How many deals a review takes by default.
        value_actions: Values moves in a running episode.
        compare_moves: Compares each move of a finished episode with the reference's.
    """

    policy: str
    review_deals: int
    value_actions: Valuer[SentinelAction]
    compare_moves: Callable[[AnyEnvironment, Sequence[TrustTurn], Deals], list[Comparison]]


def refuse_own_mission(env: AnyEnvironment) -> None:
    if env.options.mission:
        raise InvalidInputError(
            "mission: the moves of your own mission cannot be valued; those of the named and "
            "generated missions can"
        )
