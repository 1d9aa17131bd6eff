"""Which services feel each fault, and from when."""

from typing import NamedTuple

from sentinel_env.arenas.triage.generator.plan import Fault, IncidentPlan
from sentinel_env.arenas.triage.models.incident import callers_of, walk


class Impact(NamedTuple):
    """One fault as one service feels it: through the dependency `via`, unless `hops` is 0."""

    fault: Fault
    hops: int
    via: str
    start: int
    end: int


def impacts_of(plan: IncidentPlan) -> dict[str, list[Impact]]:
    return _alike(plan) if plan.requests else _spread(plan)


def _spread(plan: IncidentPlan) -> dict[str, list[Impact]]:
    impacts: dict[str, list[Impact]] = {}
    callers = callers_of(plan.dependencies)
    for fault in plan.faults:
        for name, (hops, via) in walk(callers, fault.service).items():
            if fault.reach is None or hops <= fault.reach:
                start, end = fault.start + hops * plan.lag, fault.end or plan.now
                impacts.setdefault(name, []).append(Impact(fault, hops, via, start, end))
    return impacts


def _alike(plan: IncidentPlan) -> dict[str, list[Impact]]:
    """Overlapping faults. Every sound service suffers from the alert on, so none shows the way."""
    sound = [Impact(plan.cause, 1, "", plan.alert_time, plan.now)]
    return dict.fromkeys(plan.roles, sound) | {
        fault.service: [Impact(fault, 0, fault.service, fault.start, plan.now)]
        for fault in plan.faults
    }
