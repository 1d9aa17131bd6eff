"""The hidden plan of a simulated incident: a service graph, and the faults in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sentinel_env.arenas.triage.models.incident import Graph
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.core.draws import Draws


@dataclass(slots=True)
class Fault:
    """Trouble at one service, from `start` until `end`, or until now if that is None.

    The root cause has no `reach`: it spreads to every caller. A red herring is milder, and is
    absorbed after `reach` hops. `trigger` is the kind of change that set it off, if one did.
    """

    kind: str
    service: str
    key: int
    start: int
    end: int | None = None
    reach: int | None = None
    trigger: str | None = None
    vague: bool = False
    # A named incident fixes its error template, and some of the words that fill it.
    message: str | None = None
    words: Mapping[str, str] = field(default_factory=dict)


def draw_fault(
    draws: Draws, name: str, service: str, start: int, rules: TriageRules, *, vague: bool
) -> Fault:
    kind = rules.faults[name]
    triggered = kind.triggers and (
        kind.fix is None or draws.chance(rules.suspects.triggered_chance)
    )
    return Fault(
        name,
        service,
        key=draws.below(2**63),
        start=start,
        trigger=draws.choice(kind.triggers) if triggered else None,
        vague=vague and kind.metric is not None,
    )


class Request(NamedTuple):
    """The faulty services that one request called. Another client's has no `retries` on record."""

    called: Sequence[str]
    retries: int | None


@dataclass(slots=True, kw_only=True)
class IncidentPlan:
    """All that the simulator needs. `lag` is the seconds that trouble takes to cross one hop."""

    rules: TriageRules
    key: int
    split: str
    words: Mapping[str, list[str]]
    roles: Mapping[str, str]
    dependencies: Graph
    alerting: str
    symptom: str
    alert_time: int
    now: int
    lag: int
    best_calls: int
    faults: Sequence[Fault]
    headline: str | None = None
    also_degraded: Sequence[str] = ()
    also_accept: Sequence[str] = ()
    noisy: Sequence[str] = ()
    unlogged: Sequence[str] = ()
    # Services that had a risky but innocent deploy just before the alert.
    suspicious_deploys: Sequence[str] = ()
    # Where faults overlap: the services whose faults cost a retry, and the requests that show it.
    harmful: Sequence[str] = ()
    requests: Sequence[Request] = ()

    @property
    def cause(self) -> Fault:
        return next(fault for fault in self.faults if fault.reach is None)
