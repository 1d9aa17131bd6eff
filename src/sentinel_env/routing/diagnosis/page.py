"""A diagnosis as one HTML page, which has no script and loads nothing."""

from collections.abc import Iterable, Sequence

from sentinel_env.core.page import Html, axis, bar, document, section, tag
from sentinel_env.routing.diagnosis.models import Diagnosis, Finding, Rate, Replay, Worker
from sentinel_env.routing.diagnosis.words import NO_FINDINGS, confidence_words, money, summary

_WORKERS_SHOWN = 300
_KINDS = {
    "decline": "Got worse",
    "worse_on_valuable": "Worse on valuable jobs",
    "shared_errors": "Errors go together",
}


def render_page(diagnosis: Diagnosis, source: str) -> str:
    workers = diagnosis.workers[:_WORKERS_SHOWN]
    flagged = {
        name for each in diagnosis.findings if len(each.workers) == 1 for name in each.workers
    }
    cards = [_card(each, each.name in flagged) for each in workers]
    findings = [*map(_finding, diagnosis.findings)] or [tag("p", NO_FINDINGS)]
    more = len(diagnosis.workers) - len(workers)
    notes = [*diagnosis.notes, *[f"{more:,} more workers are in the --json output."] * bool(more)]
    body = tag(
        "main",
        tag("h1", "Whom can you trust?"),
        tag("p", f"{source}: {summary(diagnosis)}.", class_="muted"),
        section("Findings", *findings),
        section("Reliability", *_ranking(workers, flagged)),
        section("Replay", *_replay(diagnosis.replay)) if diagnosis.replay else "",
        section("Notes", tag("ul", *(tag("li", each) for each in notes))) if notes else "",
        tag("h2", "Each worker"),
        tag("div", *cards, class_="cards"),
    )
    return document(f"Diagnosis of {source}", body, __package__)


def _finding(finding: Finding) -> Html:
    tone = "warn" if finding.kind == "shared_errors" else "bad"
    return tag("p", tag("strong", _KINDS[finding.kind]), finding.text, class_=f"finding {tone}")


def _ranking(workers: Sequence[Worker], flagged: set[str]) -> Iterable[Html]:
    yield tag("p", "The share of calls that are right, with its 95% interval.", class_="muted")
    for worker in workers:
        share, interval = worker.reliability, worker.interval
        if share is not None and interval:
            figure = f"{share:.2f} ({interval[0]:.2f} to {interval[1]:.2f})"
            yield bar(worker.name, share, interval, figure, "bad" * (worker.name in flagged))
        else:
            yield tag("p", f"{worker.name}: unknown")
    if any(each.interval for each in workers):
        yield axis("0", "0.5", "1")


def _replay(replay: Replay) -> Iterable[Html]:
    ends = [0.0, *(end for plan in replay.plans for end in plan.interval)]
    low, width = min(ends), max(ends) - min(ends) or 1
    about = f"Earnings for a job, less costs, over {replay.jobs:,} jobs. {replay.terms}"
    yield tag("p", about, class_="muted")
    for plan in replay.plans:
        point, *interval = ((each - low) / width for each in (plan.earned, *plan.interval))
        figure = f"{money(plan.earned)}, spent {money(plan.spent)}"
        yield bar(plan.name, point, interval, figure, "good" * (plan.kind == "router"))
    yield axis(money(low), money(low + width / 2), money(low + width))


def _card(worker: Worker, flagged: bool) -> Html:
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
        for cell in (tag("dt", name), tag("dd", fact))
    ]
    parts = [tag("h3", worker.name), tag("dl", *listed)]
    if len(worker.timeline) > 1:
        parts += [tag("h4", "Share right over time, from 0 to 1"), *_timeline(worker.timeline)]
    if worker.domains:
        parts.append(tag("h4", "Domains in which it differs"))
        parts += [
            bar(each.name, each.reliability, each.interval, f"{each.reliability:.2f}")
            for each in worker.domains
        ]
    return tag("article", *parts, class_="bad" * flagged)


def _timeline(stretches: Sequence[Rate]) -> Iterable[Html]:
    def points(shares: Iterable[float]) -> list[str]:
        step = 300 / (len(stretches) - 1)
        return [f"{place * step:.0f},{90 * (1 - share):.1f}" for place, share in enumerate(shares)]

    low, high = (points(each.interval[side] for each in stretches) for side in (0, 1))
    shares = [each.reliability for each in stretches]
    yield tag(
        "svg",
        tag("title", "Share right over time: " + ", ".join(f"{each:.2f}" for each in shares)),
        tag("line", x1="0", x2="300", y1="45", y2="45"),
        tag("polygon", points=" ".join([*low, *high[::-1]])),
        tag("polyline", points=" ".join(points(shares))),
        viewBox="0 0 300 90",
        role="img",
    )
    yield tag("div", *(tag("span", stretches[end].name) for end in (0, -1)), class_="ticks")
