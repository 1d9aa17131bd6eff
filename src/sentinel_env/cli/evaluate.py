"""sentinel-env evaluate."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from importlib import import_module
from itertools import groupby, pairwise
from pathlib import Path
from typing import Annotated

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import interval, number, print_table, progress_bar
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.registry import DEFAULT_ENV, get_spec
from sentinel_env.evaluation.charts import check_chart_path, comparison_chart, save_figure
from sentinel_env.evaluation.policies import resolve_policy
from sentinel_env.evaluation.results import Report, Tally, build_report
from sentinel_env.evaluation.runs import Run, play_run


def evaluate(
    env: flags.EnvFlag = DEFAULT_ENV,
    task: flags.TasksFlag = "all",
    policy: Annotated[
        list[str] | None,
        typer.Option(help="A name or a file; may be repeated. Default: baselines."),
    ] = None,
    episodes: flags.EpisodesFlag = 100,
    split: flags.SplitFlag = "test",
    seed: Annotated[int, typer.Option(min=0, help="The first seed.")] = 0,
    adaptive: Annotated[bool, typer.Option("--adaptive", help="Use the curriculum.")] = False,
    option: flags.OptionsFlag = None,
    data: flags.DataFlag = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    output: Annotated[Path | None, typer.Option(help="Write the JSON results here.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw a chart: .png, .svg or .pdf.")] = None,
    save: Annotated[Path | None, typer.Option(help="Keep the episodes as JSON Lines.")] = None,
    frontier: Annotated[Path | None, typer.Option(help="Chart safety against usefulness.")] = None,
) -> None:
    """Compare policies on shared seeds: means, 95% intervals and paired differences."""
    spec = get_spec(env, data)
    options = flags.reset_options(split, option) | ({"adaptive": True} if adaptive else {})
    policies = [resolve_policy(spec, name) for name in dict.fromkeys(policy or [])]
    runs = [
        Run(spec, name, each, range(seed, seed + episodes), options)
        for name in flags.task_names(spec, task)
        for each in policies or spec.baselines
        if each.plays(name)
    ]
    if not runs:
        raise InvalidInputError(f"policy: none of those named plays {task}")
    if frontier:
        import_module("sentinel_env.cli.frontier").run_frontier(runs, frontier, as_json=json)
        return
    if plot:
        check_chart_path(plot)
    report = _run_all(runs, save)
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(report.model_dump_json(indent=2) + "\n", encoding="utf-8")
    if plot:
        save_figure(comparison_chart(report.results), plot)
    if json:
        print(report.model_dump_json(indent=2))
    else:
        print_report(report)


def _run_all(runs: list[Run], save: Path | None) -> Report:
    with ExitStack() as stack:
        saved = stack.enter_context(save.open("w", encoding="utf-8")) if save else None
        progress = stack.enter_context(progress_bar())
        bar = progress.add_task("Episodes", total=sum(len(run.seeds) for run in runs))

        def noted(records: Iterable[EpisodeRecord]) -> Iterator[EpisodeRecord]:
            for record in records:
                if saved:
                    print(record.model_dump_json(), file=saved)
                progress.advance(bar)
                yield record

        return build_report([Tally(run, noted(play_run(run))) for run in runs])


def print_report(report: Report) -> None:
    gaps = {(each.task, each.policy, each.baseline): each for each in report.differences}
    for task, group in groupby(report.results, key=lambda result: result.task):
        results = list(group)
        names = [result.policy + "*" * result.oracle for result in results]
        steps = [gaps[task, later.policy, earlier.policy] for earlier, later in pairwise(results)]
        changes = ["", *(f"{step.difference:+.3f} ({interval(step.ci95)})" for step in steps)]
        title = f"{results[0].env} {task}, {results[0].episodes:,} episodes"
        print_table(
            title + (" (* told the truth)" if any(each.oracle for each in results) else ""),
            ["policy", "score", "95% interval", "less the row above, paired"],
            [
                [name, number(result.score), interval(result.ci95), change]
                for name, result, change in zip(names, results, changes, strict=True)
            ],
        )
        rows = [["success", *(number(result.success) for result in results)]]
        for metric in dict.fromkeys(name for result in results for name in result.metrics):
            values = [result.metrics.get(metric) for result in results]
            if any(value is not None for value in values):
                rows.append([metric, *map(number, values)])
        print_table("", ["metric", *names], rows)
