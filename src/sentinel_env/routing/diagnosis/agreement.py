"""Each unlabelled call's chance of being right, by expectation-maximisation.

The model is the router's, fitted to a whole log at once. A call is right with a logistic chance in
its worker's skill, its domain's ease and its job's hidden ease. Wrong answers attract each other as
in a Chinese restaurant process, so that agreement is no proof.
A missing answer counts as a wrong one that attracts none.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sentinel_env.routing.calls.table import UNKNOWN, Codes, Mask, Numbers
from sentinel_env.routing.diagnosis.echoes import echoes
from sentinel_env.routing.diagnosis.evidence import Evidence
from sentinel_env.routing.diagnosis.groups import group_codes, rows_by, sums
from sentinel_env.routing.learning.inference import EASE, EASE_PRIOR, sigmoid

_ROWS_FITTED = 80_000
_ROWS_A_WORKER = 1_000
_ROWS_AT_ONCE = 100_000
_ROUNDS = 60
_SETTLED = 2e-3
# Priors, as a mean and a standard deviation in logits. They matter only in small logs.
_SKILL, _DOMAIN = (0.5, 2.0), (0.0, 0.7)
# A spread is how strongly a worker feels a job's ease. This is how far it strays from the others'.
_OWN_SPREAD = 0.2
# How much jobs and domains differ in ease, as labels show for real language models.
_JOB_SPREAD, _DOMAIN_SPREAD = 1.75, 0.5
_SCATTERS = np.geomspace(0.01, 100, 81)
_RULED_OUT = -1e4


class Chances(NamedTuple):
    """For each call, its chance of being right.

    Attributes:
        right: Given all that is known. It is 0 or 1 for a labelled call.
        blind: Given the agreement on its job, but none of that job's labels.
    """

    right: Numbers
    blind: Numbers


@dataclass
class _Model:
    skills: Numbers
    domains: Numbers
    spreads: Numbers
    scatter: float = 2.0

    def restrain(self, domains: Codes) -> None:
        """Agreement alone exaggerates difficulty, and would take hard jobs to be hopeless."""
        self.spreads -= max(self.spreads.mean() - _JOB_SPREAD, 0)
        eases = self.domains[domains] - self.domains[domains].mean()
        self.domains[domains] = eases * _DOMAIN_SPREAD / max(eases.std(), _DOMAIN_SPREAD)


class _Batch:
    """The calls of some of the jobs, with jobs and groups numbered afresh."""

    def __init__(self, evidence: Evidence, rows: Codes, *, blind: bool = False) -> None:
        calls = evidence.calls
        self.label = np.where(blind & evidence.answered[rows], UNKNOWN, evidence.label[rows])
        self.compared = evidence.comparable[rows] & evidence.answered[rows]
        self.job, self.group = group_codes(evidence.job[rows]), group_codes(evidence.group[rows])
        # Calls by one worker in one domain have the same chances, which are worked out once.
        self.cell = group_codes(calls.worker[rows], calls.domain[rows])
        sample = rows[np.unique(self.cell, return_index=True)[1]]
        self.cell_worker, self.cell_domain = calls.worker[sample], calls.domain[sample] + 1
        first = np.unique(self.group, return_index=True)[1]
        self.group_job, self.group_label = self.job[first], self.label[first]
        self.group_compared = self.compared[first]
        self.sizes = np.bincount(self.group)
        self.table_sizes = self.sizes * self.group_compared
        self.job_sizes = sums(self.job, self.compared).astype(np.int64)
        self.solved = sums(self.job, self.compared & (self.label == 1)) > 0

    def _logits(self, model: _Model) -> Numbers:
        bases = model.skills[self.cell_worker] + model.domains[self.cell_domain]
        return bases + model.spreads[self.cell_worker] * EASE[:, None]

    def infer(self, model: _Model) -> tuple[Numbers, Numbers]:
        """By ease: the chance of it for each job, and of it and being right for each group."""
        logits = self._logits(model)
        as_wrong = -np.logaddexp(0, logits)
        logs = np.array([sums(self.job, row[self.cell]) for row in as_wrong])
        # The log odds of each group being right, against all its job's answers being wrong.
        odds = np.array([sums(self.group, row[self.cell]) for row in logits])
        odds += self._surprise(model.scatter)
        odds[:, self.group_label == 0] = _RULED_OUT
        odds = np.exp(np.minimum(odds, 600))
        may_be_wrong = self.group_label != 1
        apart = np.where(self.group_compared, 1, odds + may_be_wrong)
        together = np.array([sums(self.group_job, row * self.group_compared) for row in odds])
        together += ~self.solved
        logs += np.log(together + 1e-300) + [sums(self.group_job, row) for row in np.log(apart)]
        ease = EASE_PRIOR[:, None] * np.exp(logs - logs.max(0))
        ease /= ease.sum(0)
        totals = np.where(self.group_compared, together[:, self.group_job], apart)
        return ease, ease[:, self.group_job] * odds / (totals + 1e-300)

    def right(self, model: _Model) -> Numbers:
        by_group: Numbers = self.infer(model)[1].sum(0)
        return by_group[self.group]

    def _surprise(self, scatter: float) -> Numbers:
        """How unlikely each group is as a table of wrong answers, as a log."""
        seats = np.arange(self.job_sizes.max())
        rising = np.concatenate([[0], np.cumsum(np.log(scatter + seats))])
        factorial = np.concatenate([[0], np.cumsum(np.log(1 + seats))])
        count = self.job_sizes[self.group_job]
        found = rising[count] - rising[count - self.table_sizes] - factorial[self.sizes - 1]
        return np.where(self.group_compared, found - np.log(scatter), 0.0)

    def improve(self, model: _Model) -> None:
        """One round, with a Newton step for each kind of parameter."""
        ease, right = self.infer(model)
        tried = np.array([sums(self.cell, row[self.job]) for row in ease])
        won = np.array([sums(self.cell, row[self.group]) for row in right])

        def slopes() -> tuple[Numbers, Numbers]:
            chances = sigmoid(self._logits(model))
            return won - tried * chances, tried * chances * (1 - chances)

        for values, of_cell, prior in (
            (model.skills, self.cell_worker, _SKILL),
            (model.domains, self.cell_domain, _DOMAIN),
        ):
            slope, curve = (sums(of_cell, each.sum(0), len(values)) for each in slopes())
            values += _step(values, slope, curve, prior)
        slope, curve = (
            sums(self.cell_worker, EASE**power @ each, len(model.spreads))
            for power, each in enumerate(slopes(), start=1)
        )
        model.spreads += _step(model.spreads, slope, curve, (model.spreads.mean(), _OWN_SPREAD))
        if (self.label[self.compared] == UNKNOWN).sum() > len(self.label) / 2:
            model.restrain(np.unique(self.cell_domain))
        model.scatter = self._best_scatter(right.sum(0) * self.group_compared)

    def _best_scatter(self, right: Numbers) -> float:
        longest = self.job_sizes.max() + 1
        compared = sums(self.job, self.compared) > 0
        none_right = (1 - sums(self.group_job, right)) * compared
        wrong_counts = sums(self.job_sizes, none_right, longest) + sums(
            self.job_sizes[self.group_job] - self.table_sizes, right, longest
        )
        rising = np.cumsum(np.log(_SCATTERS[:, None] + np.arange(longest - 1)), axis=1)
        tables = self.group_compared.sum() - right.sum()
        logs = np.log(_SCATTERS)
        fits = tables * logs - rising @ wrong_counts[1:] - (logs - np.log(2)) ** 2 / 2
        return float(_SCATTERS[fits.argmax()])


def _step(now: Numbers, slope: Numbers, curve: Numbers, prior: tuple[float, float]) -> Numbers:
    mean, deviation = prior
    return np.clip((slope - (now - mean) / deviation**2) / (curve + deviation**-2), -1, 1)


def chances_right(evidence: Evidence) -> Chances:
    right = np.where(evidence.label == UNKNOWN, np.nan, evidence.label)
    blind, job, worker = right.copy(), evidence.job, evidence.calls.worker
    if (evidence.label != UNKNOWN).all() or not evidence.judged.any():
        return Chances(right, blind)
    echoed = echoes(evidence)
    model = _fit(evidence, echoed)
    parts = job * (1 + len(job) // _ROWS_AT_ONCE) // (job.max() + 1)
    for rows in filter(len, (each[~echoed[each]] for each in rows_by(parts))):
        right[rows] = blind[rows] = _Batch(evidence, rows).right(model)
        if (evidence.labelled[rows] & (evidence.panel[rows] > 0)).any():
            blind[rows] = _Batch(evidence, rows, blind=True).right(model)
    for found in (right, blind):
        by_group = np.zeros(len(found))
        by_group[evidence.group[~echoed]] = found[~echoed]
        found[echoed] = by_group[evidence.group[echoed]]
    # A skill allows for missing answers, but a call that nothing judges is known to have one.
    fitted = sums(job, evidence.judged)[job] > 0
    answer_rates = (1 + sums(worker, fitted & evidence.answered)) / (1 + sums(worker, fitted))
    right = np.where(evidence.judged, right, right / answer_rates[worker])
    return Chances(np.where(evidence.label == UNKNOWN, right.clip(0, 1), evidence.label), blind)


def _fit(evidence: Evidence, echoed: Mask) -> _Model:
    calls = evidence.calls
    skills, spreads = (np.full(len(calls.workers), each) for each in (_SKILL[0], _JOB_SPREAD))
    model = _Model(skills, np.zeros(len(calls.domains) + 1), spreads)
    batch = _Batch(evidence, np.flatnonzero(_sample(evidence) & ~echoed))
    for _ in range(_ROUNDS):
        before = model.skills.copy()
        batch.improve(model)
        if np.abs(model.skills - before).max() < _SETTLED:
            break
    return model


def _sample(evidence: Evidence) -> Mask:
    """The rows of enough jobs to fit the model, sparing rare workers and rare labels."""
    job, judged = evidence.job, evidence.judged
    kind = group_codes(evidence.calls.worker, sums(job, evidence.labelled)[job] > 0)
    counts = sums(kind, judged)
    wanted = max(_ROWS_A_WORKER, _ROWS_FITTED / np.count_nonzero(counts))
    draws = np.random.default_rng(0).random(job.max() + 1)
    kept: Mask = sums(job, judged & (draws[job] * counts[kind] < wanted)) > 0
    return kept[job]
