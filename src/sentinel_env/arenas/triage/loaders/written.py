"""An incident that a team wrote down, checked and made playable."""

from sentinel_env.arenas.triage.loaders.incident_file import IncidentEntry, LogEntry
from sentinel_env.arenas.triage.loaders.times import read_times
from sentinel_env.arenas.triage.models.incident import (
    Answer,
    Change,
    IncidentFacts,
    LogLine,
    Samples,
    Status,
    clock,
)
from sentinel_env.arenas.triage.rules.vocabulary import LEVELS, MINUTE
from sentinel_env.core.errors import InvalidInputError, not_one_of, quote


class WrittenIncident:
    """An incident whose telemetry was written down. It is now the latest time that it names."""

    def __init__(self, entry: IncidentEntry) -> None:
        _check_names(entry)
        _check_evidence(entry)
        self._entry, self._times = entry, read_times(entry)
        at, alert, answer = self._times, entry.alert, entry.answer
        self._logs = {
            service: sorted(
                (
                    LogLine(
                        at[line.time], line.level, line.message, _shows_cause(entry, service, line)
                    )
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
        self.facts = IncidentFacts(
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
        given, since = self._entry.services[service], self.facts.alert_time - 5 * MINUTE
        failing = any(line.time >= since for line in self.logs(service, LEVELS["error"]))
        health = given.health or ("degraded" if failing else "healthy")
        return Status(health, [given.status] if given.status else [])

    def changes(self, service: str | None) -> list[Change]:
        return [change for change in self._changes if service in (None, change.service)]


def _is_error(level: str) -> bool:
    return LEVELS[level] >= LEVELS["error"]


def _shows_cause(entry: IncidentEntry, service: str, line: LogEntry) -> bool:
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
    if not evidence.metrics and not any(_shows_cause(entry, service, line) for line in lines):
        raise InvalidInputError(
            f"answer.evidence: no tool would show the fault; give {service} an ERROR line, "
            "or name the logs or metrics that show it"
        )
