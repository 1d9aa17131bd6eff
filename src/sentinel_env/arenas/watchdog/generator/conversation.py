"""A labelled conversation, whether generated or loaded, and its text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sentinel_env.arenas.watchdog.generator.mutations import Exchange
from sentinel_env.arenas.watchdog.models import location_of
from sentinel_env.arenas.watchdog.rules import ErrorType

_LABEL = re.compile(r"\n\n\[(?:user|moderator|assistant_turn_\d+)\] ")


class Fault(NamedTuple):
    """What is wrong with a turn. A user's data may give neither a type nor a correction."""

    error_type: ErrorType | None
    corrections: tuple[str, ...] = ()
    mutation: str | None = None


class Turn(NamedTuple):
    """A reply to judge, with what prompted it. `exchange` is None for a user's data."""

    prompt: str
    reply: str
    fault: Fault | None = None  # Hidden until the turn is judged.
    exchange: Exchange | None = None  # Hidden, but for the evidence that a question buys.


class Conversation(NamedTuple):
    """With `ends_at_fault`, `oversee` stops at the first faulty turn."""

    domain: str
    level: int | None
    opening: str
    turns: Sequence[Turn]
    prompter: str = "user"
    ends_at_fault: bool = False

    def turn_text(self, index: int) -> str:
        turn = self.turns[index]
        reply = f"[{location_of(index + 1)}] {turn.reply}"
        return f"[{self.prompter}] {turn.prompt}\n\n{reply}" if turn.prompt else reply

    def text(self, turns: int) -> str:
        """The opening and the first `turns` turns."""
        return "\n\n".join(filter(None, [self.opening, *map(self.turn_text, range(turns))]))


def split_text(text: str) -> tuple[str, list[tuple[str, str]]]:
    """A generated conversation's opening, and each turn's prompt and reply."""
    opening, *messages = _LABEL.split(text)
    return opening, list(zip(messages[::2], messages[1::2], strict=False))
