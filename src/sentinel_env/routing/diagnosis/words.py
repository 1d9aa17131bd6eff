"""Figures as words, for the terminal and the page alike."""

from collections.abc import Sequence
from datetime import UTC, datetime
from math import isnan

from sentinel_env.routing.calls.table import Calls
from sentinel_env.routing.diagnosis.models import Confidence, Diagnosis, Worker

NO_FINDINGS = (
    "No worker clearly got worse, fails on valuable jobs or shares another's errors. "
    "The notes say what could not be tested."
)
_LISTED = 6
_NOTABLE_EXCESS = 0.1


def when(calls: Calls, row: int) -> str:
    if isnan(time := float(calls.time[row])):
        return f"call {row + 1:,} of the log"
    if not calls.dated:
        return f"time {time:.12g}"
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M} UTC"


def listing(names: Sequence[str]) -> str:
    shown = list(names[:_LISTED])
    if len(names) > _LISTED:
        shown.append(f"{len(names) - _LISTED:,} more")
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else shown[0]


def summary(diagnosis: Diagnosis) -> str:
    count = len(diagnosis.workers)
    return (
        f"{diagnosis.calls:,} call{'s' * (diagnosis.calls != 1)} by {count:,} "
        f"worker{'s' * (count != 1)}, {diagnosis.labelled:,} with a labelled answer"
    )


def money(amount: float | None) -> str:
    if amount is None:
        return "-"
    return f"{amount:,.0f}" if abs(amount) >= 1000 else f"{amount:#.3g}".rstrip(".")


def domain_words(worker: Worker) -> str:
    return ", ".join(f"{each.name} {each.reliability:.2f}" for each in worker.domains)


def confidence_words(confidence: Confidence | None) -> str:
    if confidence is None:
        return "-"
    if confidence.auc is None or confidence.excess is None:
        return "too few to tell"
    words = f"{confidence.verdict} (AUC {confidence.auc:.2f})"
    if abs(confidence.excess) >= max(_NOTABLE_EXCESS, confidence.calls**-0.5):
        words += f", {abs(confidence.excess):.2f} too {'high' if confidence.excess > 0 else 'low'}"
    return words
