"""Seeded chance. Every draw is a pure function of a seed, a purpose and indices."""

import struct
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")
Bits = TypeVar("Bits", int, "NDArray[np.uint64]")

_MASK = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15
_FIRST_MIX, _SECOND_MIX = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_BLOCK = 16


def draw(key: Bits, index: Bits | int) -> Bits:
    """64 random bits: output `index` of SplitMix64 from `key`, for ints or uint64 arrays."""
    bits = (key + ((index + 1) * _GOLDEN & _MASK)) & _MASK
    bits = (bits ^ bits >> 30) * _FIRST_MIX & _MASK
    bits = (bits ^ bits >> 27) * _SECOND_MIX & _MASK
    # numpy's stubs think that a plain int makes a uint64 array signed; it does not.
    return bits ^ bits >> 31  # type: ignore[return-value]


def draw_many(key: int, count: int, first: int = 0) -> tuple[int, ...]:
    """What `draw` gives for `count` indices from `first`, in a quarter of the time.

    The words lie side by side in one long integer, and are mixed together. Each has 64 empty bits
    above it, which take what a shift or a product spills, and which `masks` clears again.
    """
    ones, offsets, masks, layout = _lanes(count)
    bits = (((key + first * _GOLDEN) & _MASK) * ones + offsets) & masks
    bits = ((bits ^ bits >> 30) & masks) * _FIRST_MIX & masks
    bits = ((bits ^ bits >> 27) & masks) * _SECOND_MIX & masks
    return layout.unpack((bits ^ bits >> 31).to_bytes(layout.size, "little"))


@cache
def _lanes(count: int) -> tuple[int, int, int, struct.Struct]:
    ones = sum(1 << 128 * lane for lane in range(count))
    offsets = sum((lane + 1) * _GOLDEN << 128 * lane for lane in range(count))
    return ones, offsets, ones * _MASK, struct.Struct("<" + "Q8x" * count)


def stream(seed: Bits, purpose: str) -> Bits:
    """The key of one independent stream of draws."""
    return draw(draw(seed, 0), _label(purpose))


@lru_cache(maxsize=4096)
def _label(purpose: str) -> int:
    return int.from_bytes(blake2b(purpose.encode(), digest_size=8).digest())


class Draws:
    """One stream of chance, read in order. Unlike `random`, it is the same in every Python version.

    Args:
        seed: The episode's seed.
        purpose: Names the stream. Streams with different purposes are independent.
        indices: Further numbers that tell streams apart, such as a turn.

    Example:
        >>> Draws(7, "dice").between(1, 6) == Draws(7, "dice").between(1, 6)
        True
    """

    __slots__ = ("_block", "_key", "_used")

    def __init__(self, seed: int, purpose: str, *indices: int) -> None:
        self._key = stream(seed, purpose)
        for index in indices:
            self._key = draw(self._key, index)
        self._used = 0
        self._block: tuple[int, ...] = ()

    def below(self, limit: int) -> int:
        """Return a whole number from 0 up to, but not including, `limit`."""
        place = self._used % _BLOCK
        if not place:
            self._block = draw_many(self._key, _BLOCK, self._used)
        self._used += 1
        return self._block[place] % limit

    def between(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        """Return a number from `low` up to, but not including, `high`."""
        return low + (high - low) * self.below(2**53) / 2**53

    def chance(self, probability: float) -> bool:
        """Return True with the given `probability`."""
        return self.uniform() < probability

    def choice(self, items: Sequence[T]) -> T:
        """Return one of `items`, each as likely as the others."""
        return items[self.below(len(items))]

    def weighted(self, items: Sequence[T], weights: Iterable[float]) -> T:
        """Return one of `items`, with chances in proportion to `weights`."""
        totals = list(accumulate(weights))
        return items[bisect_right(totals, self.uniform(0, totals[-1]), hi=len(items) - 1)]

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """Return `count` of `items`, in random order, taking none twice."""
        pool = list(items)
        for place in range(count):
            other = place + self.below(len(pool) - place)
            pool[place], pool[other] = pool[other], pool[place]
        return pool[:count]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """Return a new list of `items` in random order."""
        return self.sample(items, len(items))
