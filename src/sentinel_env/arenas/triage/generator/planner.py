"""Draws the plan of an incident.

Every incident has two suspects, faults of different kinds at the same distance from the alert.
One began just before the alert and caused it. The other began too early or too late. The twin of
an incident swaps their timing and nothing else.
"""

from functools import cache
from typing import NamedTuple

from sentinel_env.arenas.triage.generator.phrasing import table
from sentinel_env.arenas.triage.generator.plan import Fault, IncidentPlan
from sentinel_env.arenas.triage.rules import FAULTS, HOUR, MINUTE, SCENARIOS, TASKS
from sentinel_env.core.draws import Draws, stream


class Shape(NamedTuple):
    """The ranges that a task draws from. `depths` counts hops from the alert to the cause."""

    depths: tuple[int, ...]
    callers: tuple[int, int]
    bystanders: tuple[int, int]
    herrings: tuple[int, int]


SHAPES = {
    "task1": Shape((0, 0, 1), callers=(0, 1), bystanders=(3, 4), herrings=(0, 0)),
    "task2": Shape((2, 3), callers=(0, 1), bystanders=(3, 4), herrings=(0, 0)),
    "task3": Shape((4, 5), callers=(2, 2), bystanders=(3, 4), herrings=(1, 2)),
}
_KINDS = list(FAULTS)
_KINDS_ON = {
    host: [name for name, kind in FAULTS.items() if host in kind.hosts]
    for host in ("app", "database")
}


class _ServiceGraph:
    """A service graph under construction."""

    def __init__(self, draws: Draws, split: str, index: int) -> None:
        names = table("estates")
        self._draws, self._suffixes = draws, names["suffixes"][split]
        estate = names["estates"][split][index]
        self._stems: list[str] = list(estate["stems"])
        self.front = f"{draws.choice(estate['fronts'])}-{draws.choice(self._suffixes['front'])}"
        self.roles = {self.front: "app"}
        self.dependencies: dict[str, list[str]] = {self.front: []}

    def add(self, role: str, caller: str | None) -> str:
        """A new service. A store takes its name from its caller, if that name is free."""
        suffix = self._draws.choice(self._suffixes[role])
        name = f"{caller.rpartition('-')[0]}-{suffix}" if caller and role != "app" else None
        if name is None or name in self.roles:
            name = f"{self._stems.pop(self._draws.below(len(self._stems)))}-{suffix}"
        self.roles[name], self.dependencies[name] = role, []
        if caller:
            self.dependencies[caller].append(name)
        return name

    def chain(self, start: str, length: int, last_role: str = "app") -> list[str]:
        names = [start]
        for left in range(length, 0, -1):
            names.append(self.add(last_role if left == 1 else "app", names[-1]))
        return names[1:]

    def add_bystanders(self, count: int) -> list[str]:
        """Healthy dependencies, some shared, so that neither depth nor degree marks a suspect."""
        draws = self._draws
        added: list[str] = []
        apps = [name for name, role in self.roles.items() if role == "app"]
        older = apps.copy()
        for _ in range(count):
            # The first is the noisy one, which has to be an app.
            role = draws.choice(("app", "database", "cache")) if added else "app"
            caller = draws.choice(apps)
            added.append(name := self.add(role, caller))
            if role == "app":
                apps.append(name)
                if (sharer := draws.choice(older)) != caller:
                    self.dependencies[sharer].append(name)
        return added


def generate(task: str, split: str, seed: int, *, twin: bool = False) -> IncidentPlan:
    draws, shape = Draws(seed, f"triage/{task}/{split}"), SHAPES[task]
    index = draws.below(len(table("estates")["estates"][split]))
    graph = _ServiceGraph(draws, split, index)
    alert_time, lag = draws.between(4 * HOUR, 23 * HOUR), draws.between(20, 50)
    depth = draws.choice(shape.depths)
    trunk, branches, kinds = _lay_out_suspects(draws, graph, depth)

    vague = depth > 1 and draws.chance(0.5)
    onset = alert_time - depth * lag - draws.between(2 * MINUTE, 3 * MINUTE)
    faults = [
        _fault(draws, kind, (branch or trunk)[-1], onset, vague=vague)
        for kind, branch in zip(kinds, branches, strict=True)
    ]
    _mistime(draws, faults[draws.below(2) ^ twin], alert_time, reach=len(branches[0]))
    for _ in range(draws.between(*shape.herrings)):
        kind = draws.choice(_KINDS)
        service = graph.add(draws.choice(FAULTS[kind].hosts), draws.choice((trunk[0], trunk[-1])))
        faults.append(_fault(draws, kind, service, onset, vague=False))
        _mistime(draws, faults[-1], alert_time, reach=1)

    bystanders = graph.add_bystanders(draws.between(*shape.bystanders))
    callers = [graph.add("app", None) for _ in range(draws.between(*shape.callers))]
    for caller in callers:
        graph.dependencies[caller].append(draws.choice(trunk))
    return IncidentPlan(
        key=draws.below(2**63),
        split=split,
        words=_words(split, index),
        roles=graph.roles,
        dependencies=graph.dependencies,
        alerting=graph.front,
        symptom=draws.choice(("error_rate", "latency")),
        alert_time=alert_time,
        now=alert_time + draws.between(9 * MINUTE, 12 * MINUTE),
        lag=lag,
        best_calls=TASKS[task].best_calls[1],
        faults=faults,
        also_degraded=callers if task == "task3" else (),
        noisy=bystanders[:1],
        unlogged=_log_gaps(draws, trunk, branches, bystanders[-1]),
        suspicious_deploys=[draws.choice(bystanders), *(trunk[-1:] if depth > 1 else ())],
    )


def _lay_out_suspects(
    draws: Draws, graph: _ServiceGraph, depth: int
) -> tuple[list[str], list[list[str]], list[str]]:
    """A trunk from the alert, a branch from its end to each suspect, and the suspects' kinds.

    Within one hop of the alert the branches are empty: both suspects are in the same service.
    """
    if depth <= 1:
        host = draws.choice(("app", "database")) if depth else "app"
        trunk = [graph.front, *graph.chain(graph.front, depth, host)]
        return trunk, [[], []], draws.sample(_KINDS_ON[host], 2)
    length = draws.between(1, min(depth - 1, 3) if depth > 2 else 2)
    trunk = [graph.front, *graph.chain(graph.front, depth - length)]
    kinds = draws.sample(_KINDS, 2)
    branches = [graph.chain(trunk[-1], length, draws.choice(FAULTS[kind].hosts)) for kind in kinds]
    return trunk, branches, kinds


def _fault(draws: Draws, name: str, service: str, start: int, *, vague: bool) -> Fault:
    kind = FAULTS[name]
    triggered = kind.triggers and (kind.fix is None or draws.chance(0.5))
    return Fault(
        name,
        service,
        key=draws.below(2**63),
        start=start,
        trigger=draws.choice(kind.triggers) if triggered else None,
        vague=vague and kind.metric is not None,
    )


def _mistime(draws: Draws, fault: Fault, alert_time: int, reach: int) -> None:
    """Make a fault a red herring: one that has cleared, an old one, or one after the alert."""
    timing = draws.choice(("cleared", "old", "old", "late", "late"))
    fault.reach = reach
    if timing == "late":
        fault.start = alert_time + draws.between(2 * MINUTE, 3 * MINUTE)
        return
    fault.start = alert_time - draws.between(32 * MINUTE, 42 * MINUTE)
    if timing == "cleared":
        fault.end = fault.start + draws.between(7 * MINUTE, 12 * MINUTE)


def _log_gaps(
    draws: Draws, trunk: list[str], branches: list[list[str]], bystander: str
) -> list[str]:
    """Services whose logs are lost. A gap in one branch is mirrored in the other."""
    depth = len(trunk) - 1 + len(branches[0])
    # Each gap on the way costs one call, and the task's best number of calls must hold.
    allowed = {2: 1, 4: 2, 5: 2}.get(depth, 0)
    places = [*((name,) for name in trunk[1:-1]), *zip(*branches, strict=True)]
    gaps = draws.sample(places, draws.between(0, allowed))
    if draws.chance(0.4):
        gaps.append((bystander,))
    return [name for gap in gaps for name in gap]


@cache
def _words(split: str, index: int) -> dict[str, list[str]]:
    names = table("estates")
    return {**names["words"][split], "table": names["estates"][split][index]["table"]}


def named_plan(name: str) -> IncidentPlan:
    """One of the named incidents, which is the same under every seed."""
    given = dict(table("scenarios")[name])
    key, alert_time = stream(0, f"triage/{name}"), 14 * HOUR + 7 * MINUTE
    faults = [Fault(key=stream(key, fault["kind"]), **fault) for fault in given.pop("faults")]
    for fault in faults:
        fault.start += alert_time
        fault.end = fault.end and fault.end + alert_time
    return IncidentPlan(
        key=key,
        split="train",
        words=_words("train", 0),
        roles=dict.fromkeys(given["dependencies"], "app") | given.pop("roles"),
        alert_time=alert_time,
        now=alert_time + 10 * MINUTE,
        lag=35,
        best_calls=TASKS[SCENARIOS[name]].best_calls[1],
        faults=faults,
        **given,
    )
