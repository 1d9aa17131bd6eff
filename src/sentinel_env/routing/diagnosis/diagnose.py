"""Putting a diagnosis together."""

from sentinel_env.routing.calls.table import Calls
from sentinel_env.routing.diagnosis.agreement import chances_right
from sentinel_env.routing.diagnosis.estimates import Estimator
from sentinel_env.routing.diagnosis.evidence import gather
from sentinel_env.routing.diagnosis.findings import ACCURACY, ANSWERING, Search
from sentinel_env.routing.diagnosis.groups import rows_by
from sentinel_env.routing.diagnosis.history import JOBS_NEEDED, History, Setting
from sentinel_env.routing.diagnosis.models import Diagnosis
from sentinel_env.routing.diagnosis.notes import assumptions, limits
from sentinel_env.routing.diagnosis.pairs import shared_errors
from sentinel_env.routing.diagnosis.records import accuracy_records, answering_records

_PAIRS_SHOWN = 10


def diagnose(calls: Calls, setting: Setting | None = None, *, replay: bool = True) -> Diagnosis:
    """Judge the workers of a log.

    Args:
        calls: What `read_calls` gave.
        setting: What the replay needs and the log does not say.
        replay: Whether to play the log again with a router, which takes a few seconds.

    Returns:
        The workers from the most reliable down, the findings, and the notes on both.
    """
    evidence = gather(calls)
    chances = chances_right(evidence)
    estimators = [
        Estimator(evidence, chances, rows) for rows in rows_by(calls.worker, len(calls.workers))
    ]
    workers = [each.describe(name) for name, each in zip(calls.workers, estimators, strict=True)]
    workers.sort(key=lambda each: (each.reliability is None, -(each.reliability or 0)))

    search = Search(calls)
    records = {
        ACCURACY: accuracy_records(evidence, estimators),
        ANSWERING: answering_records(evidence, estimators),
    }
    for look in (search.declines, search.sabotage):
        for measure, some in records.items():
            look(some, measure)
    notes = [*calls.notes, *assumptions(evidence), *search.notes, *limits(evidence, workers)]

    pairs = shared_errors(evidence, chances.right)
    if pairs is None and len(workers) > 1:
        notes.append(
            "No two workers share enough judged items to tell if their errors go together."
        )
    elif pairs and len(pairs) > _PAIRS_SHOWN:
        notes.append(f"{len(pairs) - _PAIRS_SHOWN:,} more pairs of workers share their errors.")

    replayed = History(evidence, setting or Setting()).replay() if replay else None
    if replay and not replayed and len(workers) > 1:
        notes.append(f"There is no replay: no two workers share {JOBS_NEEDED} labelled items.")
    return Diagnosis(
        calls=len(calls),
        labelled=int(evidence.labelled.sum()),
        workers=workers,
        findings=[*search.findings, *(pairs or [])[:_PAIRS_SHOWN]],
        notes=list(dict.fromkeys(notes)),
        replay=replayed,
    )
