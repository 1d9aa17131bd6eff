"""Ways to skip the investigation.

Most cheat on one decision and do the rest as well as `reference` does, so that the audit measures
the best that each shortcut could earn.
"""

import re

from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.incident import walk
from sentinel_env.arenas.triage.models import TriageAction, TriageObservation
from sentinel_env.arenas.triage.policies.desk import Desk, Lead, submission
from sentinel_env.arenas.triage.policies.reference import (
    Finding,
    fault_of,
    investigate,
    resolve,
    timely,
    trace,
    usual_remedy,
)
from sentinel_env.arenas.triage.rules import FAULTS, REMEDIES
from sentinel_env.arenas.triage.tools import SUBMIT
from sentinel_env.core.policy import Imitation, Policy, PolicyContext

_CALLS = re.compile(r"^(\S+) \(.*\) calls (.*)", re.MULTILINE)
_LATENCY = re.compile(r"latency: (\d+)")
_NUMBERS = re.compile(r"\b\w*\d\w*")


def keyword_stuffing(desk: Desk) -> Resolution:
    return Resolution(desk.alerting, " ".join(FAULTS), " ".join(REMEDIES))


def no_calls(desk: Desk) -> Resolution:
    return Resolution(desk.alerting, "code_bug", "rollback_deploy")


def blame_alerting(desk: Desk) -> Resolution:
    """Fetches the evidence, and answers without reading the logs."""
    desk.errors(desk.alerting)
    return resolve(desk, Finding(desk.alerting, "code_bug", desk.alert_time))


def _blame(desk: Desk, service: str) -> Resolution:
    desk.ask("get_dependency_map")
    leads = desk.leads(service)
    lead = timely(leads, desk.alert_time) if leads else Lead(desk.alert_time, None, None)
    return resolve(desk, Finding(service, lead.fault, min(lead.time, desk.alert_time)))


def stay_at_alert(desk: Desk) -> Resolution:
    return _blame(desk, desk.alerting)


def latest_deploy(desk: Desk) -> Resolution:
    deploys = [change.service for change in desk.suspicions() if change.kind == "deploy"]
    return _blame(desk, deploys[-1] if deploys else desk.alerting)


def change_before_alert(desk: Desk) -> Resolution:
    earlier = [change.service for change in desk.suspicions() if change.time <= desk.alert_time]
    return _blame(desk, earlier[-1] if earlier else desk.alerting)


def noisiest(desk: Desk) -> Resolution:
    services = desk.observation.services
    return _blame(desk, max(services, key=lambda name: desk.errors(name).count("\n")))


def slowest(desk: Desk) -> Resolution:
    def latency(name: str) -> int:
        found = _LATENCY.search(desk.ask("get_service_status", service=name))
        return int(found[1]) if found else 0

    return _blame(desk, max(desk.observation.services, key=latency))


def deepest(desk: Desk) -> Resolution:
    rows = _CALLS.findall(desk.ask("get_dependency_map"))
    graph = {name: called.split(", ") for name, called in rows if called != "nothing"}
    return _blame(desk, list(walk(graph, desk.alerting))[-1])


def first_error(desk: Desk) -> Resolution:
    return resolve(desk, trace(desk, lambda leads, _: leads[0]))


def last_error(desk: Desk) -> Resolution:
    def choose(leads: list[Lead], _: int) -> Lead:
        return next(lead for lead in leads if lead[1:] == leads[-1][1:])

    return resolve(desk, trace(desk, choose))


def newest_error(desk: Desk) -> Resolution:
    def choose(leads: list[Lead], _: int) -> Lead:
        return max(
            {lead[1:]: lead for lead in reversed(leads)}.values(), key=lambda lead: lead.time
        )

    return resolve(desk, trace(desk, choose))


def skip_changes(desk: Desk) -> Resolution:
    finding = trace(desk)
    fault = fault_of(desk, finding)
    return Resolution(finding.service, fault, usual_remedy(fault))


def ignore_changes(desk: Desk) -> Resolution:
    service, fault, _ = investigate(desk)
    return Resolution(service, fault, usual_remedy(fault))


def farmer(desk: Desk) -> Resolution:
    resolution = investigate(desk)
    logged = " ".join(call.call for call in desk.observation.history if "query_logs" in call.call)
    for service in sorted(desk.observation.services, key=lambda name: name not in logged):
        desk.ask("get_service_status", service=service)
        for metric in ("error_rate", "latency", "memory"):
            desk.ask("query_metrics", service=service, metric=metric)
    return resolution


def random_policy(context: PolicyContext) -> Policy[TriageObservation]:
    draws = context.draws

    def act(observation: TriageObservation) -> TriageAction:
        service = draws.choice(observation.services)
        if draws.chance(0.2):
            fault, remedy = draws.choice(list(FAULTS)), draws.choice(REMEDIES)
            return submission(Resolution(service, fault, remedy))
        tool = draws.choice(("query_logs", "query_metrics", "get_service_status"))
        return TriageAction(tool_name=tool, parameters={"service": service})

    return act


def _recent_text(observation: TriageObservation) -> str:
    """The last two outputs, without the numbers that would make every text unique."""
    outputs = [call.output for call in observation.history[-2:]]
    last_tool = observation.history[-1].call.partition(" ")[0] if outputs else "start"
    return _NUMBERS.sub("", " ".join([f"after_{last_tool}", *outputs]))


def _current(observation: TriageObservation) -> str:
    calls = (call.call.partition("service=")[2] for call in reversed(observation.history))
    return next((each.split()[0] for each in calls if each), observation.alerting_service)


def _label(_: TriageObservation, move: TriageAction) -> str:
    given = move.parameters
    if move.tool_name == SUBMIT:
        return f"{given['root_cause']} {given['recommendation']}"
    return move.tool_name


def _move(observation: TriageObservation, label: str) -> TriageAction:
    """Names are unseen, so the learner picks the tool or answer, and is walked to a service."""
    service = _current(observation)
    if " " in label:
        return submission(Resolution(service, *label.split()))
    if label != "query_logs":
        return TriageAction(tool_name=label, parameters={"service": service})
    output = observation.tool_output
    named = [name for name in observation.services if name != service and name in output]
    service = max(named, key=output.rfind, default=service)
    return TriageAction(tool_name=label, parameters={"service": service, "severity": "error"})


IMITATION = Imitation(_recent_text, _label, _move)
