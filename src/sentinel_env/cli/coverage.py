"""What commands say about the rows of a user's file."""

from collections.abc import Iterable, Mapping
from typing import Any

from sentinel_env.cli.console import console
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.results import Result
from sentinel_env.evaluation.sampling import row_pool


def print_coverage(results: Iterable[Result], *, stderr: bool = False) -> None:
    """Say how much of the file each task played."""
    for result in {each.task: each for each in results if each.rows_total}.values():
        line = f"{result.task}: played {result.rows_played:,} of {result.rows_total:,} rows"
        if split := result.options.get("split"):
            line += f" in the {split} split"
        if result.rows_repeated:
            line += f"; {result.rows_repeated:,} more plays repeated a row"
        console(stderr=stderr).print(f"{line}.", soft_wrap=True)


def warn_of_shared_rows(spec: AnySpec, options: Mapping[str, Any]) -> None:
    """Warn a trainer whose test split holds rows that it will train on."""
    pool = row_pool(spec, {**options, "split": "test"})
    if pool and pool.shared:
        advice = "add --hold-out 0.2, or mark" if pool.shared == pool.size else "mark"
        console(stderr=True).print(
            f"warning: {pool.shared:,} of the {pool.size:,} test rows are also train rows, so the "
            f"test score can come from memory; {advice} every row in a split column",
            soft_wrap=True,
        )
