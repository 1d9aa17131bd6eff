"""Which of one job's answers are right, and how hard the job is.

A job has a hidden difficulty that all workers feel, so their errors go together. Wrong answers
attract each other as tables do in a Chinese restaurant process, so agreement is no proof.
"""

from math import lgamma, log, sqrt
from typing import NamedTuple

import numpy as np

from sentinel_env.routing.learning.arrays import Array

# A standard normal ease of the job, on a grid.
EASE: Array = np.linspace(-2.4, 2.4, 9)
EASE_PRIOR: Array = np.exp(-(EASE**2) / 2) / np.exp(-(EASE**2) / 2).sum()
# Averaging a logistic curve over a normal variable flattens it by about sqrt(1 + this * variance).
FLATTENING = 0.35
# No verdict is taken to be quite certain, so that two that contradict each other break nothing.
_DOUBT = 1e-5
_MAX_LOGIT = 25


class Reply(NamedTuple):
    """One answer. Equal answers share a `group`; `surety` is its confidence as a z-score."""

    worker: int
    group: int
    surety: float


class Verdict(NamedTuple):
    """News about a group's answer, as its likelihood if the answer is right and if it is wrong."""

    group: int
    if_right: float
    if_wrong: float


class Evidence(NamedTuple):
    """All that a job has shown. `level` is 0 for an ordinary job, and 1 or 2 for valuable ones."""

    domain: str | None
    level: int
    comparable: bool
    replies: tuple[Reply, ...] = ()
    verdicts: tuple[Verdict, ...] = ()

    @property
    def informative(self) -> bool:
        return bool(self.verdicts) or (self.comparable and len(self.replies) > 1)

    def with_truth(self, group: int, right: bool) -> "Evidence":
        """The truth takes the place of what a check said about the same answer."""
        others = (each for each in self.verdicts if each.group != group)
        return self._replace(verdicts=(*others, Verdict(group, float(right), float(not right))))

    def sizes(self) -> list[int]:
        sizes = [0] * (1 + max(reply.group for reply in self.replies))
        for reply in self.replies:
            sizes[reply.group] += 1
        return sizes


class Posterior(NamedTuple):
    """Chances, with a column for each ease of the job.

    `chances` has a row for each reply, before the evidence, and `right` one for it being right
    after it. `groups` has a row for each group's answer being right. `scatter_score` is the slope
    of the log-likelihood in the log of `scatter`.
    """

    chances: Array
    ease: Array
    right: Array
    groups: Array
    scatter_score: float


def sigmoid(logits: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-logits))
    return chances


def steepness(spread: float) -> float:
    """Scales a skill so that it is the logit of accuracy over all jobs, whatever their spread."""
    return sqrt(1 + FLATTENING * spread**2)


def logits_by_ease(skills: Array, spread: float) -> Array:
    logits = skills[:, None] * steepness(spread) + spread * EASE
    bounded: Array = np.minimum(np.maximum(logits, -_MAX_LOGIT), _MAX_LOGIT)
    return bounded


def infer(logits: Array, evidence: Evidence, scatter: float) -> Posterior:
    """`logits` has a row for each reply. Two wrong answers are equal 1 / (1 + scatter) of times."""
    sizes, chances = evidence.sizes(), sigmoid(logits)
    odds = [0.0] * len(sizes)
    for group, if_right, if_wrong in evidence.verdicts:
        odds[group] += log(max(if_right, _DOUBT) / max(if_wrong, _DOUBT))
    if evidence.comparable:
        return _one_right_at_most(logits, chances, evidence, sizes, odds, scatter)
    as_right = chances * np.exp(odds)[:, None]
    likelihoods = as_right + 1 - chances
    logs = np.log(likelihoods).sum(0)
    ease = EASE_PRIOR * np.exp(logs - logs.max())
    ease /= ease.sum()
    right = ease * as_right / likelihoods
    return Posterior(chances, ease, right, right, 0.0)


def _one_right_at_most(
    logits: Array,
    chances: Array,
    evidence: Evidence,
    sizes: list[int],
    odds: list[float],
    scatter: float,
) -> Posterior:
    count = len(evidence.replies)
    groups = [reply.group for reply in evidence.replies]
    # The last row is the case that none is right, and the others are measured against it.
    logs = np.zeros((len(sizes) + 1, len(EASE)))
    for row, group in zip(logits, groups, strict=True):
        logs[group] += row
    for group, size in enumerate(sizes):
        unexplained = lgamma(scatter + count) - lgamma(scatter + count - size) - lgamma(size)
        logs[group] += odds[group] + unexplained - log(scatter)
    logs -= np.logaddexp(0, logits).sum(0)
    joint = EASE_PRIOR * np.exp(logs - logs.max())
    joint /= joint.sum()
    expected_groups = [0.0]
    for earlier in range(count):
        expected_groups.append(expected_groups[-1] + scatter / (scatter + earlier))
    scatter_score = sum(
        weight * (len(sizes) - bool(size) - expected_groups[count - size])
        for weight, size in zip(joint.sum(1).tolist(), (*sizes, 0), strict=True)
    )
    return Posterior(chances, joint.sum(0), joint.take(groups, 0), joint[:-1], scatter_score)
