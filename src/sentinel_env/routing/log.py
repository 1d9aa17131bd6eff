"""The router's log: a table of calls, which `diagnose` reads."""

import csv
import gzip
import io
import json
import logging
import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import clip_text
from sentinel_env.routing.casefile import CaseFile

LOG_FORMAT = 1
COLUMNS = (
    *("format_version", "event", "time", "item", "worker", "domain"),
    *("value", "cost", "confidence", "answered", "answer", "right"),
)
_LONGEST_ANSWER = 200
FORMULA_STARTS = ("=", "+", "-", "@")

_log = logging.getLogger(__name__)


class CallLog:
    """Appends JSON Lines, or CSV if the name says so. A name that ends in .gz is gzipped."""

    def __init__(self, path: Path) -> None:
        self._path = path = path.absolute()
        self._gzipped = path.suffix.lower() == ".gz"
        self._as_csv = path.name.lower().removesuffix(".gz").endswith(".csv")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
        if path.stat().st_size:
            self._check_existing()

    def _check_existing(self) -> None:
        start = ",".join(COLUMNS) if self._as_csv else '{"format_version"'
        try:
            with (gzip.open if self._gzipped else open)(self._path, "rb") as file:
                found = file.read(len(start))
        except (gzip.BadGzipFile, EOFError):
            found = b""
        if not found.startswith(start.encode()):
            raise InvalidInputError(f"log: {self._path} is not a router's log; name another file")

    def calls(self, case: CaseFile) -> None:
        verdicts = {each.group: each.if_right > each.if_wrong for each in case.evidence.verdicts}
        answers = list(_answer_texts(case))
        shared = {"item": case.id, "domain": case.evidence.domain, "value": case.terms.value}
        self._append(
            [
                {
                    **shared,
                    "event": "call",
                    "worker": case.names[worker],
                    "cost": cost,
                    "confidence": answer.confidence,
                    "answered": group is not None,
                    "answer": None if group is None else answers[group],
                    "right": False if group is None else verdicts.get(group),
                }
                for worker, answer, group, cost in case.entries
            ]
        )

    def feedback(self, job_id: str, worker: str, right: bool) -> None:
        self._append([{"event": "feedback", "item": job_id, "worker": worker, "right": right}])

    def _append(self, rows: Sequence[dict[str, Any]]) -> None:
        """All the rows or none. A full disk must not cost the caller an answer that is paid for."""
        stamp = {"format_version": LOG_FORMAT, "time": datetime.now(UTC).isoformat()}
        try:
            with self._path.open("a+b", buffering=0) as file:
                size = file.seek(0, os.SEEK_END)
                data = self._encoded([stamp | row for row in rows], first=not size)
                if size and not self._gzipped:
                    file.seek(size - 1)
                    data = data if file.read(1) == b"\n" else b"\n" + data
                try:
                    while data:
                        data = data[file.write(data) :]
                except OSError:
                    file.truncate(size)
                    raise
        except OSError as error:
            _log.warning("%s: %s; %d rows were not logged.", self._path, error.strerror, len(rows))

    def _encoded(self, rows: Sequence[dict[str, Any]], *, first: bool) -> bytes:
        if self._as_csv:
            text = io.StringIO()
            cells = ([_cell(row.get(name)) for name in COLUMNS] for row in rows)
            csv.writer(text, lineterminator="\n").writerows([*[COLUMNS] * first, *cells])
            data = text.getvalue().encode(errors="replace")
        else:
            data = "".join(json.dumps(row) + "\n" for row in rows).encode()
        return gzip.compress(data) if self._gzipped else data


def _cell(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def _answer_texts(case: CaseFile) -> Iterator[str | None]:
    """Each group's answer, if all are short and plainly distinct, and otherwise its number."""
    values = [first.answer.value for first in case.firsts]
    if not case.evidence.comparable:
        return (None for _ in values)
    texts = [clip_text(str(each)) if isinstance(each, str | int | float) else "" for each in values]
    plain = all(text.strip() and len(text) <= _LONGEST_ANSWER for text in texts)
    if plain and len({text.strip().casefold() for text in texts}) == len(texts):
        return iter(texts)
    return (f"answer {number}" for number, _ in enumerate(values, start=1))
