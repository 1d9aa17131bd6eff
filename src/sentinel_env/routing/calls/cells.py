"""Single cells of the table of calls. Each reader raises ValueError with what it expected."""

import json
import re
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import blake2b
from math import nan
from typing import Any
from unicodedata import normalize

from sentinel_env.core.fields import clip_text
from sentinel_env.routing.calls.table import UNKNOWN
from sentinel_env.routing.models import MAX_AMOUNT, MAX_NAME_LENGTH

_RIGHT = "true t yes y 1 1.0 pass passed right correct ok success resolved relevant good"
_WRONG = (
    "false f no n 0 0.0 fail failed wrong incorrect error failure unresolved not_relevant "
    "irrelevant bad"
)
VERDICTS = dict.fromkeys(_RIGHT.split(), 1) | dict.fromkeys(_WRONG.split(), 0)
# How R, SQL and Python write a missing number or label. As answers, these stay text.
_MISSING = frozenset({"", "na", "n/a", "null", "none", "unknown", "-"})
_MONEY = re.compile(r"(?:US)?[$€£]?\s*((?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?)\s*(?:[$€£]|USD|EUR)?")
_PADDED_DECIMAL = re.compile(r"-?\d+\.\d*0")
_YEAR_FIRST = re.compile(r"^(\d{4})/(\d\d)/(\d\d)")
_LONGEST_KEY = 64
# 1973 and 5138, in seconds. A smaller number counts steps, and a larger one is in a finer unit.
EARLIEST_DATE, _LATEST_DATE = 1e8, 1e11


def text(cell: Any) -> str:
    """A cell as text, so that 7, 7.0 and "7" name one thing. It is "" for an empty cell."""
    if type(cell) is str:
        return cell.strip()
    if cell is None:
        return ""
    if type(cell) is int or (type(cell) is float and cell.is_integer()):
        return str(int(cell))
    return json.dumps(cell, sort_keys=True, ensure_ascii=False)


def _name(written: str) -> str:
    if len(written) > MAX_NAME_LENGTH:
        raise ValueError(f"should be at most {MAX_NAME_LENGTH} characters")
    return clip_text(written, MAX_NAME_LENGTH)


def worker_key(written: str) -> str:
    return normalize("NFC", _name(written))


def domain_key(written: str) -> str:
    """People type a domain in more than one way."""
    return normalize("NFKC", _name(written)).casefold().removesuffix(".")


def short_key(written: str) -> str:
    """Stands for a text of any length, so that a log of long answers is not held whole."""
    if len(written) <= _LONGEST_KEY:
        return written
    return blake2b(written.encode(errors="replace"), digest_size=16).hexdigest()


def answer_key(written: str) -> str:
    """Equal for answers that differ only in case, spacing, a full stop or trailing zeros."""
    written = normalize("NFC", written).removesuffix(".")
    if _PADDED_DECIMAL.fullmatch(written):
        written = written.rstrip("0").rstrip(".")
    return short_key(" ".join(written.casefold().split()))


def verdict(cell: Any) -> int:
    if cell is None:
        return UNKNOWN
    return int(cell) if type(cell) is bool else _verdict(text(cell))


@lru_cache(maxsize=256)
def _verdict(written: str) -> int:
    word = written.lower()
    if word not in VERDICTS and word not in _MISSING:
        raise ValueError("should be true or false (or 1 or 0, yes or no, pass or fail)")
    return VERDICTS.get(word, UNKNOWN)


def amount(cell: Any) -> float:
    number = _number(cell)
    if number is None and (money := _MONEY.fullmatch(text(cell))) and money[1]:
        number = float(money[1].replace(",", ""))
    if number is None or number < 0 or number > MAX_AMOUNT:
        raise ValueError(f"should be a number from 0 to {MAX_AMOUNT:g}")
    return number


def share(cell: Any) -> float:
    number = _number(cell)
    if number is None and text(cell).endswith("%"):
        number = (percent := _number(text(cell)[:-1])) and percent / 100
    if number is None or number < 0 or number > 1:
        raise ValueError("should be a number from 0 to 1, or a percentage such as 85%")
    return number


def moment(cell: Any) -> float:
    """Seconds since 1970, or the number of a step. A time with no zone is in UTC."""
    dashed = type(cell) is str and cell[4:5] == "-"
    number = None if dashed else _number(cell)
    if number is not None and not abs(number) > 1e20:
        while number > _LATEST_DATE:
            number /= 1000
        return number
    try:
        written = cell if dashed else _YEAR_FIRST.sub(r"\1-\2-\3", text(cell))
        found = datetime.fromisoformat(written.strip().removesuffix(" UTC"))
        return (found if found.tzinfo else found.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        raise ValueError("should be a time like 2026-03-09T14:02:11Z, or a number") from None


def _number(cell: Any) -> float | None:
    """NaN for an empty cell, and None for one that is not a plain number."""
    if cell is None:
        return nan
    try:
        return None if type(cell) is bool else float(cell)
    except (ValueError, TypeError, OverflowError):
        return nan if text(cell).lower() in _MISSING else None
