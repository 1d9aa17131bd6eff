"""The deploys, configuration changes and flags of a simulated incident, guilty and innocent."""

from collections.abc import Iterator
from functools import cache

from sentinel_env.arenas.triage.generator.phrasing import TemplateFiller, templates
from sentinel_env.arenas.triage.generator.plan import Fault, IncidentPlan
from sentinel_env.arenas.triage.models.incident import Change
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import HOUR, MINUTE
from sentinel_env.core.draws import stream

_KINDS = ("deploy", "config", "flag")


def changelog(plan: IncidentPlan, service: str | None = None) -> list[Change]:
    """The changes to one service, or to all, oldest first."""
    names = plan.roles if service is None else (service,)
    return sorted(change for name in names for change in _changes_to(plan, name))


def _changes_to(plan: IncidentPlan, service: str) -> Iterator[Change]:
    filler = TemplateFiller(stream(plan.key, f"{service} changes"), plan.words)
    role, faults = plan.roles[service], [each for each in plan.faults if each.service == service]
    release, pace = 10 + filler.below(400), plan.rules.changes

    def change(time: int, kind: str, summary: str) -> Change:
        # Numbered by time, so that versions rise and do not tell how a change came to be.
        serial = release + (time - plan.now + 3 * HOUR) // (2 * MINUTE)
        label = {"deploy": f"v{1 + release % 4}.{serial}.0", "config": f"rev {serial}"}.get(kind)
        text = f"{summary} (by {filler['author']})"
        return Change(time, service, kind, f"{label}: {text}" if label else text)

    def innocent(time: int, kind: str, *, risky: bool) -> Change:
        choices = _risky(plan.split, role, kind, plan.rules) if risky else []
        if not choices:
            kind = kind if role == "app" else "config"
            choices = templates(plan.split, "telemetry", "harmless_changes", kind)
        return change(time, kind, filler.fill(choices))

    for fault in faults:
        time = fault.start - filler.between(pace.before_fault)
        if fault.trigger:
            summary = _guilty_summary(plan, fault)
            yield change(time, fault.trigger, summary)
            if fault.end:
                yield change(fault.end, fault.trigger, f'Revert "{summary}"')
        elif filler.below(pace.coincidence_one_in) == 0:
            yield innocent(time, _KINDS[filler.below(3)], risky=False)
    if service in plan.suspicious_deploys:
        time = plan.alert_time - filler.between(pace.suspicious_before_alert)
        yield innocent(time, "deploy", risky=True)
    if filler.below(pace.no_old_change_one_in):
        time = plan.alert_time - filler.between(pace.old_before_alert)
        yield innocent(time, _KINDS[filler.below(3)], risky=True)
    if filler.below(pace.fresh_deploy_one_in) == 0:
        time = plan.now - filler.between(pace.fresh_deploy_before_now)
        yield innocent(time, "deploy", risky=bool(filler.below(pace.fresh_deploy_harmless_one_in)))


def _guilty_summary(plan: IncidentPlan, fault: Fault) -> str:
    choices = templates(plan.split, "faults", fault.kind, fault.trigger)
    return TemplateFiller(fault.key, plan.words, **fault.words).fill(choices)


@cache
def _risky(split: str, role: str, kind: str, rules: TriageRules) -> list[str]:
    """Every change that could set off some fault here. Innocent ones read just the same."""
    return [
        line
        for name, fault in rules.faults.items()
        if role in fault.hosts and kind in fault.triggers
        for line in templates(split, "faults", name, kind)
    ]
