"""What can be said of each call: which job it answered, whom it agrees with, and its label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sentinel_env.routing.calls.table import NO_ANSWER, UNKNOWN, Calls, Codes, Mask, Numbers
from sentinel_env.routing.diagnosis.groups import earlier_sums, group_codes, sums

# Answers that are equal less often than this are free text, such as patches or essays.
_LEAST_AGREEMENT = 0.05
# The share of pairs of right answers that may differ, or of equal answers whose labels may.
_MOST_CONFLICT = 0.2
_PAIRS_NEEDED = 20


@dataclass(frozen=True)
class Evidence:
    """A row for each call.

    Attributes:
        job: Calls to one item share a job, but a worker's second try at it is in another.
        comparable: The call's job has one right answer, so agreement says something.
        group: Equal, comparable answers to a job share a group.
        label: The call's own label, or the one that follows from another call's.
    """

    calls: Calls
    job: Codes
    comparable: Mask
    group: Codes
    label: Codes

    @cached_property
    def answered(self) -> Mask:
        return np.not_equal(self.calls.answer, NO_ANSWER)

    @cached_property
    def labelled(self) -> Mask:
        return self.answered & np.not_equal(self.label, UNKNOWN)

    @cached_property
    def panel(self) -> Numbers:
        """How many answers the call's is compared among, or 0 if it stands alone."""
        sizes = sums(self.job, self.comparable & self.answered)[self.job]
        return np.where(self.comparable & self.answered & (sizes > 1), sizes, 0.0)

    @cached_property
    def judged(self) -> Mask:
        """The call has an answer, and a label or other answers to go by."""
        return self.labelled | (self.panel > 0)


def gather(calls: Calls) -> Evidence:
    tries = earlier_sums(group_codes(calls.item, calls.worker), np.ones(len(calls)))
    job = group_codes(calls.item, tries.astype(np.int64))
    comparable = _comparable(calls, job)
    shared = comparable & (calls.answer >= 0)
    group = group_codes(job, np.where(shared, calls.answer, -1 - calls.worker))
    right, wrong = (sums(group, calls.right == label)[group] > 0 for label in (1, 0))
    beaten = shared & (sums(job, calls.right == 1)[job] > 0)
    implied = np.where(right, 1, np.where(wrong | beaten, 0, UNKNOWN))
    label = np.where(calls.right == UNKNOWN, implied, calls.right).astype(np.int8)
    return Evidence(calls, job, comparable, group, label)


def _comparable(calls: Calls, job: Codes) -> Mask:
    """Settled for each domain, or for the whole file where a domain shows too little."""
    given, domain = calls.answer >= 0, calls.domain + 1
    group = group_codes(job, calls.answer)
    right, wrong = given & (calls.right == 1), given & (calls.right == 0)

    def others(among: Mask, within: Codes) -> Numbers:
        return (sums(within, among)[within] - 1) * among

    def rate(part: Numbers, whole: Numbers, default: float) -> Numbers:
        parts, wholes = sums(domain, part), sums(domain, whole)
        overall = parts.sum() / wholes.sum() if wholes.sum() >= _PAIRS_NEEDED else default
        return np.where(wholes >= _PAIRS_NEEDED, parts / np.maximum(wholes, 1), overall)[domain]

    right_pairs, equal_and_right = others(right, job), others(right, group)
    right_but_different = right_pairs - equal_and_right
    equal_but_split = sums(group, wrong)[group] * right
    agreement = rate(others(given, group), others(given, job), 1)
    keyed = calls.truth != UNKNOWN
    fits: Mask = (
        ((agreement >= _LEAST_AGREEMENT) | keyed)
        & (rate(right_but_different, right_pairs, 0) <= _MOST_CONFLICT)
        & (rate(equal_but_split, equal_but_split + equal_and_right, 0) <= _MOST_CONFLICT)
        & (calls.answer != UNKNOWN)
        & (right_but_different + equal_but_split == 0)
    )
    by_job: Mask = (sums(job, ~fits) == 0) & (sums(job, given) > 0)
    return by_job[job]
