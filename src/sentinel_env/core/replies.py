"""Finding the action in a model's raw reply."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import validate
from sentinel_env.core.models import ActionT

T = TypeVar("T")

_THINK_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_THINK_START = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False)
# Each failed try may read the whole reply, so the tries are bounded.
_MAX_TRIES = 32


def strip_thinking(reply: str) -> str:
    """What follows the last think block. A block that was cut off holds no answer."""
    return _THINK_START.split(_THINK_END.split(reply)[-1], maxsplit=1)[0].strip()


def json_objects(reply: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects in a reply, whether bare, fenced or amid prose."""
    position = 0
    for _ in range(_MAX_TRIES):
        start = _OBJECT_START.search(reply, position)
        if start is None:
            return
        try:
            found, position = _DECODER.raw_decode(reply, start.start())
        except (ValueError, RecursionError):
            position = start.end()
        else:
            yield found
    raise InvalidInputError(f"the reply holds {_MAX_TRIES} or more JSON objects; give one")


def json_actions(reply: str, model: type[ActionT], key: str) -> list[ActionT]:
    """Find the actions that a reply gives as JSON, bare or under "action".

    Args:
        reply: The model's text.
        model: The action model.
        key: The field that marks an object as an action.

    Returns:
        The actions, in the reply's order.

    Raises:
        InvalidInputError: One of them is malformed, or the reply holds too many objects.
    """
    unwrapped = (
        found["action"] if isinstance(found.get("action"), dict) else found
        for found in json_objects(reply)
    )
    return [validate(model, found) for found in unwrapped if key in found]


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
        raise InvalidInputError("the reply names several different actions; give exactly one")
    return found[-1]
