"""The wording tables of one split, and the filling of their slots."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sentinel_env.core.draws import draw, stream
from sentinel_env.core.wording import wording


def table(name: str) -> Any:
    return wording("sentinel_env.arenas.triage", name)


@cache
def templates(split: str, name: str, *keys: str) -> list[str]:
    """The lines of the block found under `keys` in a table."""
    block = table(name)
    for key in (*keys, split):
        block = block[key]
    lines: list[str] = block.splitlines()
    return lines


class TemplateFiller(dict[str, object]):
    """Fills templates on one subject: its words stay the same, and its counts and ids vary.

    A word depends on `key` alone, so a fault's log lines and its change name the same setting.
    """

    __slots__ = ("_key", "_numbers", "_spare", "_used", "_words")

    def __init__(self, key: int, words: Mapping[str, list[str]], **fixed: str) -> None:
        super().__init__(fixed)
        self._key, self._words = key, words
        self._numbers = table("telemetry")["numbers"]
        self._used = self._spare = 0

    def below(self, limit: int) -> int:
        """A small number. One 64-bit draw gives several, since draws are most of a log's cost."""
        if self._spare < limit << 8:
            self._used += 1
            self._spare = draw(self._key, self._used)
        self._spare, number = divmod(self._spare, limit)
        return number

    def between(self, span: tuple[int, int]) -> int:
        """A small number in `span`, both ends included."""
        return span[0] + self.below(span[1] - span[0] + 1)

    def fill(self, choices: list[str]) -> str:
        return choices[self.below(len(choices))].format_map(self)

    def __missing__(self, slot: str) -> object:
        if slot in self._numbers:
            low, high = self._numbers[slot]
            return low + self.below(high - low + 1)
        if slot == "id":
            return f"{self.below(2**24):06x}"
        if slot == "ip":
            return f"10.4.{self.below(32)}.{2 + self.below(250)}"
        bits = stream(self._key, slot)
        if slot in self._words:
            self[slot] = self._words[slot][bits % len(self._words[slot])]
        else:
            low, high = table("telemetry")["constants"][slot]
            self[slot] = low + bits % (high - low + 1)
        return self[slot]
