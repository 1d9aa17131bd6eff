"""The JSON objects in a reply."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import validate
from sentinel_env.core.models import ActionT

_OBJECT_START = re.compile(r'\{\s*+"')
_DECODER = json.JSONDecoder(strict=False)
_MAX_TRIES = 32
_MAX_VALUES = 20_000
# A broken object may hold a sound one, so its text is read again, but only this much more.
_SPARE_CHARACTERS = 200_000


def _located(reply: str) -> Iterator[tuple[range, dict[str, Any]]]:
    position, allowance = 0, len(reply) + _SPARE_CHARACTERS
    for tries in range(_MAX_TRIES):
        opening = _OBJECT_START.search(reply, position)
        if opening is None:
            return
        start = opening.start()
        if not tries and reply.count(",", start) > _MAX_VALUES:
            raise InvalidInputError(f"the reply has over {_MAX_VALUES} commas in or after JSON")
        try:
            found, position = _DECODER.raw_decode(reply, start)
        except (ValueError, RecursionError) as error:
            stopped = isinstance(error, json.JSONDecodeError) and "Unterminated" not in error.msg
            allowance -= (vars(error)["pos"] if stopped else len(reply)) - start
            if allowance < 0:
                raise InvalidInputError("the reply holds too much broken JSON") from None
            position = opening.end()
        else:
            yield range(start, position), found
    raise InvalidInputError(f"the reply holds {_MAX_TRIES} or more JSON objects; give one")


def json_objects(reply: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects in a reply, whether bare, fenced or amid prose."""
    return (found for _, found in _located(reply)) if "{" in reply else iter(())


def json_spans(reply: str) -> list[range]:
    """Where those objects stand. A tag or a label inside one is only text."""
    spans: list[range] = []
    with suppress(InvalidInputError):
        spans.extend(span for span, _ in _located(reply))
    return spans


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
