"""Numbers in `;` files, which spreadsheets write where the comma is the decimal mark."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from functools import lru_cache

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.files import Row

# One number, with any sign, currency or unit.
_QUANTITY = re.compile(r"([^\w.,]{0,4})(\d(?:[\d.,\s]{0,40}\d)?)(\D{0,20})")
_WRITTEN_WITH = {
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:[.\s]\d{3})+|\d+)(?:,\d+)?"),
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:[,\s]\d{3})+|\d+)(?:\.\d+)?"),
}


def with_decimal_points(rows: Callable[[], Iterator[Row]], columns: Sequence[str]) -> Iterator[Row]:
    """The rows, with `3,5` and `1.234,5` in `columns` rewritten as `3.5` and `1234.5`.

    `1,234` and `1.234` can be read in two ways, so they follow the file's other numbers. That
    takes two passes, so `rows` is called twice.

    Raises:
        InvalidInputError: The other numbers do not settle such a one.
    """
    used = {
        marks[0]
        for row in rows()
        for _, parts in _cells(row, columns)
        for part in parts
        if len(marks := _possible_marks(part)) == 1
    }
    for row in rows():
        for name, parts in _cells(row, columns):
            place = f"{row.place}: {name}"
            row.fields[name] = "|".join(_rewritten(part, used, place) for part in parts)
        yield row


def _cells(row: Row, columns: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """A cell may list several values, split by `|`."""
    return ((name, row.fields[name].split("|")) for name in columns if name in row.fields)


@lru_cache(maxsize=4096)
def _possible_marks(text: str) -> list[str]:
    """The decimal marks under which `text` is a number, if it has a point or a comma."""
    found = _QUANTITY.fullmatch(text.strip())
    if not found or not re.search("[.,]", found[2]):
        return []
    return [mark for mark, number in _WRITTEN_WITH.items() if number.fullmatch(found[2])]


def _rewritten(text: str, used: Set[str], place: str) -> str:
    marks = _possible_marks(text)
    if len(marks) == 2:
        # With no decimal comma in sight, a point is a decimal point.
        marks = ["."] if not used and "," not in text else list(used)
        if len(marks) != 1:
            whole = re.sub(r"(?<=\d)[.,](?=\d)", "", text)
            raise InvalidInputError(
                f"{place}: the mark in {quote(text)} could be for decimals or for thousands; "
                f"write {quote(whole)}, or add a 0 after the decimals"
            )
    if marks != [","]:
        return text
    return _QUANTITY.sub(
        lambda found: found[1] + re.sub(r"[.\s]", "", found[2]).replace(",", ".") + found[3],
        text.strip(),
    )
