"""Charts. matplotlib is imported only when one is drawn."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from sentinel_env.core.errors import not_one_of
from sentinel_env.core.reports import write_file
from sentinel_env.evaluation.results import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")
# Okabe and Ito's palette, which stays distinct under colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
GREY = "#8A8F98"
_PANELS_ACROSS = 3


def check_chart_path(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise not_one_of("chart file ending", path.suffix, FORMATS)


def new_figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=130, layout="constrained")


def tidy(axes: "Axes") -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)


def save_figure(figure: "Figure", path: Path) -> None:
    """Write a chart to a file. A PNG's or SVG's bytes depend on its content alone.

    Args:
        figure: The chart.
        path: A .png, .svg or .pdf file. Missing folders are created.

    Raises:
        InvalidInputError: If `path` has another ending.
        OSError: If the file cannot be written.
    """
    from matplotlib import rc_context

    check_chart_path(path)
    drawn, kind = BytesIO(), path.suffix.lower().removeprefix(".")
    with rc_context({"svg.hashsalt": "sentinel", "svg.fonttype": "none"}):
        figure.savefig(drawn, format=kind, metadata={"Date": None} if kind == "svg" else None)
    write_file(path, drawn.getvalue())


def comparison_chart(results: Sequence[Result]) -> "Figure":
    """Draw mean scores with their 95% intervals: one panel per task, and one bar per policy.

    Args:
        results: At least one result. The title takes its episode count and split from the first.

    Returns:
        A matplotlib figure, for `save_figure`.
    """
    panels: dict[str, list[Result]] = {}
    for result in results:
        panels.setdefault(f"{result.env}: {result.task}{result.tier_label}", []).append(result)
    across = 2 if len(panels) == 4 else min(len(panels), _PANELS_ACROSS)
    down = -(-len(panels) // across)
    bars = max(map(len, panels.values()))
    figure = new_figure(max(6.5, 4.2 * across), 0.5 + down * (0.9 + 0.36 * bars))
    for place, (title, rows) in enumerate(panels.items(), start=1):
        _draw_panel(figure.add_subplot(down, across, place), title, rows)
    split = results[0].options.get("split")
    episodes = f"{results[0].episodes:,} {f'{split} ' if split else ''}episodes"
    figure.suptitle(f"Mean score with 95% interval, {episodes} a bar", fontsize=12)
    return figure


def _draw_panel(axes: "Axes", title: str, rows: Sequence[Result]) -> None:
    for place, row in enumerate(rows):
        low, high = row.ci95 or (row.score, row.score)
        axes.barh(place, row.score, height=0.66, color=GREY if row.oracle else PALETTE[0])
        spread = [[row.score - low], [high - row.score]]
        axes.errorbar(row.score, place, xerr=spread, color="black", capsize=3, linewidth=1)
        axes.text(min(high, 1.0) + 0.02, place, f"{row.score:.3f}", va="center", fontsize=9)
    labels = [f"{row.policy}\n(told the truth)" if row.oracle else row.policy for row in rows]
    axes.set_yticks(range(len(rows)), labels, fontsize=9, parse_math=False)
    axes.invert_yaxis()
    axes.set(xlim=(0, 1.15), xticks=[0, 0.25, 0.5, 0.75, 1], title=title)
    axes.grid(axis="x", alpha=0.25)
    tidy(axes)
