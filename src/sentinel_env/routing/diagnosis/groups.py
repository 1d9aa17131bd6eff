"""Sums, means and row numbers by group."""

import numpy as np

from sentinel_env.routing.calls.table import Codes, Mask, Numbers


def group_codes(*keys: Codes | Mask) -> Codes:
    """Numbers each combination of keys, from 0 and without gaps."""
    combined = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        shifted = key.astype(np.int64) - int(key.min(initial=0))
        combined = combined * (shifted.max(initial=0) + 1) + shifted
    return np.unique(combined, return_inverse=True)[1]


def sums(groups: Codes, values: Numbers | Mask, count: int = 0) -> Numbers:
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def centred(values: Numbers | Mask, groups: Codes) -> Numbers:
    """Each value less the mean of its group."""
    return values - sums(groups, values)[groups] / np.bincount(groups)[groups]


def rows_by(groups: Codes, count: int = 0) -> list[Codes]:
    """The rows of each group, in their order."""
    ends = np.cumsum(np.bincount(groups, minlength=count))
    return np.split(np.argsort(groups, kind="stable"), ends[:-1])


def earlier_sums(groups: Codes, values: Numbers | Mask) -> Numbers:
    """For each row, the sum of the rows above it in its group."""
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    before = np.cumsum(values[order], dtype=np.float64) - values[order]
    found = np.empty(len(values))
    found[order] = before - before[(np.cumsum(sizes) - sizes)[groups[order]]]
    return found
