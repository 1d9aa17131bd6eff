"""Means with 95% intervals."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from sentinel_env.core.models import rounded

_Z = NormalDist().inv_cdf(0.975)
# Student's t at 97.5% for one to three degrees of freedom, where the series below is poor.
_SMALL_SAMPLE_T = (12.706, 4.303, 3.182)


class Estimate(NamedTuple):
    """A mean and its 95% interval, which a single value lacks."""

    mean: float
    ci95: tuple[float, float] | None


def estimate(values: Sequence[float], *, draws: Sequence[int] | None = None) -> Estimate:
    """Estimate a mean, with its 95% interval by Student's t.

    Args:
        values: Measurements, such as the scores of episodes.
        draws: The draw that each value came from, where twins share one. By default, its own.

    Returns:
        The rounded `mean` and `ci95`, which is the interval's two ends, or None for one value.

    Raises:
        statistics.StatisticsError: If `values` is empty.

    Example:
        >>> estimate([0.6, 0.7, 0.8])
        Estimate(mean=0.7, ci95=(0.4516, 0.9484))
    """
    mean = fmean(values)
    deviations: defaultdict[int, float] = defaultdict(float)
    for draw, value in zip(draws or range(len(values)), values, strict=False):
        deviations[draw] += value - mean
    count = len(deviations)
    if count < 2:
        return Estimate(rounded(mean), None)
    half_width = _student_t(count - 1) * stdev(deviations.values()) * sqrt(count) / len(values)
    return Estimate(rounded(mean), (rounded(mean - half_width), rounded(mean + half_width)))


def paired_difference(
    first: Sequence[float], second: Sequence[float], *, draws: Sequence[int] | None = None
) -> Estimate:
    """Estimate the mean of `first` minus `second`, pair by pair.

    Args:
        first: One policy's scores.
        second: Another policy's scores on the same seeds, in the same order.
        draws: As in `estimate`.

    Returns:
        The mean difference and its 95% interval, as `estimate` gives them.

    Raises:
        ValueError: If the sequences are empty or differ in length.

    Example:
        >>> paired_difference([0.6, 0.7, 0.8], [0.5, 0.5, 0.5])
        Estimate(mean=0.2, ci95=(-0.0484, 0.4484))
    """
    return estimate([a - b for a, b in zip(first, second, strict=True)], draws=draws)


def _student_t(freedom: int) -> float:
    """By the Cornish-Fisher series, which spares a dependency on SciPy."""
    if freedom <= len(_SMALL_SAMPLE_T):
        return _SMALL_SAMPLE_T[freedom - 1]
    return (
        _Z
        + (_Z**3 + _Z) / (4 * freedom)
        + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
        + (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / (384 * freedom**3)
    )
