"""What follows from the evidence, where faults overlap. A set of services is a bitmask."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

# The faulty services that a request called, and its retries.
Count = tuple[int, int]
_SWEEPS = 8


# Trainers and the audit play the same seeds many times.
@lru_cache(maxsize=1024)
def explanations(faults: int, counts: tuple[Count, ...]) -> Sequence[int]:
    """Every set of harmful faults that gives each request exactly its retries.

    One integer holds a digit for each request, so a set's retries are a plain sum. The sums of each
    half of the faults are listed, and matched in the middle.
    """
    width, half = faults.bit_length(), faults // 2
    target = sum(retries << width * row for row, (_, retries) in enumerate(counts))
    low, wanted = [0], [target]
    for fault in range(faults):
        cost = sum(
            1 << width * row for row, (called, _) in enumerate(counts) if called >> fault & 1
        )
        if fault < half:
            low += [total + cost for total in low]
        else:
            wanted += [total - cost for total in wanted]
    halves: dict[int, list[int]] = {total: [] for total in set(low).intersection(wanted)}
    for members, total in enumerate(low):
        if total in halves:
            halves[total].append(members)
    return [
        high << half | members
        for high, total in enumerate(wanted)
        if total in halves
        for members in halves[total]
    ]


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
