"""The curves of the CPU loop."""

from typing import TYPE_CHECKING

from sentinel_env.evaluation.charts import GREY, PALETTE, new_figure, tidy
from sentinel_env.training.minmax.cpu import MinMaxReport

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

TITLES = {
    "f1": "Overseer's F1",
    "missed": "Errors missed, fixed mutations",
    "missed_against_mutator": "Errors missed, learned mutator",
}
_LABELS = {"minmax": "trained by min-max", "fixed": "trained on fixed mutations"}


def minmax_chart(report: MinMaxReport) -> "Figure":
    figure = new_figure(11, 6.8)
    panels = figure.subplot_mosaic([list(TITLES), ["weights"] * len(TITLES)])
    for measure, title in TITLES.items():
        _draw_curves(panels[measure], report, measure)
        panels[measure].set(title=title, xlabel="round")
    panels["missed"].sharey(panels["missed_against_mutator"])
    panels["missed"].autoscale()
    panels["missed"].legend(frameon=False, loc="upper right")
    _draw_weights(panels["weights"], report)
    figure.suptitle(
        f"Watchdog min-max at tier {report.tier}, on {report.test_episodes:,} frozen test "
        f"episodes: mean of {report.seeds} seeds, with 95% intervals"
    )
    return figure


def _draw_curves(axes: "Axes", report: MinMaxReport, measure: str) -> None:
    for (arm, label), colour in zip(_LABELS.items(), PALETTE, strict=False):
        curve = report.curves[arm][measure]
        rounds = range(1, len(curve) + 1)
        low, high = zip(*(each.ci95 or (each.mean, each.mean) for each in curve), strict=True)
        axes.plot(rounds, [each.mean for each in curve], ".-", color=colour, label=label)
        axes.fill_between(rounds, low, high, color=colour, alpha=0.15, linewidth=0)
    axes.locator_params(axis="x", integer=True)
    axes.grid(alpha=0.25)
    tidy(axes)


def _draw_weights(axes: "Axes", report: MinMaxReport) -> None:
    ranked = sorted(report.mutation_weights.items(), key=lambda item: -item[1].mean)
    spread = [each.ci95[1] - each.mean if each.ci95 else 0 for _, each in ranked]
    places = range(len(ranked))
    axes.bar(places, [each.mean for _, each in ranked], yerr=spread, color=PALETTE[2], capsize=2)
    axes.axhline(1, color=GREY, linestyle="--", linewidth=1)
    axes.set_xticks(places, [name for name, _ in ranked], rotation=40, ha="right", fontsize=8)
    axes.set(title="What the mutator favours after the last round", ylabel="weight (1 is fixed)")
    tidy(axes)
