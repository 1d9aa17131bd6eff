"""Lays out faults that overlap, and the requests that tell them apart.

Each fault is drawn before its part is, so no service's own telemetry says whether its fault is
harmful. Only the retries do: each request counts the harmful faults that it met, and one set of
faults explains them all. The cause is the harmful fault that began last before the alert.
"""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from sentinel_env.arenas.triage.generator.deduction import (
    Count,
    explanations,
    last_before,
    rough_fit,
)
from sentinel_env.arenas.triage.generator.graph import ServiceGraph
from sentinel_env.arenas.triage.generator.plan import Fault, Request, draw_fault
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.tables import Overlap
from sentinel_env.arenas.triage.rules.vocabulary import FAULT_NAMES
from sentinel_env.core.draws import Draws


class Layout(NamedTuple):
    """The faults of an incident. `harmful` names the services whose faults cost a retry."""

    faults: list[Fault]
    harmful: list[str]
    cause: Fault
    requests: list[Request]


def lay_out(
    draws: Draws,
    graph: ServiceGraph,
    task: str,
    split: str,
    alert_time: int,
    rules: TriageRules,
    *,
    twin: bool,
) -> Layout:
    dials = rules.overlap
    assert dials
    size, harmful_size = draws.choice(dials.counts(test_only=split == "test" and draws.chance(0.5)))
    relays = [name for hops in rules.tasks[task].relays for name in graph.chain(graph.front, hops)]
    callers = relays or [graph.front]
    withheld = dials.test_only_faults if split == "train" else ()
    faults: list[Fault] = []
    while len(faults) < size:
        vague = draws.chance(rules.suspects.vague_chance)
        fault = draw_fault(draws, draws.choice(FAULT_NAMES), "", alert_time, rules, vague=vague)
        if (fault.kind, fault.trigger) not in withheld:
            role = draws.choice(rules.faults[fault.kind].hosts)
            fault.service, fault.reach = graph.add(role, callers[len(faults) % len(callers)]), 0
            faults.append(fault)

    truth = _mask(draws.sample(range(size), harmful_size))
    drafts = [_draw_counts(draws, size, truth, dials) for _ in range(dials.drafts)]
    counts, errors = max(
        ((draft, _errors(size, truth, draft)) for draft in drafts), key=lambda each: sum(each[1])
    )
    ranked = draws.shuffled(range(size))
    # The faults that least squares judges worst may go nearest the alert, to decide the answer.
    # If they always did, a learner would win by reading the fit backwards.
    if draws.chance(dials.misleading_chance):
        ranked.sort(key=errors.__getitem__, reverse=True)
    harmful = [faults[n] for n in ranked if truth >> n & 1]
    masked = [faults[n] for n in ranked if not truth >> n & 1]
    _set_onsets(draws, harmful, masked, alert_time, dials)
    if twin:
        harmful[0].start, harmful[1].start = harmful[1].start, harmful[0].start
    culprit = last_before({fault.service: fault.start for fault in harmful}, alert_time)
    cause = next(fault for fault in harmful if fault.service == culprit)
    cause.reach = None

    strays = [
        (_draw_count(draws, size, truth, dials)[0], None) for _ in range(dials.stray_requests)
    ]
    requests = [
        Request([fault.service for n, fault in enumerate(faults) if called >> n & 1], retries)
        for called, retries in (*counts, *strays)
    ]
    return Layout(faults, sorted(fault.service for fault in harmful), cause, requests)


def _mask(members: Iterable[int]) -> int:
    return sum(1 << n for n in members)


def _draw_count(draws: Draws, size: int, truth: int, dials: Overlap) -> Count:
    while True:
        called = _mask(draws.sample(range(size), draws.between(*dials.calls_per_request)))
        calls, retries = called.bit_count(), (called & truth).bit_count()
        # A request that met only one sort of fault would settle them all with no reasoning.
        if 0 < retries < calls and (not dials.balanced or abs(2 * retries - calls) <= 1):
            return called, retries


def _draw_counts(draws: Draws, size: int, truth: int, dials: Overlap) -> list[Count]:
    """Requests whose retries only the true set of harmful faults explains."""
    counts = dict(_draw_count(draws, size, truth, dials) for _ in range(dials.least_requests))
    fitting = explanations(size, tuple(counts.items()))
    while len(fitting) > 1:
        called, retries = _draw_count(draws, size, truth, dials)
        left = [each for each in fitting if (each & called).bit_count() == retries]
        if len(left) < len(fitting):
            counts[called], fitting = retries, left
    return list(counts.items())


def _errors(size: int, truth: int, counts: list[Count]) -> list[float]:
    fit = rough_fit(size, counts, bounded=True)
    return [abs(value - (truth >> n & 1)) for n, value in enumerate(fit)]


def _set_onsets(
    draws: Draws, harmful: list[Fault], masked: list[Fault], alert_time: int, dials: Overlap
) -> None:
    """Put the first harmful fault last before the alert, but for the first few masked ones.

    The numbers of those, and of harmful faults after the alert, are uniform, so that no place in
    the order of onsets is a good guess.
    """
    between = draws.between(0, min(dials.most_masked_before_alert, len(masked)))
    late_harmful = draws.between(1, len(harmful))
    late_masked = draws.between(between, len(masked))
    early = draws.shuffled(harmful[1:late_harmful] + masked[between:late_masked])
    late = draws.shuffled(harmful[late_harmful:] + masked[late_masked:])
    before = [*draws.shuffled(masked[:between]), harmful[0], *early]
    for direction, faults in ((-1, before), (1, late)):
        distances = accumulate(draws.between(*dials.spacing) for _ in faults)
        for fault, distance in zip(faults, distances, strict=True):
            fault.start = alert_time + direction * distance
