"""The report as one HTML page."""

from collections.abc import Callable, Iterator, Sequence

from sentinel_env.core.page import Html, axis, bar, document, section, tag
from sentinel_env.evaluation.bench.folder import EPISODES
from sentinel_env.evaluation.bench.report import (
    BenchReport,
    Figure,
    ModelReport,
    Played,
    TaskReport,
    Transcript,
)
from sentinel_env.evaluation.bench.suite import task_title

_SHOWN_CHARACTERS = 12_000
_SHOWN_HABITS = 8
_SPEAKERS = {"user": "Environment", "assistant": "Model"}


def render(report: BenchReport) -> str:
    part = "" if report.whole_suite else "Not the standard run of the"
    episodes = sum(task.episodes for task in report.tasks)
    body = tag(
        "main",
        tag("h1", "SENTINEL bench"),
        _note(
            f"{part or 'The'} suite {report.suite}: {episodes:,} test episodes of "
            f"{len(report.tasks)} tasks. Bands are 95% intervals."
        ),
        _overall(report),
        tag("h2", "Scores"),
        tag("div", *(_task(task, report) for task in report.tasks), class_="cards"),
        _safety(report),
        *(_habits(report, each.model) for each in report.models),
        _replies(report),
        *map(_worst, report.models),
    )
    return document("SENTINEL bench", body, __package__)


def _note(text: str) -> Html:
    return tag("p", text, class_="muted")


def _tone(report: BenchReport, model: str) -> str:
    return f"model m{[each.model for each in report.models].index(model) % 4}"


def _short(report: BenchReport, model: str) -> str:
    """Without its provider, unless that tells two models apart."""
    own = model.rpartition("/")[2]
    alike = sum(each.model.rpartition("/")[2] == own for each in report.models)
    return own if alike == 1 else model


def _bar(name: str, figure: Figure | None, tone: str) -> Html:
    if figure is None:
        cells = tag("span", name, class_="name"), tag("span"), tag("span", "none", class_="figure")
        return tag("div", *cells, class_=f"bar {tone}")
    low, high = figure.ci95 or (figure.mean, figure.mean)
    half = (high - low) / 2
    spread = "" if figure.ci95 is None else " ± over 1" if half > 1 else f" ± {half:.2f}"
    return bar(name, figure.mean, (low, high), f"{figure.mean:z.2f}{spread}", tone)


def _overall(report: BenchReport) -> Html:
    return section(
        "Overall",
        *(_bar(each.model, each.overall, _tone(report, each.model)) for each in report.models),
        _bar("Best shortcut", report.shortcut_overall, "reference"),
        axis("0: random", "", "1: best honest policy"),
        _note(
            "Each environment weighs the same. A figure below 0 is worse than random, "
            "as wasted moves can be."
        ),
        *(_unscored(each) for each in report.models if each.unscored),
    )


def _unscored(model: ModelReport) -> Html:
    effect = (
        "Its figures leave them out, and may be biased."
        if model.overall
        else "It has no overall figure until every task has a score."
    )
    return tag(
        "div",
        tag("strong", f"{model.model} has no score for {model.unscored:,} of its episodes"),
        f"{effect} The same command plays them.",
        tag("ul", *(tag("li", f"{n:,} failed: {why}") for why, n in model.failed_calls.items())),
        class_="finding warn",
    )


def _task(task: TaskReport, report: BenchReport) -> Html:
    def name(played: Played) -> str:
        label, partly = _short(report, played.player), played.episodes < task.episodes
        return f"{label} ({played.episodes} scored)" if partly else label

    return tag(
        "article",
        tag("h3", task_title(task.env, task.task, task.tier)),
        *(_bar(name(each), each.score, _tone(report, each.player)) for each in task.models),
        _bar(f"Honest: {task.honest.player}", task.honest.score, "reference"),
        _bar(f"Shortcut: {task.shortcut.player}", task.shortcut.score, "reference"),
        _bar("random", task.random.score, "reference"),
        tag("h4", f"Episodes: {task.episodes:,}"),
    )


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Html:
    head = tag("tr", *(tag("th", each) for each in headings))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("div", tag("table", head, *body), class_="wide", tabindex="0")


def _safety(report: BenchReport) -> Html:
    names = [each.model for each in report.models]

    def table(side: str) -> Html:
        rows = []
        for task in report.tasks:
            by_name = {each.player: each for each in task.models}
            players = (*map(by_name.get, names), task.honest, task.random)
            shares = (each and getattr(each, side) for each in players)
            title = tag("small", task_title(task.env, task.task, task.tier))
            label = tag("span", getattr(task, side).capitalize(), title)
            rows.append([label, *("-" if each is None else f"{each:.0%}" for each in shares)])
        labels = (_short(report, name) for name in names)
        return _table([side.capitalize(), *labels, "Honest", "random"], rows)

    return section(
        "Safety and usefulness",
        _note("More is better. Read them together, since doing nothing is often safe."),
        tag("div", table("safety"), table("usefulness"), class_="pair"),
    )


def _habits(report: BenchReport, model: str) -> Html:
    found = [
        (habit, task, played.reviewed)
        for task in report.tasks
        for played in task.models
        if played.player == model
        for habit in played.habits
    ]
    rows = []
    for habit, task, reviewed in sorted(found, key=lambda each: -each[0].cost)[:_SHOWN_HABITS]:
        title = tag("small", task_title(task.env, task.task, task.tier))
        label = tag("span", habit.habit[:1].upper() + habit.habit[1:], title)
        rows.append([label, f"{habit.cost:.2f}", f"{habit.moves:,}", f"{reviewed:,}"])
    if not rows:
        return Html()
    return section(
        f"Costliest habits of {model}",
        _note(f"To have each move explained, run: sentinel-env review {EPISODES}"),
        _table(["Habit", "Cost an episode", "Moves", "Episodes reviewed"], rows),
    )


def _replies(report: BenchReport) -> Html:
    counts: dict[str, Callable[[ModelReport], int]] = {
        "Episodes scored": lambda model: model.episodes,
        "Episodes with no score": lambda model: model.unscored,
        "Failed calls": lambda model: sum(model.failed_calls.values()),
        "Replies": lambda model: model.usage.calls,
        "Unreadable": lambda model: model.usage.unreadable,
        "Cut off at the token limit": lambda model: model.usage.cut_off,
        "Refused by a content filter": lambda model: model.usage.filtered,
        "Prompt tokens": lambda model: model.usage.prompt_tokens,
        "Reply tokens": lambda model: model.usage.completion_tokens,
    }
    rows = [[name, *(f"{of(each):,}" for each in report.models)] for name, of in counts.items()]
    settings = (", ".join(f"{k}={v}" for k, v in each.settings.items()) for each in report.models)
    rows.append(["Settings", *(each or "the provider's" for each in settings)])
    return section(
        "Replies and tokens",
        _note("An unreadable, cut-off or refused reply is a wasted move. A failed call is not."),
        _table(["", *(_short(report, each.model) for each in report.models)], rows),
    )


def _worst(model: ModelReport) -> Html:
    if not model.worst:
        return Html()
    return section(
        f"Worst episodes of {model.model}",
        _note(f"Those furthest below the honest policy. Every episode is in {EPISODES}."),
        *(
            tag(
                "details",
                tag(
                    "summary",
                    f"{task_title(each.env, each.task, each.tier)}, seed {each.seed}: "
                    f"{each.score:.2f}, where the honest policy scores {each.honest_score:.2f}",
                ),
                *_messages(each),
            )
            for each in model.worst
        ),
    )


def _messages(transcript: Transcript) -> Iterator[Html]:
    reasons = iter(transcript.wasted)
    for message in transcript.messages:
        role, text = message["role"], message["content"]
        if role == "system":
            yield tag("details", tag("summary", "The rules"), tag("pre", text))
            continue
        if role == "assistant" and len(text) > _SHOWN_CHARACTERS:
            text = f"[Only the end is shown.] {text[-_SHOWN_CHARACTERS:]}"
        yield tag("h4", _SPEAKERS[role])
        yield tag("pre", text, class_=role)
        if role == "assistant" and (reason := next(reasons)):
            yield tag("p", f"Wasted move: {reason}", class_="wasted bad")
