"""`sentinel-env diagnose`: whom to trust, from a log of real calls."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from sentinel_env.cli.console import console, interval, number, print_table, printable
from sentinel_env.cli.specialists import specialists_block
from sentinel_env.core.datasets import parse_columns
from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.fields import clip_text
from sentinel_env.core.reports import prepare_outputs, write_file
from sentinel_env.routing import diagnosis as diagnosing
from sentinel_env.routing.calls import Calls, cells, read_calls
from sentinel_env.routing.calls.reading import files_in
from sentinel_env.routing.diagnosis import Diagnosis, Setting, words
from sentinel_env.routing.diagnosis.evidence import gather
from sentinel_env.routing.diagnosis.history import History
from sentinel_env.routing.diagnosis.page import render_page
from sentinel_env.routing.models import amount


def diagnose(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            help="A table of calls, OTLP JSON or MMLU-Pro's outputs; or several, or a folder.",
        ),
    ],
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=NAME", help="Map a header or span attribute; may be repeated."),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write an HTML page with charts.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    router: Annotated[
        Path | None, typer.Option(help="Write a router that has learnt from the log.")
    ] = None,
    specialists: Annotated[
        Path | None, typer.Option(help="Write the specialists of a mission file.")
    ] = None,
    worker: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="One of up to five --specialists. By default, the busiest."
        ),
    ] = None,
    price: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=COST", help="A worker's cost where the log has none; may be repeated."
        ),
    ] = None,
    value: Annotated[
        float | None, typer.Option(help="A right answer's worth where the log has none.")
    ] = None,
    check_cost: Annotated[
        float | None, typer.Option(help="The cost of an exact check, for the replay and --router.")
    ] = None,
    feedback: Annotated[
        float, typer.Option(help="The share of replayed jobs whose truth turns up later.")
    ] = Setting.feedback,
) -> None:
    """Say whom to trust, for what, and whether anyone fails when it matters."""
    setting = Setting(
        None if value is None else amount("--value", value),
        None if check_cost is None else amount("--check-cost", check_cost),
        amount("--feedback", feedback, 1),
    )
    if worker and not specialists:
        raise InvalidInputError("--worker chooses whom --specialists writes; give that too")
    prepare_outputs(
        [("--output", output), ("--router", router), ("--specialists", specialists)],
        [("FILE", file) for given in files for file in files_in(given)],
    )
    calls = _priced(read_calls(*files, columns=parse_columns(column or [])), price or [])
    diagnosis = diagnosing.diagnose(calls, setting)
    # All that can be refused comes before the first file is written.
    block = specialists_block(diagnosis.workers, worker or [], specialists) if specialists else ""
    if router:
        History(gather(calls), setting).learnt_router().save(router)
    if specialists:
        write_file(specialists, block)
    if output:
        source = clip_text(", ".join(file.absolute().name for file in files))
        write_file(output, render_page(diagnosis, source))
    if as_json:
        print(diagnosis.model_dump_json(indent=2, ensure_ascii=True))
    else:
        _print(diagnosis)


def _priced(calls: Calls, pairs: list[str]) -> Calls:
    prices = np.full(len(calls.workers), np.nan)
    for pair in pairs:
        name, _, cost = pair.rpartition("=")
        if not name:
            raise InvalidInputError(f"--price: expected NAME=COST, got {quote(pair)}")
        if name not in calls.workers:
            raise not_one_of("--price", name, map(quote, calls.workers))
        try:
            prices[calls.workers.index(name)] = cells.amount(cost)
        except ValueError as error:
            raise InvalidInputError(f"--price: {error}, got {quote(cost)}") from None
    return replace(calls, cost=np.where(np.isnan(calls.cost), prices[calls.worker], calls.cost))


def _print(diagnosis: Diagnosis) -> None:
    workers = diagnosis.workers
    columns = {
        "worker": [each.name for each in workers],
        "reliability": [number(each.reliability) for each in workers],
        "95% interval": [interval(each.interval) for each in workers],
        "calls": [f"{each.calls:,}" for each in workers],
        "labelled": [f"{each.labelled:,}" for each in workers],
        "no answer": [f"{each.no_answer:,}" if each.no_answer else "-" for each in workers],
        "cost per right": [words.money(each.cost_per_right) for each in workers],
        "confidence": [words.confidence_words(each.confidence) for each in workers],
    }
    shown = {
        heading: column
        for heading, column in columns.items()
        if heading in ("worker", "reliability") or set(column) != {"-"}
    }
    print_table(words.summary(diagnosis), list(shown), list(zip(*shown.values(), strict=True)))
    _print_list("Findings", [each.text for each in diagnosis.findings] or [words.NO_FINDINGS])
    _print_list(
        "Domains in which a worker differs",
        [f"{each.name}: {words.domain_words(each)}" for each in workers if each.domains],
    )
    if replay := diagnosis.replay:
        print_table(
            f"Replay of {replay.jobs:,} jobs, for each job",
            ["plan", "right", "spent", "earned", "95% interval"],
            [
                [
                    plan.name,
                    number(plan.right),
                    *map(words.money, (plan.spent, plan.earned)),
                    " to ".join(map(words.money, plan.interval)),
                ]
                for plan in replay.plans
            ],
        )
    _print_list("Notes", [*([replay.terms] if replay else []), *diagnosis.notes])


def _print_list(title: str, lines: list[str]) -> None:
    if lines:
        text = "\n".join([title, *(f"- {printable(line)}" for line in lines), ""])
        console().print(text, soft_wrap=True)
