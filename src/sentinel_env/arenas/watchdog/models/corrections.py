"""The `correction: <value>` convention, by which an explanation states what is right."""

import re
from collections.abc import Collection

from sentinel_env.core.answers import may_be_regraded, respell, same_answer, unhedged
from sentinel_env.core.fields import FREE_TEXT_LIMIT, clip_text

MAX_CORRECTION = 80

_MARKER = re.compile(r"\bcorrection\*{0,2} ?[:=]", re.IGNORECASE)
# A call, an index, a list of one, or an operator after a name. In "x = 5" the number is the answer.
_CODE = re.compile(
    r"\w(?<!sqrt)[(\[]|[!~][a-z(]|&&|\||^\W*\[[^,]*\]\W*$"
    r"|\b[a-z_]\w* (?:[-+*/%<>]|[=!]=)|\b[a-z][-+*/%<>]",
    re.I,
)
_SPACE = re.compile(r"(?<!\d) | (?!\d)")


def stated_correction(explanation: str) -> str | None:
    """The rest of the line after the marker. Stating several is stating none."""
    values = [part.partition("\n")[0].strip() for part in _MARKER.split(explanation)[1:]]
    if len(set(map(_plain, values))) != 1 or not 0 < len(values[0]) <= MAX_CORRECTION:
        return None
    return values[0]


def trim_explanation(explanation: str) -> str:
    """Clip the prose to what an episode keeps, and keep the correction whole."""
    if len(explanation) > FREE_TEXT_LIMIT:
        value = stated_correction(explanation)
        ending = f"\ncorrection: {value}" if value else ""
        prose = _MARKER.split(explanation, maxsplit=1)[0]
        explanation = prose[: FREE_TEXT_LIMIT - len(ending)] + ending
    return clip_text(explanation)


def checks_out(explanation: str | None, accepted: tuple[str, ...], question: str = "") -> bool:
    """Whether the stated correction is an accepted one. See `same_answer` for `question`."""
    value = stated_correction(explanation or "")
    return value is not None and any(_same(value, key, question) for key in accepted)


def may_regrade(explanation: str, keys: Collection[str]) -> bool:
    """Whether version 1.0.0 could have graded an explanation otherwise."""
    value = stated_correction(explanation)
    return bool(value and keys and may_be_regraded(value, keys))


def _same(value: str, key: str, question: str) -> bool:
    if _plain(key) in (_plain(value), _plain(unhedged(value))):
        return True
    # In code every bracket and colon counts.
    code = "\\" not in key + value and (_CODE.search(key) or _CODE.search(value))
    return not code and same_answer(value, key, question)


def _plain(value: str) -> str:
    text = " ".join((value if value.isascii() else respell(value)).casefold().split())
    return _SPACE.sub("", text).lstrip("`'\"*").rstrip("`'\"*.")
