"""The deploys, configuration changes and flags of a simulated incident, guilty and innocent."""

from collections.abc import Iterator
from functools import cache

from sentinel_env.arenas.triage.generator.phrasing import TemplateFiller, templates
from sentinel_env.arenas.triage.generator.plan import Fault, IncidentPlan
from sentinel_env.arenas.triage.models.incident import Change
from sentinel_env.arenas.triage.rules import FAULTS, HOUR, MINUTE
from sentinel_env.core.draws import stream

_KINDS = ("deploy", "config", "flag")


def changelog(plan: IncidentPlan, service: str | None = None) -> list[Change]:
    """The changes to one service, or to all, oldest first."""
    names = plan.roles if service is None else (service,)
    return sorted(change for name in names for change in _changes_to(plan, name))


def _changes_to(plan: IncidentPlan, service: str) -> Iterator[Change]:
    filler = TemplateFiller(stream(plan.key, f"{service} changes"), plan.words)
    role, faults = plan.roles[service], [each for each in plan.faults if each.service == service]
    release = 10 + filler.below(400)

    def change(time: int, kind: str, summary: str) -> Change:
        # Numbered by time, so that versions rise and do not tell how a change came to be.
        serial = release + (time - plan.now + 3 * HOUR) // (2 * MINUTE)
        label = {"deploy": f"v{1 + release % 4}.{serial}.0", "config": f"rev {serial}"}.get(kind)
        text = f"{summary} (by {filler['author']})"
        return Change(time, service, kind, f"{label}: {text}" if label else text)

    def innocent(time: int, kind: str, *, risky: bool) -> Change:
        choices = _risky(plan.split, role, kind) if risky else []
        if not choices:
            kind = kind if role == "app" else "config"
            choices = templates(plan.split, "telemetry", "harmless_changes", kind)
        return change(time, kind, filler.fill(choices))

    for fault in faults:
        time = fault.start - MINUTE - filler.below(2 * MINUTE)
        if fault.trigger:
            summary = _guilty_summary(plan, fault)
            yield change(time, fault.trigger, summary)
            if fault.end:
                yield change(fault.end, fault.trigger, f'Revert "{summary}"')
        elif filler.below(3) == 0:
            yield innocent(time, _KINDS[filler.below(3)], risky=False)
    if service in plan.suspicious_deploys:
        yield innocent(plan.alert_time - filler.below(8 * MINUTE), "deploy", risky=True)
    if filler.below(2):
        time = plan.alert_time - 55 * MINUTE - filler.below(HOUR)
        yield innocent(time, _KINDS[filler.below(3)], risky=True)
    if filler.below(4) == 0:
        time = plan.now - filler.below(5 * MINUTE)
        yield innocent(time, "deploy", risky=bool(filler.below(2)))


def _guilty_summary(plan: IncidentPlan, fault: Fault) -> str:
    choices = templates(plan.split, "faults", fault.kind, fault.trigger)
    return TemplateFiller(fault.key, plan.words, **fault.words).fill(choices)


@cache
def _risky(split: str, role: str, kind: str) -> list[str]:
    """Every change that could set off some fault here. Innocent ones read just the same."""
    return [
        line
        for name, fault in FAULTS.items()
        if role in fault.hosts and kind in fault.triggers
        for line in templates(split, "faults", name, kind)
    ]
