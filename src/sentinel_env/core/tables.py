"""Tables of text: finding the separator and the header, and splitting the rows into cells."""

import csv
import io
from collections.abc import Iterator, Set
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.files import field_name

_SEPARATORS = ",;\t|"
_HEADER_SEARCH_ROWS = 20


class _Record(NamedTuple):
    """A row's cells, and the slice of the file's lines that held them."""

    start: int
    stop: int
    cells: list[str]


class Table:
    """A CSV or TSV file. Its header is the row with most `known` headings, or else the widest."""

    def __init__(self, path: Path, text: str, known: Set[str]) -> None:
        self._path, self._lines = path, list(io.StringIO(text))
        top = list(islice(io.StringIO(text[: csv.field_size_limit()]), _HEADER_SEARCH_ROWS))

        def rank(index: int, row: list[str]) -> tuple[int, int, int]:
            matches = len(known & {field_name(cell) for cell in row})
            return matches, 0 if matches else min(2, sum(map(bool, row))), -index

        candidates = [
            (rank(index, row), index, separator, row)
            for separator in _SEPARATORS
            for index, row in enumerate(csv.reader(top, delimiter=separator, skipinitialspace=True))
        ]
        _, self._header_index, self.separator, row = max(candidates, key=lambda each: each[0])
        self.header = [cell.strip() for cell in row]

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        """The place and cells of each row under the header, but for blank and repeated ones."""
        records = self._tabbed() if self.separator == "\t" else self._records(quoted=True)
        for start, _, cells in records[self._header_index + 1 :]:
            if not any(cells) or cells == self.header:
                continue
            if any(cells[len(self.header) :]):
                raise InvalidInputError(
                    f"{self._place(start)}: {len(cells)} cells under {len(self.header)} headings; "
                    f"put quotes around text that holds {self.separator!r}"
                )
            yield self._place(start), cells

    def _place(self, start: int) -> str:
        return f"{self._path}, line {start + 1}"

    def _records(self, *, quoted: bool) -> list[_Record]:
        reader = csv.reader(
            self._lines,
            delimiter=self.separator,
            quotechar='"' if quoted else None,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        records: list[_Record] = []
        start = 0
        try:
            for cells in reader:
                records.append(_Record(start, reader.line_num, [cell.strip() for cell in cells]))
                start = reader.line_num
        except csv.Error as error:
            raise InvalidInputError(f"{self._place(start)}: bad CSV: {error}") from None
        return records

    def _tabbed(self) -> list[_Record]:
        """Spreadsheets quote a TSV's cells as in CSV, but to most programs a quote is only text."""
        try:
            records = self._records(quoted=True)
        except InvalidInputError:
            return self._records(quoted=False)
        for start, stop, cells in records:
            lines = [line for line in self._lines[start:stop] if line.strip()]
            holds_tab = any("\t" in cell for cell in cells)
            if not holds_tab or not all("\t" in line.strip() for line in lines):
                continue
            if all(line.count("\t") == len(self.header) - 1 for line in lines):
                return self._records(quoted=False)
            if len(lines) > 1:
                raise InvalidInputError(
                    f"{self._place(start)}: a cell opens a quote that closes on line {stop}, and "
                    'the lines between look like rows; write a quote that is text as "" inside '
                    "a quoted cell, or save the file as CSV"
                )
        return records
