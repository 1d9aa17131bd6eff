"""The `correction: <value>` convention, by which an explanation states what is right."""

import re

from sentinel_env.core.fields import FREE_TEXT_LIMIT, clip_text

MAX_CORRECTION = 80

_MARKER = re.compile(r"\bcorrection\*{0,2} ?[:=]", re.IGNORECASE)
# One number, with a unit after it or a word such as "rule" before.
_LONE_NUMBER = re.compile(r"(?:rule)?[$#]?(-?\d+)[a-z%]*")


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


def checks_out(explanation: str | None, accepted: tuple[str, ...]) -> bool:
    value = stated_correction(explanation or "")
    if value is None:
        return False
    plain = _plain(value)
    number = _LONE_NUMBER.fullmatch(plain)
    return not {plain, number[1] if number else plain}.isdisjoint(map(_plain, accepted))


def _plain(value: str) -> str:
    return "".join(value.casefold().split()).lstrip("`'\"*").rstrip("`'\"*.")
