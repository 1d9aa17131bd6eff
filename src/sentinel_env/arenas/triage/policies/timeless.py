"""Investigators that use no time at all. They do well at tier 0."""

from functools import cache

from sentinel_env.arenas.triage.episode.diagnostics import NO_LOGS
from sentinel_env.arenas.triage.generator.phrasing import templates
from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.policies.reference import (
    Finding,
    LeadChooser,
    fault_of,
    usual_remedy,
)
from sentinel_env.arenas.triage.policies.scripting import Lead, ToolClient, fixed_part
from sentinel_env.arenas.triage.policies.survey import survey
from sentinel_env.arenas.triage.rules.vocabulary import UNDO
from sentinel_env.core.models import SPLITS


def _by_line_order(tools: ToolClient, service: str) -> list[Lead]:
    """A service's leads, likeliest first. A cause comes after most of the routine lines."""
    if tools.rules.overlap:
        if service != tools.alerting:
            return tools.leads(service)
        return [Lead(0, name, None) for name in survey(tools).onsets]
    output = tools.ask("query_logs", service=service)
    if NO_LOGS in output:
        return tools.leads_in(tools.ask("get_service_status", service=service), service)
    routine, places = 0, dict[Lead, int]()
    for line in output.splitlines()[1:]:
        if leads := tools.leads_in(line, service):
            places.setdefault(leads[0]._replace(time=0), routine)
        else:
            routine += 1
    recent = [lead for lead, place in places.items() if 2 * place > routine]
    return recent + [lead for lead in reversed(places) if lead not in recent]


def _solve(tools: ToolClient, choose: LeadChooser) -> Resolution:
    service, kind, visited = tools.alerting, None, {tools.alerting}
    while leads := _by_line_order(tools, service):
        _, callee, kind = choose(leads, tools)
        if callee is None or callee in visited:
            break
        visited.add(service := callee)
    fault = fault_of(tools, Finding(service, kind, 0))
    for change in tools.risky_changes(service=service):
        if change.kind in tools.rules.faults[fault].triggers and any(
            phrase in change.summary for phrase in _guilty_phrases(fault, change.kind)
        ):
            return Resolution(service, fault, UNDO[change.kind])
    return Resolution(service, fault, usual_remedy(fault, tools.rules))


@cache
def _guilty_phrases(fault: str, kind: str) -> list[str]:
    return [
        fixed_part(line) for split in SPLITS for line in templates(split, "faults", fault, kind)
    ]


def _unhealthy(leads: list[Lead], tools: ToolClient) -> Lead:
    for lead in leads[:-1]:
        if not lead.callee or "unhealthy" in tools.ask("get_service_status", service=lead.callee):
            return lead
    return leads[-1]


def line_order(tools: ToolClient) -> Resolution:
    return _solve(tools, lambda leads, _: leads[0])


def follow_unhealthy(tools: ToolClient) -> Resolution:
    return _solve(tools, _unhealthy)


def any_harmful(tools: ToolClient) -> Resolution:
    """Works out which faults are harmful, where they overlap, and blames one of those."""
    if not tools.rules.overlap:
        return follow_unhealthy(tools)
    harmful = survey(tools).harmful
    return _solve(tools, lambda leads, _: max(leads, key=lambda lead: lead.callee in harmful))
