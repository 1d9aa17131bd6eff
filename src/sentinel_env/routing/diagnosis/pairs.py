"""Two workers whose errors go together more than hard jobs make everyone's."""

from collections.abc import Iterator
from math import atanh, sqrt

import numpy as np

from sentinel_env.routing.calls.table import UNKNOWN, Codes, Mask, Numbers
from sentinel_env.routing.diagnosis.evidence import Evidence
from sentinel_env.routing.diagnosis.groups import earlier_sums, group_codes, sums
from sentinel_env.routing.diagnosis.models import Finding
from sentinel_env.routing.diagnosis.significance import tail

_FALSE_ALARMS = 0.003
_JOBS_NEEDED = 30
_ERRORS_NEEDED = 5
_LEAST_EXCESS = 0.1
# What difficulty is taken to explain where no third worker shows it, and at most.
_ASSUMED, _MOST_EXPLAINED = 0.55, 0.6
# Among fewer answers, agreement cannot tell a shared error from a shared success.
_PANEL_NEEDED = 4
_WORKERS_COMPARED = 200
_CELLS = 2_000_000


def shared_errors(evidence: Evidence, right: Numbers) -> list[Finding] | None:
    """The findings, strongest first, or None if no two workers share enough jobs."""
    job, calls = evidence.job, evidence.calls
    first_tries = np.zeros(len(calls), bool)
    first_tries[np.unique(group_codes(calls.item, calls.worker), return_index=True)[1]] = True
    settled = sums(job, evidence.labelled | (evidence.panel >= _PANEL_NEEDED))[job] > 0
    used = first_tries & settled & (evidence.judged | ~evidence.answered)
    used &= sums(job, used)[job] > 1
    workers = np.argsort(-sums(calls.worker, used), kind="stable")[:_WORKERS_COMPARED]
    if not len(rows := np.flatnonzero(used & np.isin(calls.worker, workers))):
        return None
    places = np.zeros(len(calls.workers), np.int64)
    places[workers] = np.arange(len(workers))
    jobs = group_codes(job[rows])
    kept = jobs < _CELLS // len(workers)
    errors = np.full((jobs[kept].max() + 1, len(workers)), np.nan)
    errors[jobs[kept], places[calls.worker[rows[kept]]]] = ~_one_outcome(evidence, right)[
        rows[kept]
    ]
    # Errors that agreement inferred go together as much as its model assumes.
    least = _ASSUMED if (evidence.label[rows] == UNKNOWN).mean() > 0.5 else 0.0
    found = list(_unusual_pairs(errors, [calls.workers[each] for each in workers], least))
    return sorted(filter(None, found), key=lambda each: each.p_value) if found else None


def _one_outcome(evidence: Evidence, right: Numbers) -> Mask:
    """Draws which answer to each job is right. Chances would vary together more than outcomes."""
    first = np.unique(evidence.group, return_index=True)[1]
    job, chances = evidence.job[first], np.nan_to_num(right[first])
    draws = np.random.default_rng(0).random(job.max() + 1)[job] - earlier_sums(job, chances)
    drawn: Mask = ((draws >= 0) & (draws < chances))[evidence.group]
    return drawn & np.equal(evidence.label, UNKNOWN) | np.equal(evidence.label, 1)


def _correlations(errors: Numbers) -> tuple[Numbers, Codes]:
    """For each pair, over the jobs that both did. It is NaN where those are too few."""
    present, filled = 1.0 * ~np.isnan(errors), np.nan_to_num(errors)
    shared = present.T @ present
    count = np.maximum(shared, 1)
    mean = filled.T @ present / count
    variance = mean * (1 - mean)
    enough = (shared >= _JOBS_NEEDED) & (np.minimum(mean, 1 - mean) * shared >= _ERRORS_NEEDED)
    scale = np.sqrt(np.where(enough & enough.T, variance * variance.T, np.nan))
    correlations = (filled.T @ filled / count - mean * mean.T) / scale
    np.fill_diagonal(correlations, np.nan)
    return correlations.clip(-0.999, 0.999), shared.astype(np.int64)


def _unusual_pairs(errors: Numbers, names: list[str], least: float) -> Iterator[Finding | None]:
    """A finding or None for each pair that can be tested."""
    correlations, shared = _correlations(errors)
    pairs = np.argwhere(np.triu(~np.isnan(correlations))).tolist()
    for one, other in pairs:
        own, jobs = float(correlations[one, other]), int(shared[one, other])
        rest = [np.delete(correlations[each], [one, other]) for each in (one, other)]
        medians = [float(np.nanmedian(each)) for each in rest if not np.isnan(each).all()]
        # Workers of like skill feel difficulty alike, and a few others are a poor yardstick.
        margin = 1.15 + 1 / max(1, *(int(np.isfinite(each).sum()) for each in rest))
        usual = min(margin * max(*medians, 0.0), _MOST_EXPLAINED) if medians else _ASSUMED
        usual = max(usual, least)
        if own - usual < _LEAST_EXCESS:
            yield None
            continue
        both = errors[:, [one, other]]
        both = both[~np.isnan(both).any(axis=1)]
        p_value = tail((atanh(own) - atanh(usual)) / _error(both, own)) * len(pairs)
        if p_value > _FALSE_ALARMS:
            yield None
            continue
        first, second = both.T
        if_wrong, if_right = first @ second / first.sum(), (1 - first) @ second / (1 - first).sum()
        yield Finding(
            kind="shared_errors",
            workers=[names[one], names[other]],
            text=(
                f"The errors of {names[one]} and {names[other]} go together, so one is a poor "
                f"check on the other. On {jobs:,} shared jobs, the second is wrong {if_wrong:.0%} "
                f"of the time when the first is, and {if_right:.0%} when it is not. The "
                f"correlation is {own:.2f}, and hard jobs would explain up to {usual:.2f}."
            ),
            evidence={"jobs": jobs, "correlation": own, "explained": usual},
            p_value=p_value,
        )


def _error(both: Numbers, correlation: float) -> float:
    """The standard error of the correlation's atanh, which is wider when errors are rare."""
    first, second = ((both - both.mean(0)) / both.std(0)).T
    influence = first * second - correlation * (first**2 + second**2) / 2
    rarest = np.minimum(both.sum(0), (1 - both).sum(0)).min()
    sampled = influence.std() / sqrt(len(both)) / (1 - min(correlation, 0.9) ** 2)
    return float(max(sampled, sqrt(0.5 / rarest)))
