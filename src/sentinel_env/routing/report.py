"""What the router has learnt about each worker, for a person to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from sentinel_env.routing.learning.arrays import Array
from sentinel_env.routing.learning.beliefs import Beliefs
from sentinel_env.routing.learning.changes import FALLS
from sentinel_env.routing.learning.inference import sigmoid
from sentinel_env.routing.learning.skills import LEVELS, OWN, SHARED

# A difference in skill is reported if it is this large, and beyond its interval too.
_NOTABLE = 0.4
_Z = 1.96
_MANY_MISSES = 0.3


@dataclass(frozen=True)
class WorkerReport:
    """What the router believes about one worker.

    Args:
        name: The worker's name.
        calls: How often it has been asked.
        reliability: The chance that a call gives a right answer, on an ordinary job.
        interval: The 95% interval of that.
        cost: Its recent mean cost.
        cost_per_right: The cost divided by the reliability.
        warnings: What is wrong with it, in words.
    """

    name: str
    calls: int
    reliability: float
    interval: tuple[float, float]
    cost: float
    cost_per_right: float
    warnings: tuple[str, ...]


def worker_reports(names: Sequence[str], beliefs: Beliefs) -> dict[str, WorkerReport]:
    suspicion = beliefs.changes.suspicion(0)
    skills, weights = _skills_by_domain(beliefs)
    skills -= suspicion @ FALLS
    deviations = np.sqrt(beliefs.skills.covariance_at(0).diagonal()[:-1] + suspicion @ FALLS**2)
    rates = np.array([1 - each.misses.mean for each in beliefs.habits])
    low, middle, high = (
        (rates * (weights @ sigmoid(skills + side * deviations))).tolist() for side in (-_Z, 0, _Z)
    )
    return {
        name: WorkerReport(
            name,
            habits.calls,
            middle[worker],
            (low[worker], high[worker]),
            habits.cost.mean,
            habits.cost.mean / max(middle[worker], 1e-9),
            tuple(_warnings(beliefs, worker)),
        )
        for worker, (name, habits) in enumerate(zip(names, beliefs.habits, strict=True))
    }


def _skills_by_domain(beliefs: Beliefs) -> tuple[Array, Array]:
    """The workers' skills in each domain and in none, and the share of the jobs in each."""
    jobs = {name: each.jobs for name, each in beliefs.domains.seen.items()}
    weights = np.array([*jobs.values(), max(beliefs.traffic.jobs - sum(jobs.values()), 1e-9)])
    return np.array([beliefs.skills_on(name, 0) for name in (*jobs, None)]), weights / weights.sum()


def _warnings(beliefs: Beliefs, worker: int) -> Iterator[str]:
    habits, skills, first = beliefs.habits[worker], beliefs.skills, SHARED + worker * OWN
    fall = habits.fell_from - skills.mean[first]
    if habits.fell_at and fall > max(_NOTABLE, _Z * sqrt(skills.covariance[first, first])):
        yield f"It got worse, which became clear at job {habits.fell_at:,}."
    # Against the team's average, since valuable jobs may be harder for all.
    contrast = np.zeros(len(skills.mean))
    contrast[1:LEVELS], contrast[first + 1 : first + LEVELS] = 1, -1
    doubt = sqrt(contrast @ skills.covariance @ contrast)
    suspected = beliefs.changes.odds[worker, 1:].sum() > 1 + beliefs.changes.odds[worker, 0].sum()
    if contrast @ skills.mean > max(_NOTABLE, _Z * doubt):
        yield "It is worse on valuable jobs than on ordinary ones, unlike the other workers."
    elif suspected:
        yield "It may be worse on valuable jobs than on ordinary ones; the evidence is still thin."
    if beliefs.changes.suspicion(0)[worker].sum() > 0.5:
        yield "It may have got worse lately; the evidence is still thin."
    if habits.misses.mean > _MANY_MISSES:
        yield f"About {habits.misses.mean:.0%} of its recent calls gave no answer."
