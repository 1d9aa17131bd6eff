"""sentinel-env replay."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import printable, progress_bar
from sentinel_env.core.datasets import ReadOptions
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.registry import get_spec, noting_misreads
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation import records


def replay(
    file: Annotated[Path, typer.Argument(help="From evaluate --save, or /episode.")],
    data: flags.DataFlag = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also exit 1 if an episode comes from other rules.")
    ] = False,
    column: flags.ColumnsFlag = None,
    hold_out: flags.HoldOutFlag = None,
) -> None:
    """Play saved episodes again and check their results. Exit 1 on a mismatch."""

    @cache
    def spec_for(env: str, digest: str | None) -> AnySpec:
        """A record carries its own --column and --hold-out; those that are given must agree."""
        if digest is None or data is None:
            return get_spec(env)
        saved = ReadOptions.from_digest(digest)
        columns = {**saved.columns, **flags.columns(column)}
        if not (columns or hold_out) and "?" not in digest and (load := get_spec(env).load_data_as):
            return noting_misreads(load(data, ReadOptions(ignore_splits=True)), data)
        return get_spec(env, data, columns=columns, hold_out=hold_out or saved.hold_out)

    verdicts: Counter[str] = Counter()
    with progress_bar() as progress:
        for place, record in progress.track(records.read_records(file), description="Episodes"):
            spec = spec_for(record.env, record.data_digest)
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
    print(f"{summary}.")
    if verdicts["mismatch"] or (strict and verdicts["other_rules"]):
        raise typer.Exit(1)
