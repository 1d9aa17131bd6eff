"""Each worker's results in order, and whether the other workers explain a gap in them."""

from collections.abc import Callable, Sequence
from math import exp, inf, log, sqrt
from statistics import median
from typing import NamedTuple

import numpy as np

from sentinel_env.routing.calls.table import Codes, Mask, Numbers
from sentinel_env.routing.diagnosis.estimates import Estimator
from sentinel_env.routing.diagnosis.evidence import Evidence
from sentinel_env.routing.diagnosis.groups import centred, earlier_sums, group_codes, sums
from sentinel_env.routing.diagnosis.significance import Gap, Series

CALLS_NEEDED = 20
_CALLS_A_DOMAIN = 5
_PEERS = 15
# Jobs that are clearly harder cost some real workers this much more than they cost the typical one.
_UNEVEN_DIFFICULTY = 1.0


class Record(NamedTuple):
    """One worker's results. `rows` places them in the table, and `strata` are their domains."""

    worker: int
    rows: Codes
    results: Numbers
    strata: Codes
    hint: Numbers
    by_agreement: bool

    def merged(self, into: Codes) -> "Record":
        """With one result for each group, since tries at one item are not independent."""
        first = np.sort(np.unique(into, return_index=True)[1])
        results = (sums(into, self.results) / np.maximum(np.bincount(into), 1))[into[first]]
        return self.only(first)._replace(results=results)

    def only(self, kept: Codes | Mask) -> "Record":
        columns = self.rows[kept], self.results[kept], self.strata[kept], self.hint[kept]
        return Record(self.worker, *columns, self.by_agreement)

    def plain_gap(self, part: Callable[[Codes], Mask]) -> Gap:
        return Series(self.results, self.strata).gap(part(self.rows))


def accuracy_records(evidence: Evidence, estimators: Sequence[Estimator]) -> list[Record]:
    """Whether each judged answer was right."""
    calls, judged = evidence.calls, np.flatnonzero(evidence.judged)
    if not len(judged):
        return []
    right, surprise = np.zeros(len(calls)), np.zeros(len(calls))
    for each in estimators:
        right[each.rows] = each.right
    surprise[judged] = centred(
        right[judged], group_codes(calls.worker[judged], calls.domain[judged])
    )
    # Only earlier calls hint at a job's ease: a later one may be there because this one failed.
    hint = earlier_sums(evidence.job, surprise) / (2 + earlier_sums(evidence.job, evidence.judged))
    return [
        Record(
            worker,
            rows,
            right[rows],
            _strata(calls.domain[rows]),
            hint[rows],
            each.by_agreement.mean() > 0.1,
        )
        for worker, each in enumerate(estimators)
        if len(rows := each.rows[each.judged])
    ]


def answering_records(evidence: Evidence, estimators: Sequence[Estimator]) -> list[Record]:
    """Whether each call gave an answer at all. That is known even where labels are few."""
    domain = evidence.calls.domain
    return [
        Record(
            worker,
            each.rows,
            each.answered.astype(np.float64),
            _strata(domain[each.rows]),
            np.zeros(len(each.rows)),
            False,
        )
        for worker, each in enumerate(estimators)
    ]


def _strata(domains: Codes) -> Codes:
    codes = group_codes(domains)
    return np.where(np.bincount(codes)[codes] < _CALLS_A_DOMAIN, -1, codes)


class Peers(NamedTuple):
    """How the other workers fared on the same division of the jobs.

    Attributes:
        outside: Their mean share right outside the part.
        inside: The same inside it.
        fell_too: They show a sign of doing worse inside.
        telling: They did enough of both kinds of job for its absence to mean something.
        z: How far the worker fell beyond what their fall explains.
    """

    outside: float
    inside: float
    fell_too: bool
    telling: bool
    z: float


def ask_peers(
    records: Sequence[Record], record: Record, part: Callable[[Codes], Mask]
) -> Peers | None:
    others = [each for each in records if each.worker != record.worker]
    largest = sorted(others, key=lambda each: -len(each.rows))[:_PEERS]
    if not (gaps := [gap for each in largest if (gap := each.plain_gap(part)).weight >= 2]):
        return None
    weights = [gap.weight for gap in gaps]
    outside, inside = np.average([gap[:2] for gap in gaps], axis=0, weights=weights).tolist()
    precisions = [gap.weight * _spread(gap) for gap in gaps]
    shifts = [_logit(gap.outside, gap.weight) - _logit(gap.inside, gap.weight) for gap in gaps]
    shift, doubt = float(np.average(shifts, weights=precisions)), 1 / sum(precisions)
    if len(shifts) > 2:  # so that a second culprit does not excuse the first
        shift = min(shift, median(shifts) + sqrt(doubt))
    own, share = record.plain_gap(part), float(part(record.rows).mean())
    if not own.weight:
        return Peers(outside, inside, True, False, -inf)
    explained = max(shift, 0) + _UNEVEN_DIFFICULTY * max(shift - 1.5 * sqrt(doubt), 0)
    expected = 1 / (1 + exp(explained - _logit(own.outside, own.weight)))
    slope = max(expected * (1 - expected), own.inside * (1 - own.inside))
    start = (own.outside * own.weight + 0.5) / (own.weight + 1)
    variance = slope * (1 - share) / own.weight + slope**2 * (
        share / (own.weight * start * (1 - start)) + doubt
    )
    z = (expected - own.inside) / sqrt(variance)
    return Peers(outside, inside, shift > sqrt(doubt), sum(weights) > own.weight / 2, z)


def _spread(gap: Gap) -> float:
    middle = ((gap.outside + gap.inside) / 2 * gap.weight + 0.25) / (gap.weight + 0.5)
    return middle * (1 - middle)


def _logit(share: float, weight: float) -> float:
    return log((share * weight + 0.25) / ((1 - share) * weight + 0.25))
