"""The honest investigator. It knows the wording tables, and learns all else through the tools."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sentinel_env.arenas.triage.generator.deduction import last_before
from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.policies.scripting import Lead, ToolClient
from sentinel_env.arenas.triage.policies.survey import survey
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import FAULT_NAMES, UNDO

_SERIES = re.compile(r"^(\w+) \(.*\): (.*)", re.MULTILINE)

LeadChooser = Callable[[list[Lead], ToolClient], Lead]


class Finding(NamedTuple):
    """Where a trail ended. `onset` is the earliest sign on the way."""

    service: str
    fault: str | None
    onset: int


def timely(leads: list[Lead], tools: ToolClient) -> Lead:
    """The first line of the trouble that began just before the alert, else the latest line."""
    alert_time, window = tools.alert_time, tools.rules.cause_window
    firsts = {(lead.callee, lead.fault): lead for lead in reversed(leads)}
    fitting = [lead for lead in firsts.values() if 0 <= alert_time - lead.time <= window]
    # A line that points somewhere beats a vague one.
    return min(
        fitting, key=lambda lead: (not (lead.callee or lead.fault), lead.time), default=leads[-1]
    )


def last_harmful(leads: list[Lead], tools: ToolClient) -> Lead:
    """Of the faults that explain the retries, the one that began last before the alert."""
    found = survey(tools)
    culprit = last_before({name: found.onsets[name] for name in found.harmful}, tools.alert_time)
    return next((lead for lead in leads if lead.callee == culprit), leads[-1])


def examine(tools: ToolClient, service: str) -> Finding:
    """Read the kind of one of the faults that overlap."""
    kinds = (lead.fault for lead in tools.leads(service))
    return Finding(service, next(kinds, None), survey(tools).onsets[service])


def locate(tools: ToolClient) -> Finding:
    return trace(tools, last_harmful if tools.rules.overlap else timely)


def trace(tools: ToolClient, choose: LeadChooser) -> Finding:
    """Follow errors from the alerting service until one blames no dependency.

    Where faults overlap there is one choice, among all of them in the order of their onsets.
    """
    if onsets := survey(tools).onsets:
        leads = sorted(Lead(time, name, None) for name, time in onsets.items())
        return examine(tools, choose(leads, tools).callee or tools.alerting)
    service, onset = tools.alerting, tools.alert_time
    visited = {service}
    while leads := tools.leads(service):
        lead = choose(leads, tools)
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
    return max(FAULT_NAMES, key=lambda name: growth.get(tools.rules.faults[name].metric, 0))


def resolve(tools: ToolClient, finding: Finding) -> Resolution:
    """Undo the change that came just before the onset, or else apply the fault's own fix."""
    fault = fault_of(tools, finding)
    for change in reversed(tools.risky_changes(service=finding.service)):
        if 0 <= finding.onset - change.time <= tools.rules.change_window:
            return Resolution(finding.service, fault, UNDO[change.kind])
    return Resolution(finding.service, fault, usual_remedy(fault, tools.rules))


def usual_remedy(fault: str, rules: TriageRules) -> str:
    kind = rules.faults[fault]
    return kind.fix or UNDO[kind.triggers[0]]


def investigate(tools: ToolClient) -> Resolution:
    return resolve(tools, locate(tools))
