"""A diagnosis as one HTML page, which has no script and loads nothing."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from sentinel_env.routing.diagnosis.models import Diagnosis, Finding, Rate, Replay, Worker
from sentinel_env.routing.diagnosis.words import NO_FINDINGS, confidence_words, money, summary

_WORKERS_SHOWN = 300
_KINDS = {
    "decline": "Got worse",
    "worse_on_valuable": "Worse on valuable jobs",
    "shared_errors": "Errors go together",
}


class _Html(str):
    """Markup. Any other text that is put in an element is escaped."""


def _tag(name: str, *children: str, **attributes: str) -> _Html:
    written = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    inside = "".join(each if isinstance(each, _Html) else escape(each) for each in children)
    return _Html(f"<{name}{written}>{inside}</{name}>")


def render_page(diagnosis: Diagnosis, source: str) -> str:
    workers = diagnosis.workers[:_WORKERS_SHOWN]
    flagged = {
        name for each in diagnosis.findings if len(each.workers) == 1 for name in each.workers
    }
    cards = [_card(each, each.name in flagged) for each in workers]
    findings = [*map(_finding, diagnosis.findings)] or [_tag("p", NO_FINDINGS)]
    more = len(diagnosis.workers) - len(workers)
    notes = [*diagnosis.notes, *[f"{more:,} more workers are in the --json output."] * bool(more)]
    body = _tag(
        "main",
        _tag("h1", "Whom can you trust?"),
        _tag("p", f"{source}: {summary(diagnosis)}.", class_="muted"),
        _section("Findings", *findings),
        _section("Reliability", *_ranking(workers, flagged)),
        _section("Replay", *_replay(diagnosis.replay)) if diagnosis.replay else "",
        _section("Notes", _tag("ul", *(_tag("li", each) for each in notes))) if notes else "",
        _tag("h2", "Each worker"),
        _tag("div", *cards, class_="cards"),
    )
    style = (files(__package__) / "page.css").read_text(encoding="utf-8")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
        "style-src 'unsafe-inline'\">"
        f"{_tag('title', f'Diagnosis of {source}')}<style>{style}</style></head>"
        f"<body>{body}</body></html>\n"
    )


def _section(title: str, *children: str) -> _Html:
    return _tag("section", _tag("h2", title), *children)


def _finding(finding: Finding) -> _Html:
    tone = "warn" if finding.kind == "shared_errors" else "bad"
    return _tag("p", _tag("strong", _KINDS[finding.kind]), finding.text, class_=f"finding {tone}")


def _bar(name: str, point: float, interval: Sequence[float], figure: str, tone: str = "") -> _Html:
    """A point and its interval, on a track that runs from 0 to 1."""
    low, high = interval
    track = _tag(
        "span",
        _tag("span", class_="range", style=f"left:{low:.1%};width:{high - low:.1%}"),
        _tag("span", class_="point", style=f"left:{point:.1%}"),
        class_="track",
    )
    cells = _tag("span", name, class_="name"), track, _tag("span", figure, class_="figure")
    return _tag("div", *cells, class_=f"bar {tone}")


def _axis(low: str, middle: str, high: str) -> _Html:
    ticks = _tag("span", *(_tag("span", each) for each in (low, middle, high)), class_="ticks")
    return _tag("div", _tag("span", class_="name"), ticks, class_="bar")


def _ranking(workers: Sequence[Worker], flagged: set[str]) -> Iterable[_Html]:
    yield _tag("p", "The share of calls that are right, with its 95% interval.", class_="muted")
    for worker in workers:
        share, interval = worker.reliability, worker.interval
        if share is not None and interval:
            figure = f"{share:.2f} ({interval[0]:.2f} to {interval[1]:.2f})"
            yield _bar(worker.name, share, interval, figure, "bad" * (worker.name in flagged))
        else:
            yield _tag("p", f"{worker.name}: unknown")
    if any(each.interval for each in workers):
        yield _axis("0", "0.5", "1")


def _replay(replay: Replay) -> Iterable[_Html]:
    ends = [0.0, *(end for plan in replay.plans for end in plan.interval)]
    low, width = min(ends), max(ends) - min(ends) or 1
    about = f"Earnings for a job, less costs, over {replay.jobs:,} jobs. {replay.terms}"
    yield _tag("p", about, class_="muted")
    for plan in replay.plans:
        point, *interval = ((each - low) / width for each in (plan.earned, *plan.interval))
        figure = f"{money(plan.earned)}, spent {money(plan.spent)}"
        yield _bar(plan.name, point, interval, figure, "good" * (plan.kind == "router"))
    yield _axis(money(low), money(low + width / 2), money(low + width))


def _card(worker: Worker, flagged: bool) -> _Html:
    facts = {
        "Calls": f"{worker.calls:,}",
        "Labelled answers": f"{worker.labelled:,}",
        "Judged by agreement": f"{worker.compared:,}" if worker.compared else "-",
        "No answer": f"{worker.no_answer / worker.calls:.1%}" if worker.no_answer else "-",
        "Cost of a call": money(worker.cost),
        "Cost per right result": money(worker.cost_per_right),
        "Confidence": confidence_words(worker.confidence),
    }
    listed = [
        cell
        for name, fact in facts.items()
        if fact != "-"
        for cell in (_tag("dt", name), _tag("dd", fact))
    ]
    parts = [_tag("h3", worker.name), _tag("dl", *listed)]
    if len(worker.timeline) > 1:
        parts += [_tag("h4", "Share right over time, from 0 to 1"), *_timeline(worker.timeline)]
    if worker.domains:
        parts.append(_tag("h4", "Domains in which it differs"))
        parts += [
            _bar(each.name, each.reliability, each.interval, f"{each.reliability:.2f}")
            for each in worker.domains
        ]
    return _tag("article", *parts, class_="bad" * flagged)


def _timeline(stretches: Sequence[Rate]) -> Iterable[_Html]:
    def points(shares: Iterable[float]) -> list[str]:
        step = 300 / (len(stretches) - 1)
        return [f"{place * step:.0f},{90 * (1 - share):.1f}" for place, share in enumerate(shares)]

    low, high = (points(each.interval[side] for each in stretches) for side in (0, 1))
    shares = [each.reliability for each in stretches]
    yield _tag(
        "svg",
        _tag("title", "Share right over time: " + ", ".join(f"{each:.2f}" for each in shares)),
        _tag("line", x1="0", x2="300", y1="45", y2="45"),
        _tag("polygon", points=" ".join([*low, *high[::-1]])),
        _tag("polyline", points=" ".join(points(shares))),
        viewBox="0 0 300 90",
        role="img",
    )
    yield _tag("div", *(_tag("span", stretches[end].name) for end in (0, -1)), class_="ticks")
