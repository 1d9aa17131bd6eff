"""Log lines as programs write them: where an entry starts, and its time, level and message."""

import re
from collections.abc import Sequence

from sentinel_env.arenas.triage.models.tools import SPELLINGS
from sentinel_env.arenas.triage.rules.vocabulary import LEVELS

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?"
SYSLOG_TIME = rf"(?P<month>{'|'.join(MONTHS)}) {{1,2}}(?P<day>\d\d?) (?P<clock>{_CLOCK})"

_LEVELS = {
    **{level: level for level in LEVELS},
    **SPELLINGS,
    **dict.fromkeys(("trace", "fine"), "debug"),
    **dict.fromkeys(("notice", "information", "log"), "info"),
    **dict.fromkeys(("err", "severe"), "error"),
    **dict.fromkeys(("crit", "emerg", "panic"), "fatal"),
}
_LEVEL = rf"\[?(?P<level>(?i:{'|'.join(_LEVELS)}))(?: {{0,8}}\])?(?=[\s:|]|$)"
_ZONE = r"(?:Z| ?[+-]\d\d:?\d\d| UTC)?"
_TIME = rf"\[?(?P<time>(?:\d{{4}}[-/]\d\d[-/]\d\d[T ])?{_CLOCK}{_ZONE}|{SYSLOG_TIME})\]?"
_GAP = r"(?: {0,40}[|:] {0,40}|[ \t]{1,40}(?:- {1,40})?|(?=\[))"
_NAME = r"(?:\[[^\]\n]{1,100}\]|[^\s\[|-][^\s|]{0,100})"

_PLAIN = re.compile(
    r"\[?((?:\d{4}-\d\d-\d\d[T ])?\d[^\s\]]*)\]? +\[?([A-Za-z]+)\]?:? +(.+)", re.DOTALL
)
_LAYOUTS = [
    re.compile(rf"{head}(?P<message>.+)", re.DOTALL)
    for head in (
        rf"{_TIME}{_GAP}{_LEVEL}{_GAP}(?P<names>)",
        rf"{_LEVEL}{_GAP}{_TIME}{_GAP}(?P<names>)",
        # After a logger's or a thread's name, only capitals or brackets tell a level from a word.
        rf"{_TIME}{_GAP}(?P<names>(?:{_NAME}{_GAP}){{1,3}}?)(?=\[|[A-Z]{{3}}){_LEVEL}{_GAP}",
        # Syslog has a host and a program, and often no level.
        rf"{_TIME} (?P<names>[\w.-]{{1,100}} [\w./-]{{1,100}}(?:\[\d+\])?): (?:{_LEVEL}: )?",
    )
]
# Also a time in a layout that is not known, which must be refused and not joined to the line above.
_TIME_FIRST = re.compile(
    rf"(?:{_LEVEL}{_GAP})?\[?(?:{SYSLOG_TIME}|{_CLOCK}|\d[\w/.:, -]{{0,20}}\d\d:\d\d)"
)


def parse_entry(entry: str) -> tuple[str, str, str] | None:
    """An entry's time, level and message, which keeps any logger's name. None for other text."""
    plain = _PLAIN.fullmatch(entry)
    if plain and plain[2].lower() in (*LEVELS, *SPELLINGS):
        return plain[1], plain[2], plain[3]
    for layout in _LAYOUTS:
        if found := layout.fullmatch(entry):
            time = found["time"].replace("/", "-").replace(" UTC", "Z")
            names = found["names"].strip(" \t-|:")
            return (
                re.sub(r" (?=[+-])", "", time),
                _LEVELS[(found["level"] or "info").lower()],
                f"{names}: {found['message']}" if names else found["message"],
            )
    return (plain[1], plain[2], plain[3]) if plain else None


def join_entries(lines: Sequence[object]) -> list[object]:
    """The entries of a log. A line with no time, as in a traceback, belongs to the one above."""
    groups: list[list[object]] = []
    for line in lines:
        follows_text = bool(groups) and isinstance(groups[-1][0], str)
        if follows_text and isinstance(line, str) and not _TIME_FIRST.match(line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return ["\n".join(map(str, group)) if group[1:] else group[0] for group in groups]
