"""A user's rows, from a table or from JSON, under the names that the caller gives their roles."""

import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sentinel_env.core.decimals import with_decimal_points
from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.files import Row, field_name, json_number, json_rows, read_text
from sentinel_env.core.lines import Lines
from sentinel_env.core.tables import Table, UnclosedQuoteError

# What data frames and spreadsheets write as text in an empty cell. "None" and "null" are answers.
EMPTY_CELLS = frozenset({"NaN", "nan", "<NA>", "#N/A"})

# JSON under a comment is still JSON, and is refused as such.
_JSON_START = re.compile(r"\s*(?:(?://|#).*\n){0,20}(?:\{|\[\s*[{\]])")
_HEADINGS_SHOWN = 30
_ROWS_SEARCHED = 1_000
_BLANK = EMPTY_CELLS | {""}
_field_name = lru_cache(maxsize=1024)(field_name)


@dataclass(frozen=True)
class Layout:
    """The columns that a reader of rows understands.

    Attributes:
        roles: The names that `--column ROLE=NAME` may give to a file's columns.
        forms: A file must have all the columns of at least one of these.
        others: Further headings that are read.
        numbers: The columns in which a `;` file may have decimal commas.
    """

    roles: Sequence[str]
    forms: Sequence[Sequence[str]]
    others: Sequence[str] = ()
    numbers: Sequence[str] = ()


def read_rows(path: Path, layout: Layout, columns: Mapping[str, str] | None = None) -> list[Row]:
    """The records of a CSV, TSV, JSON Lines or JSON file, keyed as `field_name` spells headings.

    An empty cell is left out of a table's row, and is None in a JSON one.

    Args:
        path: The file.
        layout: The columns to look for.
        columns: The file's heading for each role that it names in another way.

    Raises:
        InvalidInputError: The file is bad, or its headings fit none of the layout's forms.
    """
    return list(_Reader(path, layout, columns).held(read_text(path)))


def stream_rows(
    lines: Lines, layout: Layout, columns: Mapping[str, str] | None = None
) -> Iterator[Row]:
    """The rows of `read_rows`, one at a time, from a log that may be large or gzipped.

    A last row that was cut short is left out, and `lines.cut_short` then says so.
    """
    reader, head = _Reader(lines.path, layout, columns), lines.head()
    if not head or head.startswith("```"):
        return reader.held(lines.text())
    if _JSON_START.match(head):
        return reader.objects(lines.json_rows(), _ROWS_SEARCHED)
    return reader.table(lines)


class _Reader:
    def __init__(self, path: Path, layout: Layout, columns: Mapping[str, str] | None) -> None:
        self._path, self._layout = path, layout
        self._mapped = {
            field_name(role): field_name(name) for role, name in (columns or {}).items()
        }
        for role in self._mapped:
            if role not in layout.roles:
                raise not_one_of("--column", role, layout.roles)

    def held(self, text: str) -> Iterator[Row]:
        if _JSON_START.match(text):
            return self.objects(json_rows(self._path, text, json_number), None)
        return self.table(list(io.StringIO(text)))

    def objects(self, found: Iterator[Row], searched: int | None) -> Iterator[Row]:
        """The required columns must be in the first `searched` rows; others may come later."""
        first = list(islice(found, searched))
        if not first:
            raise InvalidInputError(f"{self._path}: the file has no rows")
        headings = dict.fromkeys(name for row in first for name in row.fields)
        if not _fits(
            _renamed({field_name(each): 0 for each in headings}, self._mapped), self._layout
        ):
            _check_headings(self._path, headings, self._layout, self._mapped)
        shape: tuple[str, ...] = ()
        plan: dict[str, int] = {}
        for place, fields in chain(first, found):
            if shape != (shape := tuple(fields)):
                plan = self._plan(place, shape)
                headings.update(dict.fromkeys(shape))
            values = [
                None if type(value) is str and value in EMPTY_CELLS else value
                for value in fields.values()
            ]
            yield Row(place, {name: values[index] for name, index in plan.items()})
        _check_headings(self._path, headings, self._layout, self._mapped)

    def table(self, lines: Iterable[str]) -> Iterator[Row]:
        layout = self._layout
        known = {*layout.roles, *layout.others, *self._mapped.values()}.union(*layout.forms)
        table = Table(self._path, lines, known)
        _check_headings(self._path, table.header, layout, self._mapped)

        def rows() -> Iterator[Row]:
            width, plan = None, []
            for place, cells in _whole_rows(table, lines):
                if width != (width := len(cells)):
                    named = self._plan(place, table.header[:width]).items()
                    plan = [(name, index) for name, index in named if name]
                yield Row(place, {name: cells[at] for name, at in plan if cells[at] not in _BLANK})
            if width is None:
                raise InvalidInputError(f"{self._path}: the file has no rows")

        return with_decimal_points(rows, layout.numbers) if table.separator == ";" else rows()

    def _plan(self, place: str, headings: Sequence[str]) -> dict[str, int]:
        """Where each field is among a row's values."""
        plan: dict[str, int] = {}
        for index, heading in enumerate(headings):
            if (name := _field_name(heading)) and name in plan:
                raise InvalidInputError(f"{place}: {quote(name)} is given twice")
            plan[name] = index
        return _renamed(plan, self._mapped) if self._mapped else plan


def _whole_rows(table: Table, lines: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """A log's rows, without a last one that its writer did not finish."""
    if not isinstance(lines, Lines):
        yield from table.rows()
        return
    # People leave out the last line break, but the writers of versioned files never do.
    versioned = "format_version" in table.header
    try:
        for place, cells in table.rows():
            if lines.unfinished and (versioned or len(cells) < len(table.header)):
                lines.cut_short = True
            else:
                yield place, cells
    except UnclosedQuoteError as error:
        if not (versioned or lines.cut_short or (lines.unfinished and error.lines == 1)):
            raise
        lines.cut_short = True


def _fits(present: Collection[str], layout: Layout) -> bool:
    return any(all(name in present for name in form) for form in layout.forms)


def _renamed(fields: Mapping[str, Any], mapped: Mapping[str, str]) -> dict[str, Any]:
    """A mapped column takes its role's name, in place of any column that had it."""
    replaced = {*mapped, *mapped.values()}
    kept = {name: value for name, value in fields.items() if name not in replaced}
    return kept | {role: fields[name] for role, name in mapped.items() if name in fields}


def _check_headings(
    path: Path, headings: Collection[str], layout: Layout, mapped: Mapping[str, str]
) -> None:
    names = {field_name(heading): heading for heading in headings if heading}
    listed = ", ".join(map(quote, list(names.values())[:_HEADINGS_SHOWN]))
    for name in mapped.values():
        if name not in names:
            raise InvalidInputError(
                f"{path}: --column: no header is {quote(name)}; the headers are {listed}"
            )
    present = _renamed(names, mapped)
    if _fits(present, layout):
        return
    nearest = max(layout.forms, key=lambda form: sum(name in present for name in form))
    missing = [name for name in nearest if name not in present]
    role = next((name for name in missing if name in layout.roles), layout.roles[0])
    raise InvalidInputError(
        f"{path}: no column for {' or '.join(missing)}; the headers are {listed}. "
        f"Name yours with --column ROLE=NAME, as in --column {role}=NAME. "
        f"The roles are {', '.join(layout.roles)}"
    )
