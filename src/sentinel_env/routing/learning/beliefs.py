"""All that the router has learnt, behind two verbs: look ahead to a job, and learn from one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

import numpy as np

from sentinel_env.routing.learning import skills as entries
from sentinel_env.routing.learning.arrays import Array
from sentinel_env.routing.learning.changes import FALLS, Changes, likelihood_ratios
from sentinel_env.routing.learning.domains import Domains
from sentinel_env.routing.learning.habits import Habits, Traffic
from sentinel_env.routing.learning.inference import (
    EASE,
    FLATTENING,
    Evidence,
    Posterior,
    infer,
    logits_by_ease,
    steepness,
)
from sentinel_env.routing.learning.skills import Skills

_UPKEEP_EVERY = 32


class Outlook(NamedTuple):
    """The beliefs as they bear on one job. It is a copy, so the job can plan without a lock.

    `covariance` is that of the skills and, last, of the log of `scatter`. `skills` are already
    lowered by `feared_fall`, which is what `suspicion` of a sudden fall amounts to.
    """

    skills: Array
    covariance: Array
    confidence_weights: Array
    suspicion: Array
    feared_fall: Array
    costs: Array
    answer_rates: Array
    spread: float
    scatter: float
    jobs: int
    usual_stake: float
    feedback_rate: float
    jobs_left: float = np.inf


@dataclass
class Beliefs:
    skills: Skills = field(default_factory=Skills)
    domains: Domains = field(default_factory=Domains)
    changes: Changes = field(default_factory=Changes)
    habits: list[Habits] = field(default_factory=list)
    traffic: Traffic = field(default_factory=Traffic)
    usual_price: float = 0.0

    def add_workers(self, prices: Sequence[float]) -> None:
        self.usual_price = self.usual_price or fmean(prices)
        # Softened, so that a free worker is not taken to be infinitely bad.
        relative = (np.array(prices) / (self.usual_price or 1) + 0.25) / 1.25
        self.skills.add_workers(np.minimum(np.log(relative), 1.5))
        self.domains.add_workers(len(prices))
        self.changes.add_workers(len(prices))
        self.habits += map(Habits.expecting, prices)

    def skills_on(self, domain: str | None, level: int) -> Array:
        skills: Array = self.skills.own[:, : level + 1].sum(1)
        if domain is not None:
            effects, _ = self.domains.belief(domain)
            skills += effects[0] + effects[1:]
        return skills

    def outlook(self, domain: str | None, level: int) -> Outlook:
        suspicion, traffic = self.changes.suspicion(level), self.traffic
        feared_fall, covariance = suspicion @ FALLS, self.skills.covariance_at(level)
        if domain is not None and (known := self.domains.seen.get(domain)):
            # What is learnt of a worker's fit with a domain pays off only on that domain's jobs.
            fits = self.domains.belief(domain)[1][1:] * (known.jobs / traffic.jobs) ** 0.5
            covariance.flat[: -1 : len(covariance) + 1] += fits
        return Outlook(
            self.skills_on(domain, level) - feared_fall,
            covariance,
            self.skills.own[:, entries.CONFIDENCE].copy(),
            suspicion.sum(1),
            feared_fall,
            np.array([each.cost.mean for each in self.habits]),
            np.array([1 - each.misses.mean for each in self.habits]),
            self.skills.spread,
            self.skills.scatter,
            traffic.jobs,
            traffic.stakes.mean,
            traffic.feedback.mean,
        )

    def count_job(self, evidence: Evidence, stake: float, *, shipped: bool) -> None:
        """Count a finished job, and learn from what it showed."""
        self.traffic.count(stake, shipped=shipped)
        if evidence.domain is not None:
            self.domains.count(evidence.domain)
        for reply in evidence.replies:
            self.changes.age(reply.worker, evidence.level)
        self.learn(evidence)
        if self.traffic.jobs % _UPKEEP_EVERY == 0:
            self.skills.drift(_UPKEEP_EVERY)
            self.domains.refit()
            for each in self.habits:
                each.fade(_UPKEEP_EVERY)

    def learn(self, evidence: Evidence, counted: Evidence | None = None) -> None:
        """Learn from `evidence`, apart from the part of it that was `counted` before."""
        if not evidence.informative:
            return
        workers = [reply.worker for reply in evidence.replies]
        sureties = np.array([reply.surety for reply in evidence.replies])
        feared_fall = self.changes.suspicion(evidence.level)[workers] @ FALLS
        skills = self.skills_on(evidence.domain, evidence.level)[workers] - feared_fall
        skills += self.skills.own[workers, entries.CONFIDENCE] * sureties
        spread, scatter = self.skills.spread, self.skills.scatter
        logits = logits_by_ease(skills, spread)

        def lessons(shown: Evidence) -> tuple[Array, Array]:
            posterior = infer(logits, shown, scatter)
            ratios = likelihood_ratios(posterior, feared_fall, steepness(spread))
            return _score(posterior, skills, spread), ratios

        score, ratios = lessons(evidence)
        if counted and counted.informative:
            counted_score, counted_ratios = lessons(counted)
            score, ratios = score - counted_score, ratios / counted_ratios
        self._follow(score, evidence, workers, sureties)
        self.changes.weigh(workers, evidence.level, ratios)
        for worker in workers:
            if fall := self.changes.settle(worker):
                habits = self.habits[worker]
                habits.fell_at, habits.fell_from = self.traffic.jobs, self.skills.own[worker, 0]
                self.skills.shift(worker, *fall)

    def _follow(self, score: Array, shown: Evidence, workers: list[int], sureties: Array) -> None:
        by_worker, by_entry = score[:-2], np.zeros(len(self.skills.mean))
        own = by_entry[entries.SHARED :].reshape(-1, entries.OWN)
        own[workers, : shown.level + 1] = by_worker[:, None]
        own[workers, entries.CONFIDENCE] = by_worker * sureties
        by_entry[entries.SCATTER], by_entry[entries.SPREAD] = score[-2:]
        if shown.domain is None:
            self.skills.learn(by_entry, 0)
            return
        by_effect = np.concatenate([[by_worker.sum()], own[:, 0]])
        variance = float(self.domains.belief(shown.domain)[1] @ by_effect**2)
        self.domains.learn(shown.domain, by_effect, self.skills.learn(by_entry, variance))


def _score(posterior: Posterior, skills: Array, spread: float) -> Array:
    """The log-likelihood's slope in each reply's skill, and in the logs of scatter and spread."""
    surprise = posterior.right - posterior.ease * posterior.chances
    by_reply, scale = surprise.sum(1), steepness(spread)
    through_ease = spread * (surprise.sum(0) @ EASE)
    through_scale = FLATTENING * spread**2 / scale * (by_reply @ skills)
    return np.concatenate(
        [by_reply * scale, [posterior.scatter_score, through_ease + through_scale]]
    )
