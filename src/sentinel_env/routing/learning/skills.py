"""A joint Gaussian belief about every worker's skill, kept by an extended Kalman filter.

It has to be joint: agreement tells of two workers at once, and of how often wrong answers meet.
"""

from dataclasses import dataclass, field
from math import exp, log

import numpy as np

from sentinel_env.routing.learning.arrays import Array

LEVELS = 3
# Each worker has a skill, a change in it at each higher level of value, and a weight for its
# confidence. The first entries of the belief are the team's averages of those four.
OWN = LEVELS + 1
CONFIDENCE = LEVELS
PRICE, SCATTER, SPREAD = OWN, OWN + 1, OWN + 2
SHARED = OWN + 3

_SHARED_MEAN = (0.4, 0.0, 0.0, 0.1, 0.4, log(2.0), log(1.7))
_SHARED_DEVIATION = (0.9, 0.2, 0.2, 0.3, 0.3, 0.7, 0.2)
_OWN_DEVIATION = (0.55, 0.1, 0.1, 0.3)
# The variance that a skill gains with each job, so that old evidence fades.
_DRIFT = 1e-5


@dataclass
class Skills:
    mean: Array = field(default_factory=lambda: np.array(_SHARED_MEAN))
    covariance: Array = field(default_factory=lambda: np.diag(np.square(_SHARED_DEVIATION)))

    @property
    def own(self) -> Array:
        """A view with a row for each worker."""
        return self.mean[SHARED:].reshape(-1, OWN)

    @property
    def scatter(self) -> float:
        return exp(min(max(self.mean[SCATTER], -8), 8))

    @property
    def spread(self) -> float:
        return exp(min(max(self.mean[SPREAD], -3), 1.3))

    def add_workers(self, dearness: Array) -> None:
        """New workers start as the team's average, and better if dear ones have proved better."""
        link = np.zeros((len(dearness) * OWN, len(self.mean)))
        link[:, :OWN] = np.tile(np.eye(OWN), (len(dearness), 1))
        link[::OWN, PRICE] = dearness
        across = link @ self.covariance
        within = across @ link.T + np.diag(np.tile(np.square(_OWN_DEVIATION), len(dearness)))
        self.covariance = np.block([[self.covariance, across.T], [across, within]])
        self.mean = np.concatenate([self.mean, link @ self.mean])

    def covariance_at(self, level: int) -> Array:
        """Of each worker's skill on a job of this level, and, last, of the log of `scatter`."""
        return self._summed(self._summed(self.covariance, level).T, level)

    @staticmethod
    def _summed(rows: Array, level: int) -> Array:
        skills = rows[SHARED::OWN]
        for higher in range(1, level + 1):
            skills = skills + rows[SHARED + higher :: OWN]
        return np.concatenate([skills, rows[SCATTER : SCATTER + 1]])

    def learn(self, score: Array, other_variance: float) -> float:
        """Move along `score`, the slope of the log-likelihood, and return the step's damping.

        The score's outer product stands in for the information, which keeps the covariance valid.
        `other_variance` is that of the log-likelihood through beliefs kept elsewhere.
        """
        direction = self.covariance @ score
        damping = 1 + float(score @ direction) + other_variance
        self.mean += direction / damping
        direction /= damping**0.5
        self.covariance -= direction[:, None] * direction
        return damping

    def drift(self, jobs: int) -> None:
        """Grow less sure of each entry, but never less sure than of a new worker."""
        widest = np.concatenate([_SHARED_DEVIATION, np.tile(_OWN_DEVIATION, len(self.own))]) ** 2
        room = np.maximum(widest - self.covariance.diagonal(), 0)
        self.covariance += np.diag(np.minimum(_DRIFT * jobs, room))

    def shift(self, worker: int, change: Array, covariance: Array) -> None:
        """Add an uncertain `change` to a worker's entries for the levels."""
        entries = slice(SHARED + worker * OWN, SHARED + worker * OWN + LEVELS)
        self.mean[entries] += change
        self.covariance[entries, entries] += covariance
