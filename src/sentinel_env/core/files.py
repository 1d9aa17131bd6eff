"""Reading a user's file as text or as JSON objects, within limits."""

import json
import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from sentinel_env.core.errors import InvalidInputError, quote

MAX_DATA_BYTES = 256 * 2**20

# As a chat model hands a file over. The fences' lines are left blank, to keep the numbering.
_FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)
_SPACE = re.compile(r"\s*")


class Row(NamedTuple):
    """One record of a file. `place` is for messages, as in "prompts.csv, line 7"."""

    place: str
    fields: dict[str, Any]


def file_digest(path: Path) -> str:
    """Identify a file by its content, or a folder by the names and content of its files."""
    if not path.is_dir():
        return sha256(path.read_bytes()).hexdigest()[:16]
    files = (each for each in path.iterdir() if each.is_file() and not each.name.startswith("."))
    listing = sorted((each.name, file_digest(each)) for each in files)
    return sha256(ascii(listing).encode()).hexdigest()[:16]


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
    return unfenced(path, text)


def unfenced(path: Path, text: str) -> str:
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if not text.strip():
        raise InvalidInputError(f"{path}: the file is empty")
    return text


def field_name(heading: object) -> str:
    """A heading as people type it ("Ground Truth ") in the form that code uses."""
    return re.sub(r"[\s-]+", "_", str(heading).strip().lower())


def json_number(written: str) -> int | float | None:
    """A JSON float or constant as a data frame means it: 1.0 is 1, and NaN is an empty cell."""
    number = float(written)
    if not isfinite(number):
        return None
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def json_rows(
    path: Path, text: str, to_float: Callable[[str], object] = float, first_line: int = 1
) -> Iterator[Row]:
    """The objects in JSON Lines, in one JSON list, or printed one after another."""
    decoder = json.JSONDecoder(parse_float=to_float, parse_constant=to_float)
    position, line = 0, first_line
    while (start := _skip_space(text, position)) < len(text):
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            line = first_line + error.lineno - 1
            problem = error.msg.removesuffix(" at").removesuffix(" starting")
            raise InvalidInputError(f"{path}, line {line}: bad JSON: {problem}") from None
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
