"""Telling what kind of file each is, and reading them all into one table."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.lines import Lines
from sentinel_env.core.rows import Layout, stream_rows
from sentinel_env.routing.calls import mmlu_pro, otlp
from sentinel_env.routing.calls.columns import Columns
from sentinel_env.routing.calls.table import ROLES, Calls

_LAYOUT = Layout(ROLES, [("worker",)], numbers=("value", "cost", "confidence"))
_SUFFIXES = (".zip", ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".gz")


def read_calls(
    *paths: str | PathLike[str], columns: Mapping[str, str] | None = None, texts: bool = False
) -> Calls:
    """Read past calls.

    Args:
        paths: Tables of calls, MMLU-Pro's outputs, OTLP JSON files, or folders of these.
        columns: The heading, or the span attribute, for each role that is named in another way.
        texts: Whether to keep `question`, `work` and long answers, which can be large.

    Returns:
        The calls, in order of time.

    Raises:
        InvalidInputError: A file is bad or holds no call. A bad cell's row and column are named.
    """
    table, traces = Columns(texts=texts), otlp.Traces(columns or {})
    outputs = []
    for path in (file for given in paths for file in files_in(Path(given))):
        if mmlu_pro.is_zip(path):
            outputs.append(path)
            continue
        lines = Lines(path)
        head = lines.head()
        if mmlu_pro.is_outputs(head) and not columns:
            outputs.append(path)
        elif otlp.is_export(head):
            traces.add(lines.json_rows())
        else:
            table.add(stream_rows(lines, _LAYOUT, columns))
        if lines.cut_short:
            table.notes.append(f"The end of {path.name} was cut short, and is left out.")
    if outputs:
        table.add(mmlu_pro.output_rows(outputs, table.notes, texts=texts))
    table.add(traces.rows(table.notes))
    if not len(calls := table.finish()):
        raise InvalidInputError(
            f"{', '.join(map(str, paths))}: no calls were found. In traces, a call is a span "
            f"whose {otlp.OPERATION} is invoke_agent, or that has {otlp.MODEL}"
        )
    return calls


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or the files of a folder that can hold calls."""
    if not path.is_dir():
        yield path
        return
    found = [
        each
        for each in sorted(path.iterdir())
        if each.suffix.lower() in _SUFFIXES and each.is_file() and not each.name.startswith(".")
    ]
    if not found:
        raise InvalidInputError(f"{path}: the folder has no {', '.join(_SUFFIXES)} file")
    # Beside the published zips lie their unpacked copies and summaries.
    yield from [each for each in found if mmlu_pro.is_zip(each)] or found
