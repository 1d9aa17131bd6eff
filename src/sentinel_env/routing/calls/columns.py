"""Turning a stream of rows into columns, a batch at a time."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from math import nan
from typing import Any

import numpy as np

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import clip_text
from sentinel_env.core.files import Row
from sentinel_env.core.formats import check_format_version
from sentinel_env.routing.calls import cells
from sentinel_env.routing.calls.labels import apply_feedback, grade
from sentinel_env.routing.calls.table import NO_ANSWER, ROLES, UNKNOWN, Calls
from sentinel_env.routing.log import FORMULA_STARTS, LOG_FORMAT
from sentinel_env.routing.models import MAX_NAME_LENGTH

# What a source gives as the answer of a call that it knows to have failed.
FAILED = object()

_BATCH = 500
_REMEMBERED_SPELLINGS = 10_000
_SHOWN_LENGTH = 80
_UNREAD_SHOWN = 12
_NUMBERS = ("value", "cost", "confidence", "time")
_ESCAPED_STARTS = tuple(f"'{start}" for start in FORMULA_STARTS)


class _Names:
    """Numbers texts in the order in which they turn up. Those with one `key` share a number."""

    def __init__(self, key: Callable[[str], str], longest: int) -> None:
        self.names: list[str] = []
        self._key, self._longest = key, longest
        self._by_key: dict[str, int] = {}
        self._by_spelling: dict[str, int] = {}

    def code(self, cell: Any) -> int:
        if type(cell) is str and (known := self._by_spelling.get(cell)) is not None:
            return known
        if cell is FAILED:
            return NO_ANSWER
        if not (written := cells.text(cell)):
            return UNKNOWN
        code = self._by_key.setdefault(self._key(written), len(self.names))
        if code == len(self.names):
            self.names.append(clip_text(written, self._longest))
        if len(self._by_spelling) >= _REMEMBERED_SPELLINGS:
            self._by_spelling.clear()
        if len(written) <= _SHOWN_LENGTH:
            self._by_spelling[written] = code
        return code


class Columns:
    """Collects rows. With `texts`, it keeps questions, work and whole answers too."""

    def __init__(self, *, texts: bool) -> None:
        self.notes: list[str] = []
        self._texts = texts
        self._workers = _Names(cells.worker_key, MAX_NAME_LENGTH)
        self._domains = _Names(cells.domain_key, MAX_NAME_LENGTH)
        self._items = _Names(cells.short_key, _SHOWN_LENGTH)
        self._answers = _Names(cells.answer_key, 2**31 if texts else _SHOWN_LENGTH)
        self._readers: dict[str, Callable[[Any], float]] = {
            "worker": self._worker,
            "item": self._items.code,
            "domain": self._domains.code,
            "answer": self._answers.code,
            "truth": self._answers.code,
            "right": cells.verdict,
            "value": cells.amount,
            "cost": cells.amount,
            "confidence": cells.share,
            "time": cells.moment,
        }
        self._columns: dict[str, array[Any]] = {
            role: array("d" if role in _NUMBERS else "i") for role in self._readers
        }
        self._is_feedback = array("b")
        self._unread: set[str] = set()
        self._questions: dict[int, str] = {}
        self._work: list[str] = []

    def add(self, rows: Iterable[Row]) -> None:
        source = iter(rows)
        while batch := list(islice(source, _BATCH)):
            present = {"worker"}.union(*(fields for _, fields in batch))
            if "format_version" in present:
                self._is_feedback.extend(map(_open_logged, batch))
                present = {*present, "answer"} - {"format_version", "event", "answered"}
            else:
                self._is_feedback.frombytes(bytes(len(batch)))
            if len(self._unread) <= _UNREAD_SHOWN:
                self._unread |= present - {*ROLES, ""}
            for role, column in self._columns.items():
                empty = [nan if role in _NUMBERS else UNKNOWN] * len(batch)
                column.fromlist(self._read(role, batch) if role in present else empty)
            if self._texts:
                self._keep_texts(batch)

    def _read(self, role: str, batch: Sequence[Row]) -> list[float]:
        read = self._readers[role]
        found: list[float] = []
        try:
            found.extend(map(read, [fields.get(role) for _, fields in batch]))
        except ValueError as error:
            place, fields = batch[len(found)]
            got = f", got {quote(fields[role])}" if cells.text(fields.get(role)) else ""
            raise InvalidInputError(f"{place}: {role}: {error}{got}") from None
        return found

    def _worker(self, cell: Any) -> int:
        if isinstance(cell, dict | list):
            raise ValueError("should be a name")
        if (code := self._workers.code(cell)) == UNKNOWN:
            raise ValueError("is empty; every call needs one")
        return code

    def _keep_texts(self, batch: Sequence[Row]) -> None:
        for item, (_, fields) in zip(self._columns["item"][-len(batch) :], batch, strict=True):
            self._work.append(cells.text(fields.get("work")))
            if item != UNKNOWN and (question := cells.text(fields.get("question"))):
                self._questions.setdefault(item, question)

    def finish(self) -> Calls:
        columns = {role: np.asarray(column) for role, column in self._columns.items()}
        alone = columns["item"] == UNKNOWN
        columns["item"][alone] = len(self._items.names) + np.arange(alone.sum())
        is_feedback = np.asarray(self._is_feedback).astype(bool)
        self.notes += apply_feedback(columns, is_feedback)
        order = np.flatnonzero(~is_feedback)
        times = _filled(columns["time"][order])
        order = order[np.argsort(times, kind="stable")]
        columns = {role: column[order] for role, column in columns.items()}
        columns["time"] = np.sort(times)
        self.notes += grade(columns)
        # A worker that only feedback names made no call.
        callers, columns["worker"] = np.unique(columns["worker"], return_inverse=True)
        if self._unread:
            listed = ", ".join(map(quote, sorted(self._unread)[:_UNREAD_SHOWN]))
            self.notes.append(f"Columns not read: {listed}. --column ROLE=NAME gives one a role.")
        return Calls(
            [self._workers.names[code] for code in callers],
            self._items.names,
            self._domains.names,
            self._answers.names,
            **columns,
            dated=bool(len(times) and times.min() > cells.EARLIEST_DATE),
            questions=self._questions,
            work=[self._work[row] for row in order] if self._texts else [],
            notes=self.notes,
        )


def _open_logged(row: Row) -> bool:
    """Undo the escapes in a row of the router's log, and return whether it is feedback."""
    fields = row.fields
    if (version := fields.get("format_version")) is None:
        return False
    check_format_version(version, LOG_FORMAT, row.place)
    if type(version) is str:  # so it came from CSV
        for role in ("worker", "domain", "answer"):
            if type(cell := fields.get(role)) is str and cell.startswith(_ESCAPED_STARTS):
                fields[role] = cell[1:]
    if fields.get("answered") in (False, "False"):
        fields["answer"] = FAILED
    if (event := fields.get("event")) not in (None, "call", "feedback"):
        raise InvalidInputError(
            f"{row.place}: event: should be call or feedback, got {quote(event)}"
        )
    return bool(event == "feedback")


def _filled(times: Any) -> Any:
    """A row with no time stays after the row above it."""
    known = ~np.isnan(times)
    if not known.any():
        return times
    return times[np.maximum.accumulate(np.where(known, np.arange(len(times)), known.argmax()))]
