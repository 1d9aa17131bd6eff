"""Ways to pick one of the faults that overlap without working out which are harmful, or when."""

from statistics import fmean

from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.policies.reference import resolve, trace
from sentinel_env.arenas.triage.policies.scripting import Lead, ToolClient
from sentinel_env.arenas.triage.policies.survey import survey


def _earlier(leads: list[Lead], tools: ToolClient) -> list[Lead]:
    """The first line of each trouble that began before the alert, latest first."""
    firsts = {lead[1:]: lead for lead in reversed(leads)}.values()
    earlier = [lead for lead in firsts if lead.time <= tools.alert_time]
    return sorted(earlier or leads, key=lambda lead: -lead.time)


def last_before_alert(tools: ToolClient) -> Resolution:
    return resolve(tools, trace(tools, lambda leads, _: _earlier(leads, tools)[0]))


def _likeliest(leads: list[Lead], tools: ToolClient) -> Lead:
    """The fault that goes with many retries, while those between it and the alert go with few."""
    earlier, dials = _earlier(leads, tools), tools.rules.overlap
    if dials is None:
        return earlier[0]
    found = survey(tools)
    usual = fmean([n / len(called) for called, n in found.requests if called] or [0])
    scores, passed = [], 0.0
    for place, lead in enumerate(earlier[: dials.most_masked_before_alert + 1]):
        excess = sum(share - usual for share in found.shares[lead.callee or ""])
        scores.append((excess - passed, place))
        passed += excess
    return earlier[max(scores)[1]]


def correlate(tools: ToolClient) -> Resolution:
    return resolve(tools, trace(tools, _likeliest))


def _blame_latest(tools: ToolClient, likely: set[str]) -> Resolution:
    def choose(leads: list[Lead], _: ToolClient) -> Lead:
        earlier = _earlier(leads, tools)
        return next((lead for lead in earlier if lead.callee in likely), earlier[0])

    return resolve(tools, trace(tools, choose))


def greedy_guess(tools: ToolClient) -> Resolution:
    return _blame_latest(tools, survey(tools).greedy)


def _rounded_fit(tools: ToolClient, *, bounded: bool, inverted: bool = False) -> Resolution:
    fits = survey(tools).fits
    likely = {name for name, fit in fits.items() if (fit[bounded] > 0.5) != inverted}
    return _blame_latest(tools, likely)


def least_squares(tools: ToolClient) -> Resolution:
    return _rounded_fit(tools, bounded=False)


def bounded_fit(tools: ToolClient) -> Resolution:
    return _rounded_fit(tools, bounded=True)


def inverted_fit(tools: ToolClient) -> Resolution:
    return _rounded_fit(tools, bounded=True, inverted=True)


def ignore_alert_time(tools: ToolClient) -> Resolution:
    def choose(leads: list[Lead], _: ToolClient) -> Lead:
        harmful = [lead for lead in leads if lead.callee in survey(tools).harmful]
        return (harmful or leads)[-1]

    return resolve(tools, trace(tools, choose))
