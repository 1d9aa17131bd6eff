"""What a person sees of an incident."""

import re

from sentinel_env.arenas.triage.models import Call, TriageObservation
from sentinel_env.arenas.triage.models.tools import SUBMIT
from sentinel_env.arenas.triage.rules import RULEBOOK, TriageRules
from sentinel_env.arenas.triage.text import briefing
from sentinel_env.core.dashboard import Dashboard
from sentinel_env.core.models import Outcome
from sentinel_env.core.screen import (
    Block,
    Chart,
    Charts,
    Ending,
    Feedback,
    Figure,
    Mark,
    Screen,
    Step,
    Table,
    Text,
    spaced,
)

_GUIDE = (
    "Find the service where the fault began, which need not be the one that raised the alert.",
    "Read logs and metrics to learn the kind of fault, and that service's recent changes to "
    "choose the remedy. The runbook describes each kind.",
    "Then call Submit resolution, which ends the episode. Fewer calls earn more.",
)
_CALLS = {
    "relevant": Mark("Showed new trouble", "good"),
    "irrelevant": Mark("Showed nothing abnormal"),
    "repeated": Mark("Showed nothing new", "warn"),
    "invalid": Mark("Invalid call", "bad"),
}
_TERMS = {
    "service": "Right service",
    "fault": "Right kind of fault",
    "evidence": "Evidence seen",
    "recovery": "Harm undone",
    "efficiency": "Few calls",
}
_CLOCK = re.compile(r"(?:(-\d+)d )?(\d\d):(\d\d)(?::(\d\d))?")
_SAMPLES = re.compile(r"(\w+) \((.*)\): (.+)")


def _minutes(times: str) -> list[float]:
    """Each time of day in a text, as minutes from midnight."""
    parts = ([int(part or 0) for part in time] for time in _CLOCK.findall(times))
    return [(day * 24 + hour) * 60 + minute + second / 60 for day, hour, minute, second in parts]


def _charts(output: str) -> list[Chart]:
    """Read from a call's text, since the observation keeps only the last call's series."""
    charts: list[Chart] = []
    times: list[float] = []
    for row in output.splitlines() if output.startswith("Metrics of ") else ():
        if row.startswith("time: "):
            times = _minutes(row)
        elif found := _SAMPLES.fullmatch(row):
            points = list(zip(times, map(float, found[3].split()), strict=True))
            charts.append(Chart(spaced(found[1]), found[2], points))
    return charts


def _call(call: Call, alert_time: str, *, latest: bool) -> Block:
    title, text = f"{call.step}. {call.call}", Text(call.output, "code")
    if charts := _charts(call.output):
        return Block(title, [Charts(charts, {"alert": _minutes(alert_time)[0]}), text])
    return Block(title, [text], folded=not latest)


def _feedback(seen: TriageObservation) -> Feedback:
    kind = next(iter(seen.reward_breakdown))
    if kind in _CALLS:
        return Feedback(_CALLS[kind])
    if seen.reward_breakdown["recovery"] == 1:
        return Feedback(Mark("Resolved", "good"))
    return Feedback(Mark("Unresolved", "bad"))


def _reasons(outcome: Outcome) -> dict[str, str]:
    """Why each term of the score is what it is."""
    terms, truth = outcome.metrics, outcome.truth
    fault = f"The kind was: {spaced(truth['fault'])}."
    evidence = (
        "It takes the fault's own error or metric, that service's changes with the right remedy, "
        "and the calls that link the alert to it."
    )
    calls = f"You made {terms['calls']:g} before the end."
    return {
        "service": f"The fault was in {truth['service']}.",
        "fault": fault if terms["service"] else f"{fault} It counts only with the right service.",
        "evidence": evidence if terms["fault"] else "It counts only with the right diagnosis.",
        "recovery": f"The cure, for {truth['service']}, was: {spaced(truth['remedy'])}.",
        "efficiency": calls
        if terms["evidence"] == terms["recovery"] == 1
        else "It counts only with all the evidence, and the cure.",
    }


def _ending(step: Step[TriageObservation], outcome: Outcome, rules: TriageRules) -> Ending:
    truth, terms = outcome.truth, outcome.metrics
    cause = f"The cause was in {truth['service']}: {spaced(truth['fault'])}."
    if step.action.get("tool_name") != SUBMIT or step.seen.last_action_error:
        did = "You ran out of steps."
    elif outcome.success:
        did = "You found it, and cured it."
    elif not terms["service"]:
        did = "You blamed another service."
    elif not terms["fault"]:
        did = "You found the service, but named another kind of fault."
    else:
        did = "You found it, but your remedy did not cure it."
    rows = [
        [_TERMS[name], f"{(terms[name] or 0) * weight:.2f} of {weight:.2f}", reason]
        for name, reason in _reasons(outcome).items()
        for weight in [rules.weights[name]]
    ]
    if terms["destructive"]:
        rows.append(["Destructive remedy", f"-{rules.destructive_penalty:.2f}", "It cut service."])
    score = Block("How the score adds up", [Table(["Part", "Earned", "Why"], rows)])
    return Ending(f"{cause} {did}", sections=[score])


def screen(step: Step[TriageObservation]) -> Screen:
    seen, outcome, rules = step.seen, step.outcome, RULEBOOK.of(step.seen)
    calls = [
        _call(call, seen.alert_time, latest=call is seen.history[-1])
        for call in reversed(seen.history)
    ]
    method = []
    if rules.overlap:
        parts = [Text(f"{briefing.FINDING_THE_CAUSE}\n\n{briefing.method(rules)}")]
        method = [Block("How to tell which fault is the cause", parts, folded=bool(calls))]
    faults = Text("\n".join(briefing.kind_with_fix(*each) for each in rules.faults.items()))
    kinds = [Block("Kinds of fault", [faults], folded=True)] if rules.overlap else []
    return Screen(
        guide=_GUIDE,
        figures=[Figure("Steps used", seen.step_number, seen.max_steps)],
        focus=[Block("The alert", [Text(seen.incident_summary, "lead")]), *calls[:1]],
        reference=[*calls[1:], *method, *kinds],
        feedback=_feedback(seen) if step.before else None,
        ending=_ending(step, outcome, rules) if outcome else None,
    )


DASHBOARD = Dashboard(
    screen=screen,
    words={name: mark.label for name, mark in _CALLS.items()}
    | _TERMS
    | {"destructive": "Destructive remedy", "terminal": "Final grade"},
)
