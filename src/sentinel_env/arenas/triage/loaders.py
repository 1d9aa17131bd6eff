"""A team's own incidents, from a YAML or JSON file."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time
from pathlib import Path

from sentinel_env.arenas.triage.incident import (
    Answer,
    Case,
    Change,
    LogLine,
    Samples,
    Status,
    clock,
)
from sentinel_env.arenas.triage.incident_file import FORMAT_VERSION, IncidentEntry, LogEntry
from sentinel_env.arenas.triage.rules import DAY, HOUR, LEVELS, MINUTE
from sentinel_env.core.documents import read_document
from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.fields import validate

_DATED = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d([.,]\d+)?)?")


def load_incidents(path: Path) -> dict[str, "WrittenIncident"]:
    """The incidents of a file, by id. It holds one incident, or a list under `incidents`."""
    incidents: dict[str, WrittenIncident] = {}
    for place, fields in _entries(path):
        entry = validate(IncidentEntry, fields, place)
        if entry.id in incidents:
            raise InvalidInputError(f"{place}: id: {quote(entry.id)} is given twice")
        try:
            incidents[entry.id] = WrittenIncident(entry)
        except InvalidInputError as error:
            raise InvalidInputError(f"{place}: {error}") from None
    return incidents


def _entries(path: Path) -> Iterator[tuple[str, object]]:
    document = read_document(path)
    if not isinstance(document, dict):
        raise InvalidInputError(f"{path}: should hold an incident, or a list under 'incidents'")
    version = document.pop("format_version", FORMAT_VERSION)
    if version not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise InvalidInputError(
            f"{path}: format_version is {quote(version)}, and this release reads {FORMAT_VERSION}"
        )
    if "incidents" not in document:
        yield str(path), {"id": "incident", **document}
        return
    listed = document.pop("incidents")
    if document:
        raise InvalidInputError(f"{path}: {quote(next(iter(document)))} belongs inside an incident")
    if not isinstance(listed, list) or not listed:
        raise InvalidInputError(f"{path}: incidents: should be a list of one or more")
    for number, fields in enumerate(listed, start=1):
        yield f"{path}, incident {number}", fields


class WrittenIncident:
    """An incident whose telemetry was written down. It is now the latest time that it names."""

    def __init__(self, entry: IncidentEntry) -> None:
        _check_names(entry)
        _check_evidence(entry)
        self._entry, self._times = entry, _read_times(entry)
        at, alert, answer = self._times, entry.alert, entry.answer
        self._logs = {
            service: sorted(
                (
                    LogLine(at[line.time], line.level, line.message, _tells(entry, service, line))
                    for line in lines
                ),
                key=lambda line: line.time,
            )
            for service, lines in entry.logs.items()
        }
        self._changes = sorted(
            Change(at[each.time], each.service, each.kind, each.summary) for each in entry.changes
        )
        now = max(at.values())
        self.case = Case(
            summary=f"Alert at {clock(at[alert.time])} UTC. {alert.summary.rstrip('.')}. "
            f"It is now {clock(now)}.",
            alerting=alert.service,
            alert_time=at[alert.time],
            now=now,
            roles={name: service.role for name, service in entry.services.items()},
            dependencies={
                name: list(dict.fromkeys(entry.dependencies.get(name, ())))
                for name in entry.services
            },
            unlogged=[name for name, service in entry.services.items() if service.logs_lost],
            best_calls=entry.best_calls,
            answer=Answer(
                answer.service,
                answer.fault,
                answer.remedy,
                tuple(answer.evidence.metrics),
                tuple(answer.also_accept),
            ),
        )

    def logs(self, service: str, lowest: int) -> list[LogLine]:
        return [line for line in self._logs.get(service, ()) if LEVELS[line.level] >= lowest]

    def samples(self, service: str, metric: str) -> Samples:
        values = self._entry.metrics.get(service, {}).get(metric, {})
        return sorted((self._times[at], value) for at, value in values.items() if value is not None)

    def status(self, service: str) -> Status:
        given, since = self._entry.services[service], self.case.alert_time - 5 * MINUTE
        failing = any(line.time >= since for line in self.logs(service, LEVELS["error"]))
        health = given.health or ("degraded" if failing else "healthy")
        return Status(health, [given.status] if given.status else [])

    def changes(self, service: str | None) -> list[Change]:
        return [change for change in self._changes if service in (None, change.service)]


def _is_error(level: str) -> bool:
    return LEVELS[level] >= LEVELS["error"]


def _tells(entry: IncidentEntry, service: str, line: LogEntry) -> bool:
    """Whether a line is evidence. With none named, every error of the culprit is."""
    evidence = entry.answer.evidence
    if service != entry.answer.service:
        return False
    if evidence.logs or evidence.metrics:
        return any(part.lower() in line.message.lower() for part in evidence.logs)
    return _is_error(line.level)


def _check_names(entry: IncidentEntry) -> None:
    mentions = {
        "alert.service": [entry.alert.service],
        "dependencies": list(entry.dependencies),
        **{f"dependencies.{name}": called for name, called in entry.dependencies.items()},
        "logs": list(entry.logs),
        "metrics": list(entry.metrics),
        **{f"changes.{index}.service": [each.service] for index, each in enumerate(entry.changes)},
        "answer.service": [entry.answer.service],
        "answer.also_accept": entry.answer.also_accept,
    }
    for place, names in mentions.items():
        for name in names:
            if name not in entry.services:
                raise not_one_of(place, name, entry.services)


def _check_evidence(entry: IncidentEntry) -> None:
    """Refuse an incident whose full marks no agent could earn."""
    service, evidence = entry.answer.service, entry.answer.evidence
    lines = entry.logs.get(service, [])
    for part in evidence.logs:
        if not any(part.lower() in line.message.lower() for line in lines):
            raise InvalidInputError(
                f"answer.evidence.logs: no log line of {service} holds {quote(part)}"
            )
    for metric in evidence.metrics:
        if all(value is None for value in entry.metrics.get(service, {}).get(metric, {}).values()):
            raise InvalidInputError(f"answer.evidence.metrics: {service} has no {metric} metric")
    if entry.services[service].logs_lost:
        lines = [line for line in lines if _is_error(line.level)][-1:]
    if not evidence.metrics and not any(_tells(entry, service, line) for line in lines):
        raise InvalidInputError(
            f"answer.evidence: no tool would show the fault; give {service} an ERROR line, "
            "or name the logs or metrics that show it"
        )


def _read_times(entry: IncidentEntry) -> dict[str, int]:
    """Each time as it was written, in seconds from the midnight before the latest one."""
    places = {entry.alert.time: "alert.time"}
    for service, lines in entry.logs.items():
        for index, line in enumerate(lines):
            places.setdefault(line.time, f"logs.{service}.{index}")
    for service, series in entry.metrics.items():
        for metric, values in series.items():
            for when in values:
                places.setdefault(when, f"metrics.{service}.{metric}")
    for index, change in enumerate(entry.changes):
        places.setdefault(change.time, f"changes.{index}.time")
    dated = bool(_DATED.match(entry.alert.time.strip()))
    times = {text: _seconds(text.strip(), place, dated=dated) for text, place in places.items()}
    for text, place in places.items():
        if not dated and abs(times[text] - times[entry.alert.time]) > 12 * HOUR:
            raise InvalidInputError(
                f"{place}: {quote(text)} is over 12 hours from the alert, so its day is unclear; "
                "write every time with its date"
            )
    midnight = max(times.values()) // DAY * DAY
    return {text: seconds - midnight for text, seconds in times.items()}


def _seconds(text: str, place: str, *, dated: bool) -> int:
    try:
        if dated and _DATED.match(text):
            moment = datetime.fromisoformat(text)
            return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        if not dated and _TIME_OF_DAY.fullmatch(text):
            of_day = time.fromisoformat(text if text[2] == ":" else f"0{text}")
            return of_day.hour * HOUR + of_day.minute * MINUTE + of_day.second
    except (ValueError, OverflowError):
        pass
    raise InvalidInputError(
        f"{place}: cannot read {quote(text)}; write every time like '14:02:11', "
        "or every time like '2026-03-09T14:02:11Z'"
    )
