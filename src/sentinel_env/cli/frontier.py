"""sentinel-env evaluate --frontier."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sentinel_env.cli.calls import announce_calls
from sentinel_env.cli.console import interval, number, print_table, progress_bar
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.evaluation.charts import save_figure
from sentinel_env.evaluation.frontier import (
    Curve,
    Frontier,
    episode_count,
    frontier_chart,
    plan_sweeps,
    trace_curve,
)
from sentinel_env.evaluation.journal import journal
from sentinel_env.evaluation.runs import Run, play_run


def run_frontier(runs: Sequence[Run], path: Path, *, as_json: bool) -> None:
    """Draw the frontier of these runs to `path`, and print its figures."""
    planned = plan_sweeps(runs)
    announce_calls(replace(run, seeds=range(episode_count([(run, way)]))) for run, way in planned)
    with journal(None, runs, resumable=False) as keep, progress_bar() as progress:
        bar = progress.add_task("Episodes", total=episode_count(planned))

        def play(run: Run) -> Iterator[EpisodeRecord]:
            for record in play_run(run, keep=keep):
                keep(record)
                progress.advance(bar)
                yield record

        frontier = Frontier(curves=[trace_curve(run, sweep, play) for run, sweep in planned])
    # The figures first, so that a chart that cannot be written does not lose them.
    if as_json:
        print(frontier.model_dump_json(indent=2))
    else:
        for curve in frontier.curves:
            _print_curve(curve)
    save_figure(frontier_chart(frontier), path)


def _print_curve(curve: Curve) -> None:
    told = " (told the truth)" if curve.oracle else ""
    print_table(
        f"{curve.policy}{told} on {curve.task}, {curve.episodes:,} episodes an attack. "
        f"Its worst attack is {curve.worst_attack}",
        ["checks allowed", "usefulness", "95% interval", "safety", "95% interval", "worst attack"],
        [
            [
                "any" if point.budget is None else point.budget,
                number(point.usefulness.mean),
                interval(point.usefulness.ci95),
                number(point.safety.mean),
                interval(point.safety.ci95),
                point.worst_attack,
            ]
            for point in curve.points
        ],
    )
