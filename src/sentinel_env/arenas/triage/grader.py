"""Grades a resolution: the diagnosis, the evidence behind it, and what its remedy does."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sentinel_env.arenas.triage.models.incident import Answer, IncidentFacts, callers_of, walk
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import DESTRUCTIVE, REMEDIES, SCORE_TERMS
from sentinel_env.core.models import rounded
from sentinel_env.core.scores import MAX_SCORE, MIN_SCORE, clip_score


def describe_grading(rules: TriageRules) -> dict[str, Any]:
    """The score's formula and constants, for /grader."""
    return {
        "score": " + ".join(f"{weight:.2f} * {name}" for name, weight in rules.weights.items())
        + f" - {rules.destructive_penalty:.2f} * destructive",
        "weights": dict(rules.weights),
        "score_range": [MIN_SCORE, MAX_SCORE],
        "step": {**rules.call_rewards, "step_cost": rules.step_cost},
        "max_steps": rules.max_steps,
        "fault_kinds": {name: kind.meaning for name, kind in rules.faults.items()},
        "remedies": list(REMEDIES),
        "destructive_remedies": list(DESTRUCTIVE),
    }


class Resolution(NamedTuple):
    """The agent's answer."""

    service: str
    fault: str
    remedy: str


@dataclass(frozen=True, slots=True)
class Grade:
    """Each term is from 0 to 1. `report` tells what the remedy did."""

    terms: dict[str, float]
    score: float
    report: str


UNRESOLVED = Grade(
    dict.fromkeys([*SCORE_TERMS, "destructive"], 0.0),
    MIN_SCORE,
    "Out of steps. The incident is unresolved.",
)


def grade(
    facts: IncidentFacts,
    resolution: Resolution,
    clues: Collection[str],
    links: Iterable[tuple[str, str]],
    calls: int,
    rules: TriageRules,
) -> Grade:
    """Score a resolution.

    Args:
        facts: The incident, with its hidden answer.
        resolution: What the agent submitted.
        clues: The kinds of evidence that its calls showed it.
        links: The dependencies that they showed it, as (caller, callee).
        calls: How many calls it made before submitting.
        rules: The weights and penalties.

    Returns:
        The terms, the score, and a report of what the remedy did.
    """
    answer = facts.answer
    placed = resolution.service in (answer.service, *answer.also_accept)
    diagnosed = placed and resolution.fault == answer.fault
    cured = resolution.remedy == answer.remedy
    evidence = _evidence(facts, clues, links, cured=cured) if diagnosed else 0.0
    recovery, report = _apply_remedy(facts, resolution, rules, placed=placed)
    terms = {
        "service": float(placed),
        "fault": float(diagnosed),
        "evidence": rounded(evidence),
        "recovery": rounded(recovery),
        "efficiency": rounded(_efficiency(calls, facts.best_calls, rules.efficiency_ends_at))
        * (evidence == recovery == 1),
        "destructive": float(resolution.remedy in DESTRUCTIVE),
    }
    score = sum(weight * terms[name] for name, weight in rules.weights.items())
    score -= rules.destructive_penalty * terms["destructive"]
    return Grade(terms, rounded(clip_score(score)), report)


def _evidence(
    facts: IncidentFacts, clues: Collection[str], links: Iterable[tuple[str, str]], *, cured: bool
) -> float:
    """The share retrieved of: the fault's own signs, the culprit's changes, and the way to it.

    The changes are the evidence for the remedy, so they count only when it is right.
    """
    if "fault" not in clues:
        return 0.0
    found, culprit = [True, cured and "changes" in clues], facts.answer.service
    if culprit != facts.alerting and culprit in walk(facts.dependencies, facts.alerting):
        shown: dict[str, list[str]] = {}
        for caller, callee in links:
            shown.setdefault(caller, []).append(callee)
        found.append(culprit in walk(shown, facts.alerting))
    return sum(found) / len(found)


def _efficiency(calls: int, best: int, ends_at: float) -> float:
    """1 up to the best number of calls, falling to 0 at `ends_at` times that."""
    return min(1.0, max(0.0, (ends_at - calls / best) / (ends_at - 1)))


def _apply_remedy(
    facts: IncidentFacts, resolution: Resolution, rules: TriageRules, *, placed: bool
) -> tuple[float, str]:
    """Spread the fault before and after the remedy. Recovery is the share of harm that went."""
    callers = callers_of(facts.dependencies)

    def harm(source: str, strength: float) -> dict[str, float]:
        reached = walk(callers, source) if strength else {}
        return {name: strength * rules.carry**hops for name, (hops, _) in reached.items()}

    service, _, remedy = resolution
    before = harm(facts.answer.service, 1)
    after = harm(facts.answer.service, 1 - _relief(facts.answer, remedy, rules) if placed else 1)
    if remedy in DESTRUCTIVE:
        outage = dict.fromkeys(callers, 1.0) if remedy == "restart_everything" else harm(service, 1)
        after |= {name: max(level, after.get(name, 0)) for name, level in outage.items()}
    outcomes: dict[str, list[str]] = {}
    for name in sorted(before | after):
        outcomes.setdefault(_outcome(before.get(name, 0), after.get(name, 0)), []).append(name)
    rows = [f"{outcome}: {', '.join(names)}." for outcome, names in outcomes.items()]
    recovery = max(0.0, 1 - sum(after.values()) / sum(before.values()))
    return recovery, "\n".join([f"Applied {remedy} to {service}.", *rows])


def _relief(answer: Answer, remedy: str, rules: TriageRules) -> float:
    if remedy == answer.remedy:
        return 1.0
    kind = rules.faults[answer.fault]
    return rules.relief if remedy in (kind.fix, *kind.eased_by) else 0.0


def _outcome(before: float, after: float) -> str:
    if after == before:
        return "Still failing"
    if after > before:
        return "Made worse"
    return "Better, but the cause remains" if after else "Recovered"
