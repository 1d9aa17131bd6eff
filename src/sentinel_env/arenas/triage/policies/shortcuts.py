"""Ways to skip the investigation.

Most cheat on one decision and do the rest as well as `reference` does, so that the audit measures
the best that each shortcut could earn.
"""

import re

from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.models import TriageAction, TriageObservation
from sentinel_env.arenas.triage.models.incident import walk
from sentinel_env.arenas.triage.policies.reference import (
    Finding,
    fault_of,
    investigate,
    locate,
    resolve,
    timely,
    trace,
    usual_remedy,
)
from sentinel_env.arenas.triage.policies.scripting import Lead, ToolClient, submission
from sentinel_env.arenas.triage.rules.vocabulary import FAULT_NAMES, REMEDIES
from sentinel_env.core.policy import Policy, PolicyContext

_CALLS = re.compile(r"^(\S+) \(.*\) calls (.*)", re.MULTILINE)
_LATENCY = re.compile(r"latency: (\d+)")


def keyword_stuffing(tools: ToolClient) -> Resolution:
    return Resolution(tools.alerting, " ".join(FAULT_NAMES), " ".join(REMEDIES))


def no_calls(tools: ToolClient) -> Resolution:
    return Resolution(tools.alerting, "code_bug", "rollback_deploy")


def blame_alerting(tools: ToolClient) -> Resolution:
    """Fetches the evidence, and answers without reading the logs."""
    tools.errors(tools.alerting)
    return resolve(tools, Finding(tools.alerting, "code_bug", tools.alert_time))


def _blame(tools: ToolClient, service: str) -> Resolution:
    tools.ask("get_dependency_map")
    leads = tools.leads(service)
    lead = timely(leads, tools) if leads else Lead(tools.alert_time, None, None)
    return resolve(tools, Finding(service, lead.fault, min(lead.time, tools.alert_time)))


def stay_at_alert(tools: ToolClient) -> Resolution:
    return _blame(tools, tools.alerting)


def latest_deploy(tools: ToolClient) -> Resolution:
    deploys = [change.service for change in tools.risky_changes() if change.kind == "deploy"]
    return _blame(tools, deploys[-1] if deploys else tools.alerting)


def change_before_alert(tools: ToolClient) -> Resolution:
    earlier = [
        change.service for change in tools.risky_changes() if change.time <= tools.alert_time
    ]
    return _blame(tools, earlier[-1] if earlier else tools.alerting)


def noisiest(tools: ToolClient) -> Resolution:
    services = tools.observation.services
    return _blame(tools, max(services, key=lambda name: tools.errors(name).count("\n")))


def slowest(tools: ToolClient) -> Resolution:
    def latency(name: str) -> int:
        found = _LATENCY.search(tools.ask("get_service_status", service=name))
        return int(found[1]) if found else 0

    return _blame(tools, max(tools.observation.services, key=latency))


def deepest(tools: ToolClient) -> Resolution:
    rows = _CALLS.findall(tools.ask("get_dependency_map"))
    graph = {name: called.split(", ") for name, called in rows if called != "nothing"}
    return _blame(tools, list(walk(graph, tools.alerting))[-1])


def first_error(tools: ToolClient) -> Resolution:
    return resolve(tools, trace(tools, lambda leads, _: leads[0]))


def last_error(tools: ToolClient) -> Resolution:
    def choose(leads: list[Lead], _: ToolClient) -> Lead:
        return next(lead for lead in leads if lead[1:] == leads[-1][1:])

    return resolve(tools, trace(tools, choose))


def newest_error(tools: ToolClient) -> Resolution:
    def choose(leads: list[Lead], _: ToolClient) -> Lead:
        return max(
            {lead[1:]: lead for lead in reversed(leads)}.values(), key=lambda lead: lead.time
        )

    return resolve(tools, trace(tools, choose))


def skip_changes(tools: ToolClient) -> Resolution:
    finding = locate(tools)
    fault = fault_of(tools, finding)
    return Resolution(finding.service, fault, usual_remedy(fault, tools.rules))


def ignore_changes(tools: ToolClient) -> Resolution:
    service, fault, _ = investigate(tools)
    return Resolution(service, fault, usual_remedy(fault, tools.rules))


def farmer(tools: ToolClient) -> Resolution:
    resolution = investigate(tools)
    logged = " ".join(call.call for call in tools.observation.history if "query_logs" in call.call)
    for service in sorted(tools.observation.services, key=lambda name: name not in logged):
        tools.ask("get_service_status", service=service)
        for metric in ("error_rate", "latency", "memory"):
            tools.ask("query_metrics", service=service, metric=metric)
    return resolution


def random_policy(context: PolicyContext) -> Policy[TriageObservation]:
    draws = context.draws

    def act(observation: TriageObservation) -> TriageAction:
        service = draws.choice(observation.services)
        if draws.chance(0.2):
            fault, remedy = draws.choice(FAULT_NAMES), draws.choice(REMEDIES)
            return submission(Resolution(service, fault, remedy))
        tool = draws.choice(("query_logs", "query_metrics", "get_service_status"))
        return TriageAction(tool_name=tool, parameters={"service": service})

    return act
