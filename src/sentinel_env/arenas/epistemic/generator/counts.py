"""Puzzles that describe a hidden set by counts, such as "exactly two of these five are in it".

A set is a bit mask over the names. No count is none or all of its names, so nothing follows from
one count alone, and solving starts with a case split. There are fewer counts than names in a large
puzzle, so elimination does not solve it either.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sentinel_env.arenas.epistemic.rules import PuzzleSize
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import listed

# Counts for each name that are drawn before solving. With fewer, too many sets would fit to list.
_FIRST_COUNTS = 0.4


class Count(NamedTuple):
    """Exactly `total` of `group` are in the set, where those in `negated` count by being out."""

    group: int
    total: int
    negated: int = 0

    def narrow(self, sets: Iterable[int]) -> list[int]:
        group, total, negated = self
        return [each for each in sets if ((each ^ negated) & group).bit_count() == total]


def comparison(first: int, second: int) -> Count:
    """As many of `first` are in the set as of `second`."""
    return Count(first | second, second.bit_count(), second)


def mask(places: Iterable[int]) -> int:
    return sum(1 << place for place in places)


def places(group: int) -> list[int]:
    return [place for place in range(group.bit_length()) if group >> place & 1]


def named(group: int, names: Sequence[str]) -> str:
    return listed(sorted(names[place] for place in places(group)))


@lru_cache(maxsize=256)  # twins share a puzzle, and a policy meets it again at every turn
def solutions(counts: tuple[Count, ...]) -> tuple[int, ...]:
    """Every set that fits, found by joining next the count that brings the fewest new names."""
    found, known, left = [0], 0, list(counts)
    while left and found:
        fresh = [(count.group & ~known).bit_count() for count in left]
        group, total, negated = left.pop(fresh.index(min(fresh)))
        choices = [0]
        for place in places(group & ~known):
            choices += [choice | 1 << place for choice in choices]
        # The ways to fill in the new names, by how many the known ones already supply.
        ways: list[list[int]] = [[] for _ in range(group.bit_count() + 1)]
        for choice in choices:
            if (supplied := total - ((choice ^ negated) & group & ~known).bit_count()) >= 0:
                ways[supplied].append(choice)
        old = group & known
        found = [each | way for each in found for way in ways[((each ^ negated) & old).bit_count()]]
        known |= group
    return tuple(found)


class Puzzle:
    """Counts that are true of a `hidden` set and cover every name, and all the `sets` that fit."""

    def __init__(self, draws: Draws, size: PuzzleSize, *, compares: bool = False) -> None:
        self.draws, self.size = draws, size
        self.hidden = mask(draws.sample(range(size.names), size.names // 2))
        self.counts: list[Count] = []
        self._uses = [0] * size.names
        if compares:
            self._keep(self._comparison())
        while len(self.counts) < _FIRST_COUNTS * size.names or not all(self._uses):
            self._keep(self._count())
        self.sets: Sequence[int] = solutions(tuple(self.counts))

    def narrow(self, most: int) -> None:
        """Add counts until at most `most` sets fit."""
        while len(self.sets) > most:
            count = self._count()
            if len(left := count.narrow(self.sets)) < len(self.sets):
                self._keep(count)
                self.sets = left

    def suits(self, count: Count) -> bool:
        """Whether a count says little, alone or beside any one other."""
        width = self.size.width
        shared = max(2, width // 2)
        return abs(2 * count.total - width) <= 2 and all(
            (count.group & other.group).bit_count() <= shared for other in self.counts
        )

    def _count(self) -> Count:
        """Names that are seldom used come first, but less surely after each miss."""
        spread = 1.5
        while True:
            turns = [uses + self.draws.below(1024) * spread / 1024 for uses in self._uses]
            group = mask(sorted(range(self.size.names), key=turns.__getitem__)[: self.size.width])
            if self.suits(count := Count(group, (group & self.hidden).bit_count())):
                return count
            spread += 0.25

    def _comparison(self) -> Count:
        half = max(2, self.size.width // 2)
        while True:
            chosen = self.draws.sample(range(self.size.names), 2 * half)
            count = comparison(mask(chosen[:half]), mask(chosen[half:]))
            if count.narrow([self.hidden]):
                return count

    def _keep(self, count: Count) -> None:
        self.counts.append(count)
        for place in places(count.group):
            self._uses[place] += 1
