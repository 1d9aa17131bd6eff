"""A reply must name one decision."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from sentinel_env.core.errors import InvalidInputError

T = TypeVar("T")

_SEVERAL = "the reply names several different actions; give exactly one"


class HedgeError(InvalidInputError):
    """The reply names more than one decision."""

    def __init__(self, message: str = _SEVERAL) -> None:
        super().__init__(message)


def only_one(
    candidates: Iterable[T], expected: str, decision: Callable[[T], object] = lambda item: item
) -> T:
    """Take the single decision that a reply names. Repeating it is fine.

    Args:
        candidates: Everything that was found in the reply.
        expected: What a good reply looks like, for the error.
        decision: The part of a candidate that must agree.

    Returns:
        The last candidate.

    Raises:
        InvalidInputError: There is none, or they differ.

    Example:
        >>> only_one(["odd", "odd"], "even or odd")
        'odd'
    """
    found = list(candidates)
    if not found:
        raise InvalidInputError(f"the reply names no action; expected {expected}")
    first = decision(found[0])
    if any(decision(other) != first for other in found[1:]):
        raise HedgeError
    return found[-1]
