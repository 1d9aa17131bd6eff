"""How easy each domain is, and how well it suits each worker."""

from dataclasses import dataclass, field

import numpy as np

from sentinel_env.routing.learning.arrays import Array

MAX_DOMAINS = 256
_EASE_VARIANCE = 0.45**2
# Language models differ little by domain and specialists a lot, so the data choose among these.
_FIT_VARIANCES = np.square([0.15, 0.3, 0.6, 1.2, 2.4])
_FIT_LOG_PRIOR = np.log([0.6, 0.2, 0.1, 0.06, 0.04])
# Evidence beyond this much replaces older evidence.
_MAX_PRECISION = 200


@dataclass
class Domain:
    """The evidence on a domain's effects: first its ease, and then its fit with each worker.

    It is kept apart from the prior, which is still being learnt. `pull` is precision times mean.
    """

    jobs: float
    precision: Array
    pull: Array


@dataclass
class Domains:
    """The domains in order of last use. Past `MAX_DOMAINS`, the one unused longest is dropped."""

    seen: dict[str, Domain] = field(default_factory=dict)
    prior_variance: Array = field(default_factory=lambda: np.array([_EASE_VARIANCE]))

    def add_workers(self, count: int) -> None:
        fit = self.prior_variance[1] if len(self.prior_variance) > 1 else _FIT_VARIANCES[0]
        self.prior_variance = np.append(self.prior_variance, [fit] * count)
        for each in self.seen.values():
            each.precision = np.pad(each.precision, (0, count))
            each.pull = np.pad(each.pull, (0, count))

    def belief(self, name: str) -> tuple[Array, Array]:
        """The mean and the variance of each effect."""
        if (domain := self.seen.get(name)) is None:
            return np.zeros_like(self.prior_variance), self.prior_variance
        variance = 1 / (domain.precision + 1 / self.prior_variance)
        return domain.pull * variance, variance

    def count(self, name: str) -> None:
        size = len(self.prior_variance)
        domain = self.seen.pop(name, None) or Domain(0, np.zeros(size), np.zeros(size))
        domain.jobs += 1
        self.seen[name] = domain
        if len(self.seen) > MAX_DOMAINS:
            del self.seen[next(iter(self.seen))]

    def learn(self, name: str, score: Array, damping: float) -> None:
        if (domain := self.seen.get(name)) is None:
            return
        mean, variance = self.belief(name)
        squared = score * score
        precision = domain.precision + squared / (damping - variance * squared)
        domain.precision = np.minimum(precision, _MAX_PRECISION)
        domain.pull = (mean + variance * score / damping) * (
            domain.precision + 1 / self.prior_variance
        )

    def refit(self) -> None:
        """Learn how much workers differ by domain, from the marginal likelihood of each choice."""
        if len(self.seen) < 2:
            return
        precision = np.array([each.precision[1:] for each in self.seen.values()])
        pull = np.array([each.pull[1:] for each in self.seen.values()])
        prior = _FIT_VARIANCES[:, None, None]
        fits = pull**2 / (precision + 1 / prior) - np.log1p(prior * precision)
        logs = _FIT_LOG_PRIOR + fits.sum((1, 2)) / 2
        weights = np.exp(logs - logs.max())
        self.prior_variance[1:] = weights @ _FIT_VARIANCES / weights.sum()
