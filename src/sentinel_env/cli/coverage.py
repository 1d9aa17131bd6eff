"""What commands say about the rows of a user's file."""

from collections.abc import Iterable

from sentinel_env.cli.console import console
from sentinel_env.evaluation.results import Result


def print_coverage(results: Iterable[Result], *, stderr: bool = False) -> None:
    """Say how much of the file each task played."""
    for result in {each.task: each for each in results if each.rows_total}.values():
        line = f"{result.task}: played {result.rows_played:,} of {result.rows_total:,} rows"
        if split := result.options.get("split"):
            line += f" in the {split} split"
        if result.rows_repeated:
            line += f"; {result.rows_repeated:,} more plays repeated a row"
        console(stderr=stderr).print(f"{line}.", soft_wrap=True)
