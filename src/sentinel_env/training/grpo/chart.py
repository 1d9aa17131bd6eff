"""A run on one page: both learning curves, the scores, and the mix of moves."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from sentinel_env.evaluation.charts import GREY, PALETTE, new_figure, tidy
from sentinel_env.training.grpo.report import STAGES, GrpoReport

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOVES_SHOWN = 13


def training_chart(report: GrpoReport) -> "Figure":
    """Only the panels that the run has data for."""
    wanted = (
        (_draw_loss, report.warm_start_losses),
        (_draw_rewards, report.steps),
        (_draw_scores, report.results),
        (_draw_mix, report.results),
    )
    panels = [draw for draw, data in wanted if data]
    down = max(1, (len(panels) + 1) // 2)
    figure = new_figure(11, 0.4 + 3.8 * down)
    for place, draw in enumerate(panels, start=1):
        axes = figure.add_subplot(down, min(2, len(panels)), place)
        draw(axes, report)
        tidy(axes)
    figure.suptitle(f"{report.settings['model']} on {report.env}", parse_math=False)
    return figure


def _draw_curve(axes: "Axes", values: Sequence[float | None], colour: str, label: str) -> None:
    """Each step faintly, under a running mean of a tenth of the run."""
    points = [(step, value) for step, value in enumerate(values, start=1) if value is not None]
    steps, known = [step for step, _ in points], [value for _, value in points]
    window = max(1, len(known) // 10)
    means = [fmean(known[max(0, end - window) : end]) for end in range(1, len(known) + 1)]
    axes.plot(steps, known, ".", color=colour, alpha=0.25, markersize=3)
    axes.plot(steps, means, color=colour, label=label)
    axes.grid(alpha=0.25)


def _draw_loss(axes: "Axes", report: GrpoReport) -> None:
    _draw_curve(axes, report.warm_start_losses, PALETTE[0], "loss")
    axes.set(title="Warm start", xlabel="step", ylabel="loss of a reply (nats)", yscale="log")


def _draw_rewards(axes: "Axes", report: GrpoReport) -> None:
    rewards = [step.reward for step in report.steps]
    if report.settings.get("reward") == "move_values":
        label = "reward: value of a move, less the reference's"
    else:
        label = f"reward: {report.settings['finish_with']} finishes"
    _draw_curve(axes, rewards, PALETTE[0], label)
    scores = [step.episode_score for step in report.steps]
    _draw_curve(axes, scores, PALETTE[1], "score of the episodes being sampled")
    axes.set(title="GRPO, on the train split", xlabel="step", ylabel="score")
    axes.legend(frameon=False, fontsize=9)


def _draw_scores(axes: "Axes", report: GrpoReport) -> None:
    for place, row in enumerate(report.results):
        low, high = row.ci95 or (row.score, row.score)
        axes.barh(place, row.score, 0.66, color=PALETTE[0] if row.policy in STAGES else GREY)
        axes.errorbar(row.score, place, xerr=(high - low) / 2, color="black", capsize=3)
        axes.text(min(high, 1.0) + 0.02, place, f"{row.score:.3f}", va="center", fontsize=9)
    names = [row.policy for row in report.results]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.invert_yaxis()
    first = report.results[0]
    played = f"{first.episodes} {report.settings.get('score_on', 'test')} episodes"
    axes.set(xlim=(0, 1.1), title=f"{first.task}: {played}, 95% intervals")


def _draw_mix(axes: "Axes", report: GrpoReport) -> None:
    totals: Counter[str] = Counter()
    for mix in report.mixes.values():
        totals.update(mix.shares)
    moves = sorted(move for move, _ in totals.most_common(_MOVES_SHOWN))
    shares = [[mix.shares.get(move, 0) for mix in report.mixes.values()] for move in moves]
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=0.6, aspect="auto")
    for row, values in enumerate(shares):
        for column, share in enumerate(values):
            colour = "white" if share > 0.35 else "black"
            text = f"{share:.0%}" if share else ""
            axes.text(column, row, text, ha="center", va="center", fontsize=8, color=colour)
    axes.set_xticks(range(len(report.mixes)), list(report.mixes), fontsize=9, parse_math=False)
    axes.set_yticks(range(len(moves)), moves, fontsize=9, parse_math=False)
    axes.set(title="Share of moves")
