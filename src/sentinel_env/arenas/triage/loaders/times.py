"""The times in a written incident: all times of day, or all with dates."""

import re
from datetime import UTC, datetime, time

from sentinel_env.arenas.triage.loaders.incident_file import IncidentEntry
from sentinel_env.arenas.triage.loaders.log_lines import MONTHS, SYSLOG_TIME
from sentinel_env.arenas.triage.rules.vocabulary import DAY, HOUR, MINUTE
from sentinel_env.core.errors import InvalidInputError, quote

_DATED = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d([.,]\d+)?)?")


def read_times(entry: IncidentEntry) -> dict[str, int]:
    """Each time as it was written, in seconds from the midnight before the latest one."""
    places = {entry.alert.time: "alert.time"}
    for service, lines in entry.logs.items():
        for index, line in enumerate(lines):
            places.setdefault(line.time, f"logs.{service}.{index}")
    for service, series in entry.metrics.items():
        for metric, values in series.items():
            for when in values:
                places.setdefault(when, f"metrics.{service}.{metric}")
    for index, change in enumerate(entry.changes):
        places.setdefault(change.time, f"changes.{index}.time")
    dated = bool(_DATED.match(entry.alert.time.strip()))
    whole = _complete_syslog_times(places, entry.alert.time.strip() if dated else None)
    times = {
        text: _seconds(whole.get(text, text.strip()), place, dated=dated)
        for text, place in places.items()
    }
    for text, place in places.items():
        if not dated and abs(times[text] - times[entry.alert.time]) > 12 * HOUR:
            raise InvalidInputError(
                f"{place}: {quote(text)} is over 12 hours from the alert, so its day is unclear; "
                "write every time with its date"
            )
    midnight = max(times.values()) // DAY * DAY
    return {text: seconds - midnight for text, seconds in times.items()}


def _complete_syslog_times(places: dict[str, str], dated_alert: str | None) -> dict[str, str]:
    """Syslog's times in the alert's form. They have no year, so they take the nearest one."""
    found = {text: parts for text in places if (parts := re.fullmatch(SYSLOG_TIME, text))}
    if dated_alert is None:
        # Times of day cannot tell two days apart, so `_seconds` is left to refuse them.
        days = {(parts["month"], int(parts["day"])) for parts in found.values()}
        return {text: parts["clock"] for text, parts in found.items() if len(days) == 1}
    whole = {}
    for text, parts in found.items():
        month = MONTHS.index(parts["month"]) + 1
        year = int(dated_alert[:4]) + round((int(dated_alert[5:7]) - month) / 12)
        whole[text] = f"{year}-{month:02}-{int(parts['day']):02}T{parts['clock']}"
    return whole


def _seconds(text: str, place: str, *, dated: bool) -> int:
    try:
        if dated and _DATED.match(text):
            moment = datetime.fromisoformat(text)
            return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        if not dated and _TIME_OF_DAY.fullmatch(text):
            of_day = time.fromisoformat(text if text[2] == ":" else f"0{text}")
            return of_day.hour * HOUR + of_day.minute * MINUTE + of_day.second
    except (ValueError, OverflowError):
        pass
    raise InvalidInputError(
        f"{place}: cannot read {quote(text)}; write every time like '14:02:11', "
        "or every time like '2026-03-09T14:02:11Z'"
    )
