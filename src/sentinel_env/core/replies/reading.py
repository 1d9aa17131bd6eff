"""From a raw reply to an action."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sentinel_env.core.models import ActionT
from sentinel_env.core.replies.thoughts import read_spoken

_MAX_REMEMBERED = 64


def read_action(
    reply: str,
    find: Callable[[str, Callable[[str], ActionT]], ActionT],
    parse: Callable[[str], ActionT],
) -> ActionT:
    """Drop a reply's thoughts, and let `find` choose what the grammar `parse` reads."""
    action: ActionT = (_remembered if len(reply) <= _MAX_REMEMBERED else _read)(reply, find, parse)
    return action


def _read(reply: str, find: Callable[..., Any], parse: Callable[[str], Any]) -> Any:
    return read_spoken(reply, lambda text: find(text, parse))


# A policy writes the same few moves again and again, and an action is frozen.
_remembered = lru_cache(maxsize=1024)(_read)
