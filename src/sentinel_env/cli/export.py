"""sentinel-env export."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Annotated, TextIO

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import console, printable, progress_bar
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.registry import DEFAULT_ENV, get_spec
from sentinel_env.core.reports import is_stream, naming, prepare_outputs
from sentinel_env.core.text_session import Mode, demonstrate
from sentinel_env.evaluation.export import check_teacher, export_lines, teaching_options
from sentinel_env.evaluation.policies import resolve_policy
from sentinel_env.evaluation.sampling import choose_seeds, row_pool, shared_rows_warning


def export(
    teacher: Annotated[str, typer.Option(help="Who plays: a policy's name, llm or a file.")],
    episodes: Annotated[int, typer.Option(min=1, max=1_000_000, help="Episodes a task.")],
    output: Annotated[Path, typer.Option(help="The new file of JSON Lines.")],
    env: flags.EnvFlag = DEFAULT_ENV,
    task: Annotated[
        str | None, typer.Option(help="A task, or all. Default: the environment's own.")
    ] = None,
    option: flags.OptionsFlag = None,
    data: flags.DataFlag = None,
    column: flags.ColumnsFlag = None,
    hold_out: flags.HoldOutFlag = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The first seed. Left out, --data is sampled.")
    ] = None,
    mode: Annotated[
        Mode, typer.Option(help="With standalone, each move is a line with its whole prompt.")
    ] = "conversation",
) -> None:
    """Write a teacher's episodes on the train split as chat messages, for supervised training."""
    spec = get_spec(env, data, columns=flags.columns(column), hold_out=hold_out)
    policy, given = resolve_policy(spec, teacher), flags.reset_options("named", option)
    check_teacher(policy)
    names = flags.task_names(spec, task or spec.parse_options({}).task_type, given)
    tasks = [teaching_options(spec, name, given) for name in names if policy.plays(name)]
    if not tasks:
        raise InvalidInputError(f"--teacher: {policy.name} does not play {', '.join(names)}")
    # A small file may have no train rows for some of its tasks.
    tasks = [each for each in tasks if (pool := row_pool(spec, each)) is None or pool.size]
    if not tasks:
        raise InvalidInputError(f"--data: {data} has no train rows for {', '.join(names)}")
    plans = [(each, choose_seeds(spec, each, episodes, first=seed)) for each in tasks]
    say = console(stderr=True).print
    for options, seeds in plans:
        spec.parse_options({**options, "seed": seeds[-1]})
        if warning := shared_rows_warning(spec, options):
            say(warning)
        if len(seeds) < episodes:
            say(f"{options['task_type']}: the train rows run out after episode {len(seeds):,}.")

    scores, lines, total = [], 0, sum(len(seeds) for _, seeds in plans)
    with _new_file(output) as file, progress_bar() as progress:
        every = ({**options, "seed": each} for options, seeds in plans for each in seeds)
        for options in progress.track(every, total, description="Episodes"):
            session = demonstrate(spec, policy, options, mode=mode)
            if not session.record().unreadable_replies:
                with naming(output):
                    file.writelines(export_lines(session, policy.model or policy.name))
                    file.flush()
                scores.append(session.score)
                lines += len(session.threads)
        if not scores:
            raise InvalidInputError("--teacher: every episode had an unreadable reply")
    counts = f"Episodes: {len(scores):,}. Conversations: {lines:,}."
    say(printable(f"Wrote {output}. {counts} Mean score: {fmean(scores):.3f}."))
    if left_out := total - len(scores):
        say(f"Episodes left out for an unreadable reply: {left_out:,}.")


@contextmanager
def _new_file(path: Path) -> Iterator[TextIO]:
    """A file that has its name only once it is whole. A run that stops keeps what it wrote."""
    if is_stream(path):
        with path.open("a") as stream:
            yield stream
        return
    prepare_outputs([("--output", path)])
    draft = path.with_name(f"{path.name}.partial")
    for taken in filter(Path.exists, (path, draft)):
        raise InvalidInputError(f"--output: {taken} exists; delete it, or name another file")
    file = draft.open("x")
    try:
        with file:
            yield file
    except BaseException:
        if draft.stat().st_size:
            console(stderr=True).print(printable(f"The episodes so far are in {draft}."))
        else:
            draft.unlink()
        raise
    draft.replace(path)
