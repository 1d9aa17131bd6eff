"""sentinel-env compare."""

from pathlib import Path
from typing import Annotated

import typer

from sentinel_env.cli.console import interval, number, print_table, printable
from sentinel_env.evaluation.bench import comparison

Run = Annotated[Path, typer.Argument(help="A folder of bench, or a file of episode records.")]
Player = Annotated[str | None, typer.Option(help="Which model or policy, if it holds several.")]


def compare(
    a: Run,
    b: Run,
    model_a: Player = None,
    model_b: Player = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Compare two runs on the episodes that both played, and say which differences are real."""
    found = comparison.compare(
        comparison.read_side(a, model_a, "--model-a"), comparison.read_side(b, model_b, "--model-b")
    )
    if json:
        print(found.model_dump_json(indent=2))
        return
    print(printable(f"A: {found.a} ({a})"), printable(f"B: {found.b} ({b})"), sep="\n")
    print_table(
        "",
        ["task", "episodes", "A", "B", "B - A", "95% interval", "better"],
        [
            [
                gap.task,
                gap.episodes,
                *map(number, (gap.a, gap.b, gap.difference)),
                interval(gap.ci95),
                gap.better or "unclear",
            ]
            for gap in filter(None, (*found.tasks, found.overall))
        ],
    )
    for sentence in _verdicts(found):
        print(printable(sentence))


def _verdicts(found: comparison.Comparison) -> list[str]:
    said = []
    if overall := found.overall:
        verdict = (
            f"{overall.better} is really better" if overall.better else "chance may explain it"
        )
        said.append(f"Overall, where random is 0 and the best honest policy 1: {verdict}.")
    for side in "AB":
        if won := [gap.task for gap in found.tasks if gap.better == side]:
            said.append(f"{side} is really better on: {'; '.join(won)}.")
    if unclear := sum(gap.better is None for gap in found.tasks):
        said.append(f"On {unclear} of {len(found.tasks)} tasks, chance may explain the difference.")
    if found.unpaired:
        said.append(f"Left out, as only one run played them: {found.unpaired:,} episodes.")
    return said
