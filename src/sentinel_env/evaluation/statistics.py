"""Means with 95% intervals, and tests of paired differences."""

from collections import defaultdict
from collections.abc import Sequence
from math import hypot, sqrt
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from sentinel_env.core.models import rounded

_Z = NormalDist().inv_cdf(0.975)
# Student's t at 97.5% for one to three degrees of freedom, where the series below is poor.
_SMALL_SAMPLE_T = (12.706, 4.303, 3.182)
_EXACT_TERMS = 16


class Estimate(NamedTuple):
    """A mean and its 95% interval, which a single value lacks."""

    mean: float
    ci95: tuple[float, float] | None


class Stratum(NamedTuple):
    """Values whose mean has a `weight` in a sum. `draws` is as in `estimate`."""

    values: Sequence[float]
    draws: Sequence[int] | None = None
    weight: float = 1.0

    def terms(self, centre: float = 0.0) -> list[float]:
        """What each independent draw adds to the sum, measured from `centre`."""
        totals: defaultdict[int, float] = defaultdict(float)
        for draw, value in zip(self.draws or range(len(self.values)), self.values, strict=False):
            totals[draw] += value - centre
        return [total * self.weight / len(self.values) for total in totals.values()]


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
    return weighted_estimate([Stratum(values, draws)])


def weighted_estimate(strata: Sequence[Stratum]) -> Estimate:
    """The weighted sum of independent means, with Welch's interval."""
    mean = sum(each.weight * fmean(each.values) for each in strata)
    variances = []
    for each in strata:
        terms = each.terms(fmean(each.values))
        if len(terms) < 2:
            return Estimate(rounded(mean), None)
        variances.append((stdev(terms) ** 2 * len(terms), len(terms) - 1))
    total = sum(variance for variance, _ in variances)
    spread = sum(variance**2 / freedom for variance, freedom in variances)
    half_width = _student_t(round(total**2 / spread)) * sqrt(total) if spread else 0
    return Estimate(rounded(mean), (rounded(mean - half_width), rounded(mean + half_width)))


def sign_flip_p(strata: Sequence[Stratum]) -> float:
    """How often paired differences would add up to this much, were each as likely to be negated.

    Unlike an interval, it is not misled by a few episodes that happen to differ alike.
    """
    terms = [term for each in strata for term in each.terms() if term]
    observed = abs(sum(terms))
    if len(terms) > _EXACT_TERMS:
        return 2 * NormalDist().cdf(-observed / hypot(*terms))
    sums = [0.0]
    for term in terms:
        sums = [each + flipped for each in sums for flipped in (term, -term)]
    return sum(abs(each) >= observed - 1e-12 for each in sums) / len(sums)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised so that the chance of any false finding among them is held."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[place])
        adjusted[place] = min(highest, 1.0)
    return adjusted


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
