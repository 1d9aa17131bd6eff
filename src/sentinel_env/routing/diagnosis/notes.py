"""What a diagnosis assumed, and what it had too little data for."""

from collections.abc import Iterator, Sequence

import numpy as np

from sentinel_env.routing.diagnosis.evidence import Evidence
from sentinel_env.routing.diagnosis.groups import sums
from sentinel_env.routing.diagnosis.models import Worker
from sentinel_env.routing.diagnosis.records import CALLS_NEEDED
from sentinel_env.routing.diagnosis.words import listing

# With fewer, a drop of 0.2 half-way is missed more often than it is found.
_CALLS_FOR_POWER = 250


def assumptions(evidence: Evidence) -> Iterator[str]:
    calls, labelled, judged = evidence.calls, evidence.labelled, evidence.judged
    compared, alone = judged & ~labelled, evidence.answered & ~judged
    if compared.any():
        start = (
            f"{compared.sum():,} answers have no label"
            if labelled.any()
            else "No answer has a label"
        )
        yield (
            f"{start}, so they are judged by agreement. This assumes that a job has one right "
            "answer, and that workers agree on it more readily than on a wrong one. Workers that "
            "think alike look better than they are, and one that is right alone looks worse."
        )
        if evidence.panel[compared].mean() < 2.5 and not labelled.any():
            yield "When two workers disagree, only a label or a third can tell which is right."
    if alone.any() and judged.any():
        yield (
            f"{alone.sum():,} calls have no label and no other answer to be compared with. They "
            "are assumed to be like the worker's judged calls of that domain and confidence."
        )
    if labelled.any() and not compared.any() and alone.any() and np.ptp(calls.right[labelled]) == 0:
        yield "All the labels are the same. If only that outcome is logged, the figures are wrong."
    given = calls.answer >= 0
    if apart := (
        given & ~evidence.comparable & (sums(evidence.job, given) > 1)[evidence.job]
    ).sum():
        yield (
            f"{apart:,} answers are not compared with others: they are seldom equal, or being "
            "equal does not settle whether they are right."
        )
    if len(calls.workers) > 1 and np.bincount(evidence.job).mean() < 0.8 * len(calls.workers):
        yield (
            "The workers did different jobs. Each reliability is for the jobs that the worker "
            "got, and one that got harder jobs looks worse."
        )


def limits(evidence: Evidence, workers: Sequence[Worker]) -> Iterator[str]:
    calls = evidence.calls
    if unknown := [each.name for each in workers if each.reliability is None]:
        yield (
            f"Nothing shows whether {listing(unknown)} answered rightly. Add `right` or `truth` "
            "to some rows, or let several workers give a comparable `answer` to one `item`."
        )
    judged = {each.name: each.labelled + each.compared for each in workers}
    if few := [name for name, count in judged.items() if 0 < count < CALLS_NEEDED]:
        yield f"Too little data for findings on {listing(few)}: under {CALLS_NEEDED} judged calls."
    if thin := [name for name, count in judged.items() if CALLS_NEEDED <= count < _CALLS_FOR_POWER]:
        yield (
            f"Too little data to notice any but a large change in {listing(thin)}: under "
            f"{_CALLS_FOR_POWER} judged calls."
        )
    if len(np.unique(calls.value[~np.isnan(calls.value)])) < 2:
        yield "The jobs do not differ in `value`, so failure on valuable ones was not tested."
    changes = np.count_nonzero(np.diff(calls.domain))
    if len(calls.domains) > 1 and changes < 2 * len(calls.domains) < len(calls) / 10:
        yield "The calls are sorted by domain, so a change over time shows only within a domain."
