"""The odds that a worker has suddenly got worse, on all jobs or on valuable ones alone.

The filter of skills follows only slow change. This is Shiryaev's test for a sudden one.
"""

from dataclasses import dataclass, field

import numpy as np

from sentinel_env.routing.learning.arrays import Array
from sentinel_env.routing.learning.inference import Posterior
from sentinel_env.routing.learning.skills import LEVELS

# The falls in skill that are looked for: 0.7 to 0.4 in accuracy, and to almost never right.
FALLS: Array = np.array([1.2, 4.0])
# The chance of each fall, from each level upward, at each of a worker's answers.
_HAZARD: Array = np.array([[4e-4, 1e-4], [1e-4, 2e-4], [1e-4, 2e-4]])
_FIRST_ODDS: Array = np.array([[0, 0], [0.002, 0.005], [0.002, 0.005]])
_SURE_ODDS = 20
_FALL_VARIANCE = 0.3
_NO_FALL_AND_FALLS = np.concatenate([[0], FALLS])


@dataclass
class Changes:
    """`odds` is by worker, lowest level affected, and size of fall."""

    odds: Array = field(default_factory=lambda: np.zeros((0, LEVELS, len(FALLS))))

    def add_workers(self, count: int) -> None:
        self.odds = np.concatenate([self.odds, np.tile(_FIRST_ODDS, (count, 1, 1))])

    def suspicion(self, level: int) -> Array:
        """For each worker, the chance of each fall that would affect a job of this level."""
        suspicion: Array = self.odds[:, : level + 1].sum(1) / (1 + self.odds.sum((1, 2)))[:, None]
        return suspicion

    def age(self, worker: int, level: int) -> None:
        self.odds[worker, : level + 1] += _HAZARD[: level + 1]

    def weigh(self, workers: list[int], level: int, ratios: Array) -> None:
        self.odds[workers, : level + 1] *= ratios[:, None]

    def settle(self, worker: int) -> tuple[Array, Array] | None:
        """Once a fall is all but sure, forget it, and return its mean and covariance by level."""
        odds = self.odds[worker]
        if (total := odds.sum()) < _SURE_ODDS:
            return None
        shares = odds / total
        fall = shares @ FALLS
        covariance = np.diag(shares @ (FALLS**2 + _FALL_VARIANCE)) - np.outer(fall, fall)
        odds[:] = 0
        return -fall, covariance


def likelihood_ratios(posterior: Posterior, assumed_fall: Array, steepness: float) -> Array:
    """For each reply, how much likelier each fall makes the evidence than no fall does.

    The likelihood is linear in one reply's chance, so the posterior under `assumed_fall` is enough.
    """
    factors = np.exp(steepness * (assumed_fall[:, None] - _NO_FALL_AND_FALLS))[:, :, None] - 1
    right, chances = posterior.right[:, None], posterior.chances[:, None]
    likelihoods = ((posterior.ease + right * factors) / (1 + chances * factors)).sum(2)
    ratios: Array = likelihoods[:, 1:] / likelihoods[:, :1]
    return ratios
