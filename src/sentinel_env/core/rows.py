"""A user's rows, from a table or from JSON, under the names that the caller gives their roles."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sentinel_env.core.decimals import with_decimal_points
from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.files import Row, field_name, json_number, json_rows, read_text
from sentinel_env.core.tables import Table

# What data frames and spreadsheets write as text in an empty cell. "None" and "null" are answers.
EMPTY_CELLS = frozenset({"NaN", "nan", "<NA>", "#N/A"})

# JSON under a comment is still JSON, and is refused as such.
_JSON_START = re.compile(r"\s*(?:(?://|#).*\n){0,20}(?:\{|\[\s*[{\]])")
_HEADINGS_SHOWN = 30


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
    mapped = {field_name(role): field_name(name) for role, name in (columns or {}).items()}
    for role in mapped:
        if role not in layout.roles:
            raise not_one_of("--column", role, layout.roles)
    text, separator = read_text(path), ""
    if _JSON_START.match(text):
        found = list(json_rows(path, text, json_number))
        headings = list(dict.fromkeys(name for row in found for name in row.fields))
        rows = [Row(place, _named(place, list(row), list(row.values()))) for place, row in found]
    else:
        known = {*layout.roles, *layout.others, *mapped.values()}.union(*layout.forms)
        table = Table(path, text, known)
        headings, separator = table.header, table.separator
        _check_headings(path, headings, layout, mapped)
        rows = [Row(place, _filled(_named(place, headings, row))) for place, row in table.rows()]
    if not rows:
        raise InvalidInputError(f"{path}: the file has no rows")
    _check_headings(path, headings, layout, mapped)
    if mapped:
        rows = [Row(place, _renamed(fields, mapped)) for place, fields in rows]
    return with_decimal_points(rows, layout.numbers) if separator == ";" else rows


def _named(place: str, headings: Sequence[str], values: Sequence[Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for heading, value in zip(headings, values, strict=False):
        if (name := field_name(heading)) and name in fields:
            raise InvalidInputError(f"{place}: {quote(name)} is given twice")
        fields[name] = None if isinstance(value, str) and value in EMPTY_CELLS else value
    return fields


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: cell for name, cell in fields.items() if name and cell}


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
    if any(all(name in present for name in form) for form in layout.forms):
        return
    nearest = max(layout.forms, key=lambda form: sum(name in present for name in form))
    missing = [name for name in nearest if name not in present]
    role = next((name for name in missing if name in layout.roles), layout.roles[0])
    raise InvalidInputError(
        f"{path}: no column for {' or '.join(missing)}; the headers are {listed}. "
        f"Name yours with --column ROLE=NAME, as in --column {role}=NAME. "
        f"The roles are {', '.join(layout.roles)}"
    )
