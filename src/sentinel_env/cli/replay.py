"""sentinel-env replay."""

from collections import Counter
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import printable, progress_bar
from sentinel_env.core.datasets import ReadOptions
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.files import file_digest
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.registry import get_spec, read_as
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation import records


def replay(
    file: Annotated[Path, typer.Argument(help="From evaluate --save, or /episode.")],
    data: flags.DataFlag = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also exit 1 if an episode cannot be checked.")
    ] = False,
    column: flags.ColumnsFlag = None,
    hold_out: flags.HoldOutFlag = None,
) -> None:
    """Play saved episodes again and check their results. Exit 1 on a mismatch."""
    load = cache(partial(spec_or_refusal, data, column, hold_out))
    verdicts: Counter[str] = Counter()
    with progress_bar() as progress:
        for place, record in progress.track(records.read_records(file), description="Episodes"):
            spec = load(record.env, record.data_digest)
            if isinstance(spec, InvalidInputError):
                if not (data and _was_misread(record, data)):
                    raise spec
                verdicts["refused"] += 1
                print(printable(f"{place}: saved score {record.score}, not checked: {spec}"))
                continue
            if spec.data_digest != record.data_digest:
                raise InvalidInputError(
                    f"{place}: give --data the file that this episode played, "
                    "with no other --column or --hold-out than it had"
                )
            replayed = records.replay(spec, record)
            verdicts[replayed.verdict] += 1
            if replayed.detail:
                print(printable(f"{place}: {replayed.detail}"))
    summary = f"{verdicts['match']} of {verdicts.total()} episodes match"
    if verdicts["corrected"]:
        summary += f"; {verdicts['corrected']} corrected"
    if verdicts["other_rules"]:
        summary += f"; {verdicts['other_rules']} come from other rules and keep their saved results"
    if verdicts["refused"]:
        summary += f"; {verdicts['refused']} played a file that is refused, and keep their results"
    print(f"{summary}.")
    if verdicts["mismatch"] or (strict and (verdicts["other_rules"] or verdicts["refused"])):
        raise typer.Exit(1)


def spec_or_refusal(
    data: Path | None,
    column: list[str] | None,
    hold_out: float | None,
    env: str,
    digest: str | None,
) -> AnySpec | InvalidInputError:
    """A record carries its own --column and --hold-out; those that are given must agree."""
    if digest is None or data is None:
        return get_spec(env)
    saved = ReadOptions.from_digest(digest)
    try:
        if "?" not in digest and not (column or hold_out) and get_spec(env).load_data_as:
            return read_as(get_spec(env), data, ReadOptions(ignore_splits=True))
        columns = flags.columns(column) or saved.columns
        return get_spec(env, data, columns=columns, hold_out=hold_out or saved.hold_out)
    except InvalidInputError as error:
        if column or hold_out:
            raise
        return error


def _was_misread(record: EpisodeRecord, data: Path) -> bool:
    """Whether the record played this very file, under a loader that has since been corrected."""
    old = record.corrections < get_spec(record.env).corrections.number
    return old and data.is_file() and record.data_digest == file_digest(data)
