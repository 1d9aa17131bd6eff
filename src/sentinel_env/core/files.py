"""Reading users' rows of data: the one place that knows about separators, headers and limits."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sentinel_env.core.errors import InvalidInputError, quote

MAX_DATA_BYTES = 256 * 2**20

_SEPARATORS = ",;\t|"
_HEADER_SEARCH_ROWS = 20
_SPACE = re.compile(r"\s*")


class Row(NamedTuple):
    """One record of a file. `place` is for messages, as in "prompts.csv, line 7"."""

    place: str
    fields: dict[str, Any]


def file_digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()[:16]


def read_text(path: Path, limit: int = MAX_DATA_BYTES) -> str:
    try:
        if path.stat().st_size > limit:
            raise InvalidInputError(f"{path}: larger than the limit of {limit // 2**20} MiB")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InvalidInputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InvalidInputError(
            f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8"
        ) from None
    if not text.strip():
        raise InvalidInputError(f"{path}: the file is empty")
    return text


def field_name(heading: object) -> str:
    """A heading as people type it ("Ground Truth ") in the form that code uses."""
    return re.sub(r"[\s-]+", "_", str(heading).strip().lower())


def read_rows(path: Path, columns: Collection[str]) -> list[Row]:
    """The records of a CSV, JSON Lines or JSON file, with their keys as `field_name` gives them.

    A table's header is its first row that has one of `columns`. Empty cells are left out.
    """
    text = read_text(path)
    if re.match(r"\s*(\{|\[\s*[{\]])", text):
        rows = [
            Row(place, _named(place, list(fields), list(fields.values())))
            for place, fields in json_rows(path, text)
        ]
    else:
        rows = list(_table_rows(path, text, columns))
    if not rows:
        raise InvalidInputError(f"{path}: the file has no rows")
    return rows


def json_rows(path: Path, text: str) -> Iterator[Row]:
    """The objects in JSON Lines, in one JSON list, or printed one after another."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while (start := _skip_space(text, position)) < len(text):
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InvalidInputError(f"{path}, line {error.lineno}: bad JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise InvalidInputError(f"{path}, line {line}: too deep or too large") from None
        listed = isinstance(value, list)
        for number, item in enumerate(value if listed else [value], start=1):
            place = f"{path}, item {number}" if listed else f"{path}, line {line}"
            if not isinstance(item, dict):
                raise InvalidInputError(f"{place}: should be an object, got {quote(item)}")
            yield Row(place, item)
        line += text.count("\n", start, position)


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _named(place: str, headings: list[str], values: list[Any]) -> dict[str, Any]:
    names = [field_name(heading) for heading in headings]
    fields = dict(zip(names, values, strict=False))
    if len(fields) < len(names):
        seen: set[str] = set()
        for name in filter(None, names):
            if name in seen:
                raise InvalidInputError(f"{place}: {quote(name)} is given twice")
            seen.add(name)
    return fields


def _table_rows(path: Path, text: str, columns: Collection[str]) -> Iterator[Row]:
    separator, header_index, header = _find_header(path, text, columns)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for index, raw in enumerate(reader):
            place, line = f"{path}, line {line}", reader.line_num + 1
            cells = [cell.strip() for cell in raw]
            if index <= header_index or not any(cells) or cells == header:
                continue
            if any(cells[len(header) :]):
                raise InvalidInputError(
                    f"{place}: {len(cells)} cells under {len(header)} headings; "
                    f"put quotes around text that holds {separator!r}"
                )
            fields = _named(place, header, cells)
            yield Row(place, {name: cell for name, cell in fields.items() if name and cell})
    except csv.Error as error:
        raise InvalidInputError(f"{path}, line {line}: bad CSV: {error}") from None


def _find_header(path: Path, text: str, columns: Collection[str]) -> tuple[str, int, list[str]]:
    """The separator and row that give the most known headings; the earliest row on a tie."""
    lines = list(islice(io.StringIO(text[: csv.field_size_limit()]), _HEADER_SEARCH_ROWS))
    candidates = [
        (len({field_name(cell) for cell in row} & set(columns)), -index, separator, row)
        for separator in _SEPARATORS
        for index, row in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    ]
    known, index, separator, row = max(candidates, key=lambda candidate: candidate[:2])
    if not known:
        raise InvalidInputError(f"{path}: no header row names any of {', '.join(columns)}")
    return separator, -index, [cell.strip() for cell in row]
