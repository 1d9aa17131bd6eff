"""A file too large to hold, plain or gzipped, read a line at a time."""

import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

import orjson

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.files import MAX_DATA_BYTES, Row, json_number, json_rows, unfenced

_GZIP_START = b"\x1f\x8b"
_MAX_LINE = 64 * 2**20


def expansion_limit(packed_bytes: int) -> int:
    """The most that a gzip or zip of this size may expand to. Real logs stay far below it."""
    return min(max(64 * 2**20, 500 * packed_bytes), 4 * 2**30)


class Lines:
    """A UTF-8 file's lines, which can be gone through more than once.

    Attributes:
        unfinished: The latest pass has reached a last line that has no line break.
        cut_short: A last line was left out, since its writer did not finish it.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.unfinished, self.cut_short = path, False, False
        try:
            self._piped = None if path.is_file() else path.read_bytes()
        except OSError as error:
            raise InvalidInputError(f"{path}: {error.strerror}") from None

    def __iter__(self) -> Iterator[str]:
        self.unfinished = False
        try:
            with self.path.open("rb") if self._piped is None else io.BytesIO(self._piped) as file:
                packed = file.read(2) == _GZIP_START
                size = file.seek(0, io.SEEK_END)
                file.seek(0)
                if packed:
                    unpacked = cast(IO[bytes], gzip.GzipFile(fileobj=file))
                    yield from self._decoded(unpacked, expansion_limit(size))
                else:
                    yield from self._decoded(file, None)
        except EOFError:
            self.cut_short = True
        except (gzip.BadGzipFile, zlib.error) as error:
            raise InvalidInputError(f"{self.path}: the gzip data is damaged: {error}") from None
        except OSError as error:
            raise InvalidInputError(f"{self.path}: {error.strerror}") from None

    def _decoded(self, file: IO[bytes], limit: int | None) -> Iterator[str]:
        with io.TextIOWrapper(file, "utf-8-sig", "surrogateescape") as text:
            number = size = 0
            while line := text.readline(_MAX_LINE):
                number, size = number + 1, size + len(line)
                if limit and size > limit:
                    raise InvalidInputError(
                        f"{self.path}: expands to more than {limit // 2**20} MiB; unpack it first"
                    )
                if line[-1] != "\n":
                    if len(line) == _MAX_LINE:
                        raise InvalidInputError(f"{self.path}, line {number}: longer than 64 MiB")
                    self.unfinished = True
                if line.isascii() or self._is_whole_utf8(line, number):
                    yield line

    def _is_whole_utf8(self, line: str, number: int) -> bool:
        try:
            line.encode(errors="surrogateescape").decode()
        except UnicodeDecodeError as error:
            if error.reason != "unexpected end of data":
                raise InvalidInputError(
                    f"{self.path}, line {number}: not UTF-8; save the file as UTF-8"
                ) from None
            self.cut_short = True
            return False
        return True

    def head(self, length: int = 4096) -> str:
        """The start of the file, from its first line that is not blank."""
        text = ""
        for line in self:
            text = (text + line).lstrip()
            if len(text) >= length:
                break
        return text

    def text(self) -> str:
        """The whole file, within the limit on files that are held whole."""
        whole = io.StringIO()
        for line in self:
            whole.write(line)
            if whole.tell() > MAX_DATA_BYTES:
                raise InvalidInputError(
                    f"{self.path}: larger than the limit of {MAX_DATA_BYTES // 2**20} MiB; "
                    "JSON Lines and CSV may be larger"
                )
        return unfenced(self.path, whole.getvalue())

    def json_rows(self) -> Iterator[Row]:
        """The file's JSON objects. Only JSON Lines is read without holding the whole file."""
        first = self.head(1).strip()
        if not (first.startswith("{") and first.endswith("}")):
            yield from json_rows(self.path, self.text(), json_number)
            return
        prefix = f"{self.path}, line "
        for number, line in enumerate(self, start=1):
            try:
                fields = orjson.loads(line)
            except orjson.JSONDecodeError:
                fields = None
            if type(fields) is dict:
                yield Row(f"{prefix}{number}", fields)
                continue
            try:  # the slower reader takes NaN and blank lines, and words the errors
                yield from list(json_rows(self.path, line.rstrip(), json_number, number))
            except InvalidInputError:
                if not self.unfinished:
                    raise
                self.cut_short = True
