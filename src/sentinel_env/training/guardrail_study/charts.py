"""The study's learning curves and heat map."""

from typing import TYPE_CHECKING

from sentinel_env.core.models import SPLITS
from sentinel_env.evaluation.charts import GREY, PALETTE, new_figure, tidy
from sentinel_env.training.guardrail_study.experiment import StudyReport

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SPLIT_TITLES = {"train": "Train split, unseen episodes", "test": "Test split"}


def _setting(report: StudyReport) -> str:
    return f"at tier {report.settings.tier}: mean of {report.settings.seeds} seeds"


def learning_curves(report: StudyReport) -> "Figure":
    tasks = list(dict.fromkeys(curve.task for curve in report.curves))
    figure = new_figure(max(7.0, 3.2 * len(tasks)), 4.0)
    panels = figure.subplots(1, len(tasks), sharey=True, squeeze=False)[0]
    for task, axes in zip(tasks, panels, strict=True):
        curves = [curve for curve in report.curves if curve.task == task]
        for curve, colour in zip(curves, PALETTE, strict=False):
            points = curve.reward_share
            axes.plot(curve.steps, [each.mean for each in points], color=colour, label=curve.policy)
            low, high = zip(*(each.ci95 or (each.mean,) * 2 for each in points), strict=True)
            axes.fill_between(curve.steps, low, high, color=colour, alpha=0.18, linewidth=0)
        axes.axhline(1, color=GREY, linestyle="--", linewidth=1, label="reference")
        axes.axhline(0, color=GREY, linewidth=0.6)
        axes.set(title=task, xlabel="live steps")
        tidy(axes)
    panels[0].set_ylabel("share of the reward on offer")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.suptitle(f"Learning on the train split {_setting(report)}, 95% band")
    return figure


def heat_map(report: StudyReport) -> "Figure":
    """Of reward share, since the score squeezes every loss to near zero."""
    shares = {
        (cell.split, cell.policy, cell.task): cell.measures["reward_share"].mean
        for cell in report.results
    }
    tasks = list(dict.fromkeys(cell.task for cell in report.results))
    policies = list(dict.fromkeys(cell.policy for cell in report.results))
    policies.sort(key=lambda name: name == "reference")
    figure = new_figure(10.5, 1.4 + 0.42 * len(policies))
    panels = figure.subplots(1, len(SPLITS), sharey=True)
    for split, axes in zip(SPLITS, panels, strict=True):
        grid = [[shares[split, policy, task] for task in tasks] for policy in policies]
        image = axes.imshow(grid, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
        for row, values in enumerate(grid):
            for column, value in enumerate(values):
                ink = "white" if abs(value) > 0.6 else "black"
                axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=ink)
        axes.set_xticks(range(len(tasks)), [task.replace("_", "\n") for task in tasks], fontsize=9)
        axes.set_yticks(range(len(policies)), policies)
        axes.set_title(_SPLIT_TITLES[split])
    figure.colorbar(image, ax=panels, label="share of the reward on offer", extend="min")
    figure.suptitle(f"Policy by task {_setting(report)}")
    return figure
