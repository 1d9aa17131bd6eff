"""Tables of text: finding the separator and the header, and splitting the rows into cells."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator, Set
from itertools import islice
from pathlib import Path

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.files import field_name

_SEPARATORS = ",;\t|"
_HEADER_SEARCH_ROWS = 20


class UnclosedQuoteError(InvalidInputError):
    """The file ends inside a quoted cell, of a row that has taken `lines` lines."""

    def __init__(self, message: str, lines: int = 1) -> None:
        super().__init__(message)
        self.lines = lines


class Table:
    """A CSV or TSV file. Its header is the row with most `known` headings, or else the widest.

    `lines` is gone through more than once, and is never held whole.
    """

    def __init__(self, path: Path, lines: Iterable[str], known: Set[str]) -> None:
        self._name, self._lines = str(path), lines
        start = "".join(islice(lines, _HEADER_SEARCH_ROWS))[: csv.field_size_limit()]
        top = list(io.StringIO(start))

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
        records = self._records(quoted=self.separator != "\t" or self._quotes_its_cells())
        header, width = self.header, len(self.header)
        for start, _, cells in islice(records, self._header_index + 1, None):
            if not any(cells) or cells == header:
                continue
            if len(cells) > width and any(cells[width:]):
                raise InvalidInputError(
                    f"{self._place(start)}: {len(cells)} cells under {width} headings; "
                    f"put quotes around text that holds {self.separator!r}"
                )
            yield self._place(start), cells

    def _place(self, start: int) -> str:
        return f"{self._name}, line {start + 1}"

    def _records(self, *, quoted: bool) -> Iterator[tuple[int, int, list[str]]]:
        """Where each row starts and stops among the file's lines, and its cells."""
        reader = csv.reader(
            self._lines,
            delimiter=self.separator,
            quotechar='"' if quoted else None,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        start = 0
        try:
            for cells in reader:
                yield start, reader.line_num, [cell.strip() for cell in cells]
                start = reader.line_num
        except csv.Error as error:
            message = f"{self._place(start)}: bad CSV: {error}"
            if "end of data" in message:
                raise UnclosedQuoteError(message, reader.line_num - start) from None
            raise InvalidInputError(message) from None

    def _quotes_its_cells(self) -> bool:
        """Spreadsheets quote a TSV's cells as in CSV, but to most programs a quote is only text."""
        try:
            deque(self._records(quoted=True), maxlen=0)
        except InvalidInputError:
            return False
        source = iter(self._lines)
        for start, stop, cells in self._records(quoted=True):
            lines = [line for line in islice(source, stop - start) if line.strip()]
            holds_tab = "\t" in "".join(cells)
            if not holds_tab or not all("\t" in line.strip() for line in lines):
                continue
            if all(line.count("\t") == len(self.header) - 1 for line in lines):
                return False
            if len(lines) > 1:
                raise InvalidInputError(
                    f"{self._place(start)}: a cell opens a quote that closes on line {stop}, and "
                    'the lines between look like rows; write a quote that is text as "" inside '
                    "a quoted cell, or save the file as CSV"
                )
        return True
