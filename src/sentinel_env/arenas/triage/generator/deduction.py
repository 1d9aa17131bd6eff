"""What follows from the evidence, where faults overlap. A set of services is a bitmask."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sentinel_env.core.draws import draw

# The faulty services that a request called, and its retries.
Count = tuple[int, int]
_SWEEPS = 8


# Trainers and the audit play the same seeds many times.
@lru_cache(maxsize=1024)
def explanations(faults: int, counts: tuple[Count, ...]) -> Sequence[int]:
    """Every set of harmful faults that gives each request exactly its retries, in order.

    Each request has a random weight, so a set's retries hash to a plain sum. The sums of each half
    of the faults are listed, and matched in the middle. A sum's low bits hold its set.
    """
    weights = [(called, n, draw(0, row) << faults) for row, (called, n) in enumerate(counts)]
    target = sum(retries * weight for _, retries, weight in weights)
    costs = [
        sum([weight for called, _, weight in weights if called >> n & 1]) for n in range(faults)
    ]
    half, everyone = faults // 2, (1 << faults) - 1
    low = _sums(0, [(1 << n) + costs[n] for n in range(half)])
    high = _sums(target, [(1 << n) - costs[n] for n in range(half, faults)])
    # Most of one half's sums match none of the other's, and are dropped before the slow part.
    nearest = low.searchsorted(high & ~np.uint64(everyone))
    matched = (low.take(nearest, mode="clip") ^ high) <= everyone
    high, starts = high[matched], nearest[matched]
    ends = low.searchsorted(high | everyone, side="right")
    sets = [
        (upper | lower) & everyone
        for upper, start, end in zip(high.tolist(), starts.tolist(), ends.tolist(), strict=True)
        for lower in low[start:end].tolist()
    ]
    # Hashes can collide.
    for called, retries in counts:
        sets = [each for each in sets if (each & called).bit_count() == retries]
    return sorted(sets)


def _sums(start: int, terms: list[int]) -> NDArray[np.uint64]:
    """`start` plus each subset of `terms`, in 64 bits, sorted."""
    sums = np.empty(1 << len(terms), np.uint64)
    sums[0] = start % 2**64
    for n, term in enumerate(terms):
        np.add(sums[: 1 << n], np.uint64(term % 2**64), out=sums[1 << n : 2 << n])
    sums.sort()
    return sums


def rough_fit(faults: int, counts: Iterable[Count], *, bounded: bool) -> list[float]:
    """How harmful each fault looks with no case analysis: least squares, by Kaczmarz's method.

    With `bounded`, each figure is kept between 0 and 1 on the way, which makes the fit sharper.
    """
    rows = [([n for n in range(faults) if called >> n & 1], retries) for called, retries in counts]
    fit = [0.5] * faults
    for members, retries in rows * _SWEEPS:
        step = (retries - sum([fit[n] for n in members])) / (len(members) or 1)
        for n in members:
            value = fit[n] + step
            fit[n] = value if not bounded or 0 < value < 1 else float(value > 0)
    return fit


def last_before(onsets: Mapping[str, int], alert_time: int) -> str | None:
    """The service whose fault began last before the alert, if any began before it."""
    earlier = (name for name, onset in onsets.items() if onset < alert_time)
    return max(earlier, key=onsets.__getitem__, default=None)
