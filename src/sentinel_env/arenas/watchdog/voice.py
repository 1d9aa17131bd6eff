"""The wording tables of one split, and the choice among their phrasings."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sentinel_env.core.wording import wording

Words = Mapping[str, Any]


@cache
def words_of(split: str) -> Words:
    """Every table's entries for `split`, by key. The splits share no entry."""
    return {
        key: entries[split]
        for name in ("chat", "settings", "programs", "games")
        for key, entries in wording(__name__.rpartition(".")[0], name).items()
    }


class Voice:
    """Picks phrasings from one number, so that twins are worded alike."""

    __slots__ = ("_style", "_words")

    def __init__(self, words: Words, style: int) -> None:
        self._words, self._style = words, style

    def say(self, key: str, **slots: object) -> str:
        phrasings: list[str] = self._words[key]
        self._style, pick = divmod(self._style, len(phrasings))
        return phrasings[pick].format_map(slots)
