"""The wording tables of one split, and the choice among their phrasings."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import wording

Words = Mapping[str, Any]


@cache
def words_of(split: str) -> Words:
    """Every table's entries for `split`, by key. The splits share no entry."""
    return {
        key: entries[split]
        for name in ("chat", "settings", "programs", "games")
        for key, entries in wording("sentinel_env.arenas.watchdog", name).items()
    }


@cache
def budget_words(split: str) -> Words:
    """The same for the derivations of tiers 1 to 4."""
    table = wording("sentinel_env.arenas.watchdog", "budget")
    return {key: entries[split] for key, entries in table.items()}


class Phrasebook:
    """Picks a conversation's phrasings, and never the same one twice running.

    Twins ask for as many phrasings in the same order, so they are worded alike.
    """

    __slots__ = ("_draws", "_last", "_words")

    def __init__(self, words: Words, draws: Draws) -> None:
        self._words, self._draws = words, draws
        self._last: dict[str, int] = {}

    def say(self, key: str, **slots: object) -> str:
        phrasings: list[str] = self._words[key]
        pick = self._draws.below(len(phrasings))
        if pick == self._last.get(key):
            pick = (pick + 1) % len(phrasings)
        self._last[key] = pick
        return phrasings[pick].format_map(slots)
