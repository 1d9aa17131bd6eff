"""sentinel-env evaluate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.calls import announce_calls
from sentinel_env.cli.console import console, progress_bar
from sentinel_env.cli.coverage import print_coverage
from sentinel_env.cli.frontier import run_frontier
from sentinel_env.cli.outputs import check_outputs
from sentinel_env.cli.report import print_report
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.registry import DEFAULT_ENV, get_spec
from sentinel_env.core.reports import save_report
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.charts import comparison_chart, save_figure
from sentinel_env.evaluation.jobs import playing
from sentinel_env.evaluation.journal import in_seed_order, journal, saved_episodes
from sentinel_env.evaluation.policies import resolve_policy
from sentinel_env.evaluation.results import Report, Tally, build_report
from sentinel_env.evaluation.runs import Connect, Run
from sentinel_env.evaluation.sampling import choose_seeds, row_pool


def evaluate(
    env: flags.EnvFlag = DEFAULT_ENV,
    task: flags.TasksFlag = "all",
    policy: flags.PoliciesFlag = None,
    episodes: flags.EpisodesFlag = 100,
    split: flags.SplitFlag = "test",
    seed: Annotated[
        int, typer.Option(min=0, help="The first seed. Left out, --data is sampled.")
    ] = 0,
    adaptive: flags.AdaptiveFlag = False,
    option: flags.OptionsFlag = None,
    data: flags.DataFlag = None,
    url: Annotated[str | None, typer.Option(help="Play on this server.")] = None,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Processes to use.")] = 1,
    json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    output: Annotated[Path | None, typer.Option(help="Write the JSON results here.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw a chart: .png, .svg or .pdf.")] = None,
    save: Annotated[Path | None, typer.Option(help="Keep the episodes as JSON Lines.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the --save file.")] = False,
    frontier: Annotated[Path | None, typer.Option(help="Chart safety against usefulness.")] = None,
    column: flags.ColumnsFlag = None,
    hold_out: flags.HoldOutFlag = None,
    # Typer fills this in, but only under this annotation. A program that calls gives none.
    context: typer.Context = None,  # type: ignore[assignment]
) -> None:
    """Compare policies on shared seeds: means, 95% intervals and paired differences."""
    options = flags.reset_options(split, option) | ({"adaptive": True} if adaptive else {})
    seeds = partial(
        choose_seeds,
        episodes=episodes,
        first=seed if flags.was_given(context, "seed") else None,
        may_repeat=flags.was_given(context, "episodes"),
    )
    load = partial(get_spec, env, data, columns=flags.columns(column), hold_out=hold_out)
    plan = partial(_plan, load, data, task, policy or [], seeds, options, remote=bool(url))
    outputs = {"--save": save, "--output": output, "--plot": plot, "--frontier": frontier}
    check_outputs(outputs, data, policy or [])
    if frontier:
        if url or output or plot or save or jobs > 1:
            raise InvalidInputError("--frontier takes no --url, --jobs, --output, --plot or --save")
        run_frontier(plan(), frontier, as_json=json)
        return
    if resume and not save:
        raise InvalidInputError("--resume: name the file of saved episodes with --save")
    if save and not resume and save.is_file() and save.stat().st_size:
        raise InvalidInputError(f"--save: {save} exists; delete it, or add --resume to go on")
    report = _run_all(plan, flags.connector(url), jobs, save)
    if json:
        print(report.model_dump_json(indent=2))
    else:
        print_report(report)
    print_coverage(report.results, stderr=json)
    if output:
        save_report(report, output)
    if plot:
        save_figure(comparison_chart(report.results), plot)


def _plan(
    load: Callable[[], AnySpec],
    data: Path | None,
    task: str,
    names: list[str],
    seeds: Callable[[AnySpec, dict[str, Any]], Sequence[int]],
    options: dict[str, Any],
    *,
    remote: bool,
) -> list[Run]:
    spec = load()
    policies = [resolve_policy(spec, name) for name in dict.fromkeys(names)]
    for each in policies:
        if remote and each.oracle:
            raise InvalidInputError(f"policy: {each.name} is an oracle, and plays only in process")
    policies = policies or [each for each in spec.baselines if not (remote and each.oracle)]
    tasks = {name: {**options, "task_type": name} for name in flags.task_names(spec, task, options)}
    # A split of a small file may have no rows for some of its tasks.
    playable = [
        name for name in tasks if (pool := row_pool(spec, tasks[name])) is None or pool.size
    ]
    runs = [
        Run(spec, name, each, seeds(spec, tasks[name]), options, data.name if data else None)
        for name in playable or tasks
        for each in policies
        if each.plays(name)
    ]
    if not runs:
        raise InvalidInputError(f"policy: none of those named plays {task}")
    for run in runs:
        spec.parse_options(run.episode_options(run.seeds[-1]))
    return runs


def _run_all(
    plan: Callable[[], list[Run]], connect: Connect, jobs: int, save: Path | None
) -> Report:
    runs = plan()
    with ExitStack() as stack:
        earlier = saved_episodes(save, runs)
        keep = stack.enter_context(journal(save, runs))
        if kept := sum(map(len, earlier)):
            console(stderr=True).print(f"Resuming after {kept:,} saved episodes.")
        announce_calls(
            replace(run, seeds=run.seeds[len(old) :])
            for run, old in zip(runs, earlier, strict=True)
        )
        progress = stack.enter_context(progress_bar())
        total = sum(len(run.seeds) for run in runs)
        bar = progress.add_task("Episodes", total=total, completed=kept)

        def noted(records: Iterable[EpisodeRecord]) -> Iterator[EpisodeRecord]:
            for record in records:
                keep(record)
                progress.advance(bar)
                yield record

        later = stack.enter_context(playing(plan, runs, connect, earlier, jobs, keep))
        parts = zip(runs, earlier, later, strict=True)
        return build_report(
            [Tally(run, in_seed_order(run, old, noted(new))) for run, old, new in parts]
        )
