"""What each diagnostic tool shows of an incident."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from sentinel_env.arenas.triage.generator.phrasing import table
from sentinel_env.arenas.triage.models import Series
from sentinel_env.arenas.triage.models.incident import (
    Incident,
    IncidentFacts,
    LogLine,
    Samples,
    callers_of,
    clock,
)
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import (
    FAULT_NAMES,
    LEVELS,
    METRIC_UNITS,
    MINUTE,
    UNDO,
)

NO_LOGS = "no lines received; the log agent is down"
_ABNORMAL_LEVELS = ("warn", "error", "fatal")
_TAGS = {level: f"{level.upper():5}" for level in LEVELS}


@dataclass(slots=True)
class ToolResult:
    """A tool's output, and what it amounts to.

    `abnormal` identifies each abnormal thing shown, and depends on the output alone. `links` are
    the dependencies shown. `clues` are the kinds of evidence for the true answer, and are hidden.
    """

    text: str
    abnormal: Sequence[Hashable] = ()
    links: Sequence[tuple[str, str]] = ()
    clues: Sequence[str] = ()
    series: list[Series] = field(default_factory=list)


def query_logs(
    incident: Incident, rules: TriageRules, service: str, query: str, severity: str
) -> ToolResult:
    if service in incident.facts.unlogged:
        return ToolResult(f"Logs of {service}: {NO_LOGS}.", [f"{service} logs"])
    lines = incident.logs(service, LEVELS.get(severity, 0))
    for word in set(query.split()):
        lines = [line for line in lines if word in f"{line.level} {line.message}".lower()]
    # Where requests are counted, a reader must not fear that some are missing.
    sampled = "" if rules.overlap else ", sampled"
    title = f"Logs of {service}{sampled}: {len(lines) or 'none'} found."
    if len(lines) > rules.max_lines:
        title += f" These are the latest {rules.max_lines}; narrow the query to see others."
        lines = lines[-rules.max_lines :]
    return _with_lines("\n".join([title, *map(_log_row, lines)]), incident.facts, service, lines)


def _log_row(line: LogLine) -> str:
    return f"{clock(line.time)} {_TAGS[line.level]} {line.message}"


def _with_lines(
    text: str, facts: IncidentFacts, service: str, shown: Sequence[LogLine]
) -> ToolResult:
    lowered = text.lower()
    return ToolResult(
        text,
        [(service, line.time, line.message) for line in shown if line.level in _ABNORMAL_LEVELS],
        [(service, callee) for callee in facts.dependencies[service] if callee in lowered],
        ["fault" for line in shown if line.shows_cause],
    )


def query_metrics(incident: Incident, rules: TriageRules, service: str, metric: str) -> ToolResult:
    facts = incident.facts
    rows, abnormal, clues, charts = [f"Metrics of {service}:"], [], [], []
    shown_times: list[int] = []
    for name in METRIC_UNITS if metric == "all" else (metric,):
        samples = incident.samples(service, name)
        if not samples:
            rows.append(f"{name}: no data")
            continue
        times = [time for time, _ in samples]
        if times != shown_times:
            rows.append(f"time: {' '.join([clock(time)[:-3] for time in times])}")
            shown_times = times
        unit = METRIC_UNITS[name]
        rows.append(f"{name} ({unit}): {' '.join([f'{value:g}' for _, value in samples])}")
        points = [[(time - facts.now) / MINUTE, value] for time, value in samples]
        charts.append(Series(f"{service} {name}", unit, points))
        if _is_abnormal(name, samples, rules):
            abnormal.append(f"{service} {name}")
        if service == facts.answer.service and name in facts.answer.metrics:
            clues.append("fault")
    return ToolResult("\n".join(rows), abnormal, clues=clues, series=charts)


def _is_abnormal(metric: str, samples: Samples, rules: TriageRules) -> bool:
    values = [value for _, value in samples]
    row = rules.metrics[metric]
    swung = rules.signals.swing_factor * min(values) + row.abnormal_swing
    return max(values) >= min(row.abnormal_at, swung)


def get_service_status(incident: Incident, _: TriageRules, service: str) -> ToolResult:
    status = incident.status(service)
    last = incident.logs(service, LEVELS["error"])[-1:]
    rows = [
        f"Status of {service} ({incident.facts.roles[service]}): {status.health}",
        *status.details,
        f"Last error: {_log_row(last[0]) if last else 'none'}",
    ]
    result = _with_lines("\n".join(rows), incident.facts, service, last)
    if status.health != "healthy":
        result.abnormal = [*result.abnormal, f"{service} health"]
    return result


def get_dependency_map(incident: Incident, _: TriageRules, service: str) -> ToolResult:
    facts = incident.facts
    names = [service] if service else sorted(facts.dependencies)
    links = [(name, callee) for name in names for callee in facts.dependencies[name]]
    rows = [
        f"{name} ({facts.roles[name]}) calls {_listed(facts.dependencies[name])}" for name in names
    ]
    if service:
        callers = callers_of(facts.dependencies)[service]
        links += ((caller, service) for caller in callers)
        rows.append(f"{service} is called by {_listed(callers)}")
    return ToolResult("\n".join(["Dependencies:", *rows]), links=links)


def _listed(names: Sequence[str]) -> str:
    # Sorted, as the order in which a graph was built would point at the cause.
    return ", ".join(sorted(names)) or "nothing"


def consult_runbook(_: Incident, rules: TriageRules, topic: str) -> ToolResult:
    """The same pages in every incident, so they cannot give one away."""
    pages, words = table("faults"), topic.replace("_", " ").replace("-", " ")
    found = [name for name in FAULT_NAMES if name.replace("_", " ") in words] or [
        name
        for name in FAULT_NAMES
        if words in name.split("_") or any(cue in words for cue in pages[name]["cues"])
    ]
    if found:
        return ToolResult(
            "\n".join(_runbook(name, pages[name]["runbook"], rules) for name in found[:3])
        )
    method = table("requests" if rules.overlap else "telemetry")["method"]
    return ToolResult(f"Runbook, triage: {method}\nOther topics: {', '.join(FAULT_NAMES)}.")


def _runbook(name: str, signs: str, rules: TriageRules) -> str:
    kind, steps = rules.faults[name], []
    if kind.triggers:
        undo = " or ".join(UNDO[trigger] for trigger in kind.triggers)
        steps.append(f"If a related change came minutes before the first error, undo it: {undo}.")
    if kind.fix:
        steps.append(f"{'Otherwise' if steps else 'Remedy'}: {kind.fix}.")
    return f"Runbook, {name}: {signs} {' '.join(steps)}"


def check_recent_changes(incident: Incident, rules: TriageRules, service: str) -> ToolResult:
    changes = incident.changes(service or None)
    title = f"Recent changes to {service or 'all services'}: {len(changes) or 'none'}."
    culprit = incident.facts.answer.service
    hidden, shown = changes[: -rules.max_lines], changes[-rules.max_lines :]
    if hidden:
        title += f" These are the latest {rules.max_lines}."
    rows = [f"{clock(each.time)} {each.service} {each.kind} {each.summary}" for each in shown]
    # Finding that the culprit had no change is evidence too: it rules a rollback out.
    covered = service == culprit or not (service or any(each.service == culprit for each in hidden))
    return ToolResult("\n".join([title, *rows]), shown, clues=["changes"] if covered else [])


DIAGNOSTICS: dict[str, Callable[..., ToolResult]] = {
    tool.__name__: tool
    for tool in (
        query_logs,
        query_metrics,
        get_service_status,
        get_dependency_map,
        consult_runbook,
        check_recent_changes,
    )
}
