"""The honest investigator. It knows the wording tables, and learns all else through the tools."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.policies.scripting import Lead, ToolClient
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import FAULT_NAMES, MINUTE, UNDO

# The least that it allows for a cause to begin before its alert. Slower rules stretch this.
_LEAST_CAUSE_WINDOW = 15 * MINUTE
# In a team's own file, a change may come a little earlier than the simulator would put it.
# Under the standard rules, this makes the window six minutes.
_CHANGE_SLACK = 3 * MINUTE + 1
_SERIES = re.compile(r"^(\w+) \(.*\): (.*)", re.MULTILINE)

LeadChooser = Callable[[list[Lead], ToolClient], Lead]


class Finding(NamedTuple):
    """Where a trail ended. `onset` is the earliest sign on the way."""

    service: str
    fault: str | None
    onset: int


@cache
def _cause_window(rules: TriageRules) -> int:
    """How long before its alert a cause may have begun."""
    deepest = max(depth for task in rules.tasks.values() for depth in task.depths)
    slowest = deepest * rules.timing.lag[1] + rules.timing.felt_before_alert[1]
    return max(_LEAST_CAUSE_WINDOW, slowest)


def timely(leads: list[Lead], tools: ToolClient) -> Lead:
    """The first line of the trouble that began just before the alert, else the latest line."""
    alert_time, window = tools.alert_time, _cause_window(tools.rules)
    firsts = {(lead.callee, lead.fault): lead for lead in reversed(leads)}
    fitting = [lead for lead in firsts.values() if 0 <= alert_time - lead.time <= window]
    # A line that points somewhere beats a vague one.
    return min(
        fitting, key=lambda lead: (not (lead.callee or lead.fault), lead.time), default=leads[-1]
    )


def trace(tools: ToolClient, choose: LeadChooser = timely) -> Finding:
    """Follow errors from the alerting service until one blames no dependency."""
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
    window = tools.rules.changes.before_fault[1] + _CHANGE_SLACK
    for change in reversed(tools.risky_changes(service=finding.service)):
        if 0 <= finding.onset - change.time <= window:
            return Resolution(finding.service, fault, UNDO[change.kind])
    return Resolution(finding.service, fault, usual_remedy(fault, tools.rules))


def usual_remedy(fault: str, rules: TriageRules) -> str:
    kind = rules.faults[fault]
    return kind.fix or UNDO[kind.triggers[0]]


def investigate(tools: ToolClient) -> Resolution:
    return resolve(tools, trace(tools))
