"""Intervals and one-sided tests for shares."""

from math import erfc, exp, log, sqrt
from typing import NamedTuple

import numpy as np

from sentinel_env.routing.calls.table import Codes, Mask, Numbers
from sentinel_env.routing.diagnosis.groups import centred, group_codes

Z95 = 1.959964
# However well other things explain the results, this share of their variance is taken to remain.
_LEAST_NOISE = 0.3
_SHORTEST_RUN = 8
# The part of a test for change that is spent on the latest calls, where the main test is weak.
_FOR_THE_LATEST = 0.2


def tail(z: float) -> float:
    return erfc(z / sqrt(2)) / 2


def wilson(share: float, count: float) -> tuple[float, float]:
    pull = Z95**2 / count
    half = sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * half) / (1 + pull) for side in (-1, 1))
    return max(low, 0.0), min(high, 1.0)


class Gap(NamedTuple):
    """The share right outside and inside a part of a series, with its strata held equal.

    `weight` is one over the variance of the gap, for results whose own variance is 1.
    """

    outside: float
    inside: float
    weight: float
    z: float

    @property
    def size(self) -> float:
        return self.outside - self.inside


class Series:
    """Results from 0 to 1, less what their strata explain, and a `hint` of each one's ease."""

    def __init__(self, results: Numbers, strata: Codes, hint: Numbers | None = None) -> None:
        self._strata, self._count = group_codes(strata), len(results)
        self._mean = float(np.clip(results.mean(), 1e-6, 1 - 1e-6))
        self._left = centred(results, self._strata)
        if hint is not None and (hint := centred(hint, self._strata)) @ hint > 1e-9:
            self._left -= hint * max(float(hint @ self._left / (hint @ hint)), 0.0)
        freedom = max(self._count - int(self._strata.max()) - 1, 1)
        self._spread = self._mean * (1 - self._mean)
        self._variance = max(float(self._left @ self._left) / freedom, _LEAST_NOISE * self._spread)

    def gap(self, part: Mask) -> Gap:
        """How much worse `part` is. Its z is from the likelihood ratio, which suits rare errors."""
        contrast, share, mean = centred(part, self._strata), float(part.mean()), self._mean
        if (weight := float(contrast @ contrast)) < 1:
            return Gap(mean, mean, 0.0, 0.0)
        size = -float(self._left @ contrast) / weight
        outside, inside = np.clip([mean + share * size, mean - (1 - share) * size], 0, 1).tolist()
        distance = share * _divergence(inside, mean) + (1 - share) * _divergence(outside, mean)
        squared = 2 * distance * weight / (share * (1 - share)) * self._spread / self._variance
        return Gap(outside, inside, weight, float(np.sign(size)) * sqrt(max(squared, 0)))

    def fall(self) -> tuple[int, float]:
        """Where the results most likely fell, and the p-value of their having fallen anywhere."""
        count, lead = self._count, np.cumsum(self._left)[:-1]
        # Without a change, the running sum is a Brownian bridge, whose maximum has a known tail.
        anywhere = exp(-2 * max(float(lead.max()), 0) ** 2 / (count * self._variance))
        runs = [run for power in range(30) if (run := _SHORTEST_RUN * 2**power) <= count / 4]
        lately = min((tail(self.gap(np.arange(count) >= count - run).z) for run in runs), default=1)
        p_value = min(
            anywhere / (1 - _FOR_THE_LATEST), lately * max(len(runs), 1) / _FOR_THE_LATEST
        )
        before = np.arange(1, count)
        scores = lead / np.sqrt(before * (count - before))
        scores[np.minimum(before, count - before) < _SHORTEST_RUN // 2] = -np.inf
        return int(scores.argmax()) + 1, p_value


def _divergence(share: float, mean: float) -> float:
    pairs = ((share, mean), (1 - share, 1 - mean))
    return sum(seen * log(seen / expected) for seen, expected in pairs if seen > 0)
