"""Draws the plan of an incident.

At tier 0 an incident has two suspects, faults of different kinds equally far from the alert.
One began just before the alert and caused it. The other began too early or too late. The twin of
an incident swaps their timing and nothing else. From tier 1, `overlap` lays the faults out.
"""

from functools import cache, partial

from sentinel_env.arenas.triage.generator.graph import ServiceGraph
from sentinel_env.arenas.triage.generator.overlap import lay_out
from sentinel_env.arenas.triage.generator.phrasing import table
from sentinel_env.arenas.triage.generator.plan import Fault, IncidentPlan, draw_fault
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.rulebook import Timing
from sentinel_env.arenas.triage.rules.vocabulary import FAULT_NAMES, HOUR, MINUTE, SCENARIOS
from sentinel_env.core.draws import Draws, stream


def generate(
    task: str, split: str, seed: int, rules: TriageRules, *, twin: bool = False
) -> IncidentPlan:
    """Draw the plan of one incident.

    Args:
        task: The task's name.
        split: Whose names and wording to use, `train` or `test`.
        seed: The episode's seed.
        rules: The ranges and chances to draw from.
        twin: Whether to swap the timing of the cause and of one other fault.

    Returns:
        The plan, for `Simulation`.

    Raises:
        InvalidInputError: The rules ask for more services than have names.
    """
    draws, shape, timing = Draws(seed, f"triage/{task}/{split}"), rules.tasks[task], rules.timing
    index = draws.below(len(table("estates")["estates"][split]))
    graph = ServiceGraph(draws, split, index, large=rules.overlap is not None)
    alert_time, lag = draws.between(*timing.alert_time), draws.between(*timing.lag)
    plan = partial(
        IncidentPlan,
        rules=rules,
        split=split,
        words=_words(split, index),
        roles=graph.roles,
        dependencies=graph.dependencies,
        alerting=graph.front,
        alert_time=alert_time,
        lag=lag,
    )
    if rules.overlap:
        faults, harmful, cause, requests = lay_out(
            draws, graph, task, split, alert_time, rules, twin=twin
        )
        latest = max(alert_time, *(fault.start for fault in faults))
        return plan(
            key=draws.below(2**63),
            symptom="latency",
            now=latest + draws.between(*timing.now_after_alert),
            # Vague errors take one more call, for the metrics.
            best_calls=shape.best_calls[cause.vague],
            faults=faults,
            harmful=harmful,
            requests=requests,
        )

    depth = draws.choice(shape.depths)
    trunk, branches, kinds = _lay_out_suspects(draws, graph, depth, rules)

    vague = depth > 1 and draws.chance(rules.suspects.vague_chance)
    onset = alert_time - depth * lag - draws.between(*timing.felt_before_alert)
    faults = [
        draw_fault(draws, kind, (branch or trunk)[-1], onset, rules, vague=vague)
        for kind, branch in zip(kinds, branches, strict=True)
    ]
    _mistime(draws, faults[draws.below(2) ^ twin], alert_time, timing, reach=len(branches[0]))
    for _ in range(draws.between(*shape.extra_herrings)):
        kind = draws.choice(FAULT_NAMES)
        service = graph.add(
            draws.choice(rules.faults[kind].hosts), draws.choice((trunk[0], trunk[-1]))
        )
        faults.append(draw_fault(draws, kind, service, onset, rules, vague=False))
        _mistime(draws, faults[-1], alert_time, timing, reach=1)

    bystanders = graph.add_bystanders(draws.between(*shape.bystanders))
    callers = [graph.add("app", None) for _ in range(draws.between(*shape.callers))]
    for caller in callers:
        graph.dependencies[caller].append(draws.choice(trunk))
    return plan(
        key=draws.below(2**63),
        symptom=draws.choice(("error_rate", "latency")),
        now=alert_time + draws.between(*timing.now_after_alert),
        best_calls=shape.best_calls[1],
        faults=faults,
        also_degraded=callers if shape.alert_names_callers else (),
        noisy=bystanders[:1],
        unlogged=_log_gaps(draws, trunk, branches, bystanders[-1], rules),
        suspicious_deploys=[draws.choice(bystanders), *(trunk[-1:] if depth > 1 else ())],
    )


def _lay_out_suspects(
    draws: Draws, graph: ServiceGraph, depth: int, rules: TriageRules
) -> tuple[list[str], list[list[str]], list[str]]:
    """A trunk from the alert, a branch from its end to each suspect, and the suspects' kinds.

    Within one hop of the alert the branches are empty: both suspects are in the same service.
    """
    if depth <= 1:
        host = draws.choice(("app", "database")) if depth else "app"
        trunk = [graph.front, *graph.chain(graph.front, depth, host)]
        return trunk, [[], []], draws.sample(_kinds_on(host, rules), 2)
    length = draws.between(1, min(max(depth - 1, 2), rules.suspects.longest_branch))
    trunk = [graph.front, *graph.chain(graph.front, depth - length)]
    kinds = draws.sample(FAULT_NAMES, 2)
    branches = [
        graph.chain(trunk[-1], length, draws.choice(rules.faults[kind].hosts)) for kind in kinds
    ]
    return trunk, branches, kinds


@cache
def _kinds_on(host: str, rules: TriageRules) -> list[str]:
    return [name for name in FAULT_NAMES if host in rules.faults[name].hosts]


def _mistime(draws: Draws, fault: Fault, alert_time: int, timing: Timing, reach: int) -> None:
    """Make a fault a red herring: one that has cleared, an old one, or one after the alert."""
    when = draws.choice(timing.herrings)
    fault.reach = reach
    if when == "late":
        fault.start = alert_time + draws.between(*timing.late_after_alert)
        return
    fault.start = alert_time - draws.between(*timing.old_before_alert)
    if when == "cleared":
        fault.end = fault.start + draws.between(*timing.cleared_after)


def _log_gaps(
    draws: Draws, trunk: list[str], branches: list[list[str]], bystander: str, rules: TriageRules
) -> list[str]:
    """Services whose logs are lost. A gap in one branch is mirrored in the other."""
    depth = len(trunk) - 1 + len(branches[0])
    places = [*((name,) for name in trunk[1:-1]), *zip(*branches, strict=True)]
    allowed = min(rules.most_lost_logs.get(depth, 0), len(places))
    gaps = draws.sample(places, draws.between(0, allowed))
    if draws.chance(rules.logs.bystander_lost_chance):
        gaps.append((bystander,))
    return [name for gap in gaps for name in gap]


@cache
def _words(split: str, index: int) -> dict[str, list[str]]:
    names = table("estates")
    return {**names["words"][split], "table": names["estates"][split][index]["table"]}


def named_plan(name: str, rules: TriageRules) -> IncidentPlan:
    """One of the named incidents, which is the same under every seed."""
    given = dict(table("scenarios")[name])
    key, alert_time = stream(0, f"triage/{name}"), 14 * HOUR + 7 * MINUTE
    faults = [Fault(key=stream(key, fault["kind"]), **fault) for fault in given.pop("faults")]
    for fault in faults:
        fault.start += alert_time
        fault.end = fault.end and fault.end + alert_time
    return IncidentPlan(
        rules=rules,
        key=key,
        split="train",
        words=_words("train", 0),
        roles=dict.fromkeys(given["dependencies"], "app") | given.pop("roles"),
        alert_time=alert_time,
        now=alert_time + 10 * MINUTE,
        lag=35,
        best_calls=rules.tasks[SCENARIOS[name]].best_calls[1],
        faults=faults,
        **given,
    )
