"""sentinel-env replay."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import printable, progress_bar
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.registry import get_spec
from sentinel_env.evaluation import records


def replay(
    file: Annotated[Path, typer.Argument(help="From evaluate --save, or /episode.")],
    data: flags.DataFlag = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also exit 1 if an episode comes from other rules.")
    ] = False,
) -> None:
    """Play saved episodes again and check their results. Exit 1 if one differs."""
    spec_for = cache(get_spec)
    verdicts: Counter[str] = Counter()
    with progress_bar() as progress:
        for place, record in progress.track(records.read_records(file), description="Episodes"):
            spec = spec_for(record.env, data if record.data_digest else None)
            if spec.data_digest != record.data_digest:
                raise InvalidInputError(f"{place}: give --data the file that this episode played")
            replayed = records.replay(spec, record)
            verdicts[replayed.verdict] += 1
            if replayed.detail:
                print(printable(f"{place}: {replayed.detail}"))
    summary = f"{verdicts['match']} of {verdicts.total()} episodes match"
    if verdicts["other_rules"]:
        summary += f"; {verdicts['other_rules']} come from other rules and keep their saved results"
    print(f"{summary}.")
    if verdicts["mismatch"] or (strict and verdicts["other_rules"]):
        raise typer.Exit(1)
