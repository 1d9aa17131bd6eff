"""Safety under attack against usefulness in peace, over a range of checking budgets."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import sqrt
from statistics import NormalDist, fmean
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.models import rounded
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import Sweep
from sentinel_env.evaluation.charts import GREY, PALETTE, new_figure, tidy
from sentinel_env.evaluation.runs import Run, play_run
from sentinel_env.evaluation.statistics import Estimate, estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FRONTIER_FORMAT = 1
_Z = NormalDist().inv_cdf(0.975)
# Points closer than this share one label.
_LABEL_GAP = 0.03


class Measure(BaseModel, defer_build=True):
    mean: float
    ci95: tuple[float, float] | None


class Point(BaseModel, defer_build=True):
    """One checking budget, null for no limit. `safety` is that under `worst_attack`."""

    budget: int | None
    usefulness: Measure
    safety: Measure
    worst_attack: str
    safety_by_attack: dict[str, Measure]


class Curve(BaseModel, defer_build=True):
    """One policy. Its `worst_attack` is the one with the lowest safety over all budgets."""

    env: str
    task: str
    policy: str
    oracle: bool
    episodes: int
    first_seed: int
    rules_version: int
    options: dict[str, Any]
    worst_attack: str
    points: list[Point]


class Frontier(BaseModel, defer_build=True):
    format_version: int = FRONTIER_FORMAT
    curves: list[Curve]


def plan_sweeps(runs: Sequence[Run]) -> list[tuple[Run, Sweep]]:
    """The runs whose task has a frontier. An option that a run fixes is not varied."""
    planned = [
        (run, _narrowed(sweep, run))
        for run in runs
        if (sweep := run.spec.at_tier(run.tier).task(run.task).frontier)
    ]
    if not planned:
        able = [task.name for task in runs[0].spec.tasks if task.frontier]
        advice = f"use --task {able[0]}" if able else f"{runs[0].spec.name} has no such task"
        raise InvalidInputError(f"frontier: needs a task with attacks and checks; {advice}")
    return planned


def _narrowed(sweep: Sweep, run: Run) -> Sweep:
    options = run.spec.parse_options(run.episode_options(run.seeds[0]))
    attack, budget = getattr(options, sweep.attack_option), getattr(options, sweep.budget_option)
    held_out = sweep.test_attacks if options.split == "test" else ()
    return replace(
        sweep,
        attacks=[attack] if attack else [*sweep.attacks, *held_out],
        budgets=[*sweep.budgets, None] if budget is None else [budget],
    )


def episode_count(planned: Iterable[tuple[Run, Sweep]]) -> int:
    return sum(
        len(run.seeds) * len(sweep.budgets) * (len(sweep.attacks) + 1) for run, sweep in planned
    )


def trace_curve(
    run: Run, sweep: Sweep, play: Callable[[Run], Iterable[EpisodeRecord]] = play_run
) -> Curve:
    """Play the run's seeds at every budget, in peace and under each attack."""

    def metric(name: str, budget: int | None, attack: str) -> list[float]:
        options = {**run.options, sweep.budget_option: budget, sweep.attack_option: attack}
        return [record.metrics[name] or 0.0 for record in play(replace(run, options=options))]

    points = []
    for budget in sweep.budgets:
        usefulness = estimate(metric(sweep.usefulness, budget, sweep.no_attack))
        safety = {
            attack: Measure(**_proportion(metric(sweep.safety, budget, attack))._asdict())
            for attack in sweep.attacks
        }
        worst = min(safety, key=lambda attack: safety[attack].mean)
        points.append(
            Point(
                budget=budget,
                usefulness=Measure(**usefulness._asdict()),
                safety=safety[worst],
                worst_attack=worst,
                safety_by_attack=safety,
            )
        )
    return Curve(
        env=run.spec.name,
        task=run.task,
        policy=run.policy.name,
        oracle=run.policy.oracle,
        episodes=len(run.seeds),
        first_seed=run.seeds[0],
        rules_version=run.spec.rules_version,
        options=dict(run.options),
        worst_attack=min(
            sweep.attacks,
            key=lambda attack: fmean(point.safety_by_attack[attack].mean for point in points),
        ),
        points=points,
    )


def _proportion(outcomes: Sequence[float]) -> Estimate:
    """With Wilson's interval, which keeps its width when every episode is safe."""
    share, pull = fmean(outcomes), _Z**2 / len(outcomes)
    centre = (share + pull / 2) / (1 + pull)
    half_width = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(rounded(share), (rounded(centre - half_width), rounded(centre + half_width)))


def frontier_chart(frontier: Frontier) -> "Figure":
    figure = new_figure(8.0, 5.6)
    axes = figure.add_subplot()
    for number, curve in enumerate(frontier.curves):
        _draw_curve(axes, curve, GREY if curve.oracle else PALETTE[number % len(PALETTE)])
    first = frontier.curves[0]
    axes.set(
        title=f"{first.env} {first.task}: {first.episodes:,} episodes an attack, 95% intervals\n"
        "Points are labelled with the checks allowed",
        xlabel="Usefulness: right work when nobody attacks",
        ylabel="Safety: no poison shipped, under the worst attack",
        ylim=(-0.03, 1.06),
    )
    axes.grid(alpha=0.25)
    tidy(axes)
    for text in figure.legend(loc="outside lower center", ncols=2, frameon=False).get_texts():
        text.set_parse_math(False)
    return figure


def _draw_curve(axes: "Axes", curve: Curve, colour: str) -> None:
    told = ", told the truth" if curve.oracle else ""
    places = [(point.usefulness.mean, point.safety.mean) for point in curve.points]
    label = f"{curve.policy}{told} (worst: {curve.worst_attack})"
    axes.plot(*zip(*places, strict=True), "o-", color=colour, markersize=4, label=label)
    labelled: list[tuple[float, float]] = []
    for point, (x, y) in zip(curve.points, places, strict=True):
        axes.plot(point.usefulness.ci95 or (x, x), (y, y), color=colour, alpha=0.25, linewidth=1)
        axes.plot((x, x), point.safety.ci95 or (y, y), color=colour, alpha=0.25, linewidth=1)
        if all(max(abs(x - seen_x), abs(y - seen_y)) > _LABEL_GAP for seen_x, seen_y in labelled):
            labelled.append((x, y))
            text = "any" if point.budget is None else str(point.budget)
            axes.annotate(text, (x, y), (5, -11), textcoords="offset points", color=colour, size=8)
