"""From what a player sends to a checked action, and the JSON that an episode keeps of it."""

from collections.abc import Mapping
from typing import Any, final

from pydantic_core import PydanticSerializationError

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import FreeText, validate
from sentinel_env.core.models import Action, ActionT

# The checked form of the actions that were sent lately, for models that are `often_repeated`.
_SEEN: dict[tuple[object, ...], tuple[Any, bytes]] = {}
_MOST_SEEN = 4096
_LONGEST_WORD = 32


@final
class Reply(Action):
    """A model's raw reply, which stands for the action in it."""

    text: str
    unreadable: FreeText | None = None  # set in records, where `text` may be cut short


def check_move(model: type[ActionT], given: object) -> tuple[ActionT, bytes] | Reply:
    """The action with its JSON, or else the reply that is still to be read."""
    if not isinstance(given, dict):  # asked first, as the two checks below are slow
        if isinstance(given, model):
            return given, encode_action(given)
        if not isinstance(given, Mapping):
            raise InvalidInputError(f"action: should be an object, got {quote(given)}")
    if "text" in given:
        return validate(Reply, given)
    if not model.often_repeated:
        return _check(model, given)
    key = (model, *given.items())
    try:
        return _SEEN[key]
    except (KeyError, TypeError):  # a TypeError is a value that cannot be hashed
        pass
    checked = _check(model, given)
    # Words only: they bound the memory, and 1, 1.0 and True would all be one key.
    if all(map(_is_word, given.values())):
        if len(_SEEN) >= _MOST_SEEN:
            _SEEN.clear()
        _SEEN[key] = checked
    return checked


def _check(model: type[ActionT], given: object) -> tuple[ActionT, bytes]:
    action = validate(model, given)
    return action, encode_action(action)


def _is_word(value: object) -> bool:
    return value is None or (type(value) is str and len(value) <= _LONGEST_WORD)


def encode_action(action: Action) -> bytes:
    try:
        return action.__pydantic_serializer__.to_json(action, exclude_none=True)
    except PydanticSerializationError:
        raise InvalidInputError("action: holds text or nesting that JSON cannot carry") from None
