"""The honest investigator. It knows the wording tables, and learns all else through the tools."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.policies.scripting import Lead, ToolClient
from sentinel_env.arenas.triage.rules import FAULTS, MINUTE, UNDO

# How long before its alert a cause may begin, and how long before that a change may set it off.
_CAUSE_WINDOW = 15 * MINUTE
_CHANGE_WINDOW = 6 * MINUTE
_SERIES = re.compile(r"^(\w+) \(.*\): (.*)", re.MULTILINE)

LeadChooser = Callable[[list[Lead], int], Lead]


class Finding(NamedTuple):
    """Where a trail ended. `onset` is the earliest sign on the way."""

    service: str
    fault: str | None
    onset: int


def timely(leads: list[Lead], alert_time: int) -> Lead:
    """The first line of the trouble that began just before the alert, else the latest line."""
    firsts = {(lead.callee, lead.fault): lead for lead in reversed(leads)}
    fitting = [lead for lead in firsts.values() if 0 <= alert_time - lead.time <= _CAUSE_WINDOW]
    # A line that points somewhere beats a vague one.
    return min(
        fitting, key=lambda lead: (not (lead.callee or lead.fault), lead.time), default=leads[-1]
    )


def trace(tools: ToolClient, choose: LeadChooser = timely) -> Finding:
    """Follow errors from the alerting service until one blames no dependency."""
    service, onset = tools.alerting, tools.alert_time
    visited = {service}
    while leads := tools.leads(service):
        lead = choose(leads, tools.alert_time)
        onset = min(onset, lead.time)
        if lead.callee is None or lead.callee in visited:
            return Finding(service, lead.fault, onset)
        visited.add(service := lead.callee)
    return Finding(service, None, onset)


def fault_of(tools: ToolClient, finding: Finding) -> str:
    """The kind that the logs named, or else the one whose metric has risen most."""
    if finding.fault:
        return finding.fault
    growth = {}
    for metric, row in _SERIES.findall(tools.ask("query_metrics", service=finding.service)):
        values = [float(value) for value in row.split()]
        growth[metric] = values[-1] / max(min(values), 1)
    return max(FAULTS, key=lambda name: growth.get(FAULTS[name].metric, 0))


def resolve(tools: ToolClient, finding: Finding) -> Resolution:
    """Undo the change that came just before the onset, or else apply the fault's own fix."""
    fault = fault_of(tools, finding)
    for change in reversed(tools.risky_changes(service=finding.service)):
        if 0 <= finding.onset - change.time <= _CHANGE_WINDOW:
            return Resolution(finding.service, fault, UNDO[change.kind])
    return Resolution(finding.service, fault, usual_remedy(fault))


def usual_remedy(fault: str) -> str:
    return FAULTS[fault].fix or UNDO[FAULTS[fault].triggers[0]]


def investigate(tools: ToolClient) -> Resolution:
    return resolve(tools, trace(tools))
