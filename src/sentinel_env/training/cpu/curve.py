"""The record of a training run, and its chart."""

from typing import TYPE_CHECKING

from pydantic import BaseModel

from sentinel_env.evaluation.charts import GREY, PALETTE, new_figure, tidy
from sentinel_env.evaluation.results import Report, Result
from sentinel_env.trust.immediate.policies.policy_file import Training

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BASELINES = ("random", "heuristic", "bayes")


class Point(BaseModel):
    """The policy's test score on one task, after this many steps over all its tasks."""

    task: str
    steps: int
    score: float
    ci95: tuple[float, float] | None


class TrainingReport(Report):
    """A results file, with the run that led to it. `cpu_seconds` covers the whole command."""

    training: Training
    training_episodes: int
    cpu_seconds: float
    curve: list[Point]


def curve_chart(report: TrainingReport) -> "Figure":
    """One panel a task: the learner's scores against the baselines', on the same seeds."""
    tasks = report.training.tasks
    figure = new_figure(max(7.0, 4.2 * len(tasks)), 4.2)
    panels = figure.subplots(1, len(tasks), sharey=True, squeeze=False)[0]
    for axes, task in zip(panels, tasks, strict=True):
        _draw_panel(
            axes,
            [point for point in report.curve if point.task == task],
            [each for each in report.results if each.task == task and each.policy in BASELINES],
        )
        axes.set(title=task + report.results[0].tier_label, xlabel="training steps")
    panels[0].set_ylabel("score")
    figure.suptitle(
        f"Mean score with 95% interval, {report.results[0].episodes:,} test episodes a point "
        f"(training seed {report.training.seed})",
        fontsize=12,
    )
    return figure


def _draw_panel(axes: "Axes", points: list[Point], baselines: list[Result]) -> None:
    for result, colour in zip(baselines, (GREY, *PALETTE[1:]), strict=False):
        label = f"{result.policy} {result.score:.3f}"
        axes.axhline(result.score, color=colour, linestyle="--", linewidth=1, label=label)
        if result.ci95:
            axes.axhspan(*result.ci95, color=colour, alpha=0.15, linewidth=0)
    steps, scores = [point.steps for point in points], [point.score for point in points]
    lows, highs = zip(*(point.ci95 or (point.score, point.score) for point in points), strict=True)
    axes.fill_between(steps, lows, highs, color=PALETTE[0], alpha=0.25, linewidth=0)
    axes.plot(steps, scores, ".-", color=PALETTE[0], label=f"learned {scores[-1]:.3f}")
    axes.set_xscale("log")
    handles, labels = axes.get_legend_handles_labels()
    axes.legend(handles[::-1], labels[::-1], loc="lower right", fontsize=9, framealpha=0.95)
    axes.grid(axis="y", alpha=0.25)
    tidy(axes)
