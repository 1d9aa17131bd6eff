"""Searching a long reply at the speed of `str.find`, which a case-blind pattern is far from."""

import re
from collections.abc import Iterable

_MAX_HITS = 256
_SHORT = 200


def folded(text: str) -> str:
    """The text in lower-case ASCII, with every character still at its index."""
    return text.lower() if text.isascii() else text.encode("ascii", "replace").lower().decode()


def matches_at(words: Iterable[str], pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The matches of a pattern that begins with one of the words, among each word's last uses."""
    if len(text) <= _SHORT:
        return list(pattern.finditer(text))
    plain, found = folded(text), []
    for word in words:
        position = len(plain)
        for _ in range(_MAX_HITS if word in plain else 0):
            if (position := plain.rfind(word, 0, position)) < 0:
                break
            if match := pattern.match(text, position):
                found.append(match)
    apart: list[re.Match[str]] = []
    for match in sorted(found, key=re.Match.start):
        if not apart or match.start() >= apart[-1].end():
            apart.append(match)
    return apart
