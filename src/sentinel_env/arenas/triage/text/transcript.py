"""The calls so far as the prompt shows them, abridged from tier 1 if they grow too long."""

import re
from collections.abc import Sequence
from textwrap import shorten

from sentinel_env.arenas.triage.models import Call

_TIMED = re.compile(r"\d\d:\d\d:\d\d (INFO )?")
_REQUEST_OR_ONSET = re.compile(r"(?m)^\S+ (WARN .*(req|trace)=|ERROR .* \d\d:\d\d:\d\d$)")
_LONGEST_CALL = 120
_LEFT_OUT = "(Left out for length. Call it again if you need it.)"


def _tokens(text: str) -> float:
    """An estimate on the high side: some tokenizers take digits one at a time."""
    return len(text) / 3.5 + 1.15 * sum(map(text.count, "0123456789"))


def transcript(history: Sequence[Call], most_tokens: int | None) -> list[str]:
    """Each call with its output. Requests and onsets are always kept, and then the newest."""
    whole = [f"> {call.call}\n{call.output}" for call in history]
    if most_tokens is None or _tokens("".join(whole)) <= most_tokens:
        return whole
    heads = [f"> {shorten(call.call, _LONGEST_CALL)}\n" for call in history]
    outputs, places = [_LEFT_OUT] * len(history), range(len(history))
    needed = [place for place in places if _REQUEST_OR_ONSET.search(history[place].output)]
    room, shown = most_tokens - _tokens("".join(heads + outputs)), set[str]()
    for place in (*needed, *(place for place in reversed(places) if place not in needed)):
        lines = _fresh(history[place].output, shown)
        cost = _tokens(text := "\n".join(lines)) - _tokens(_LEFT_OUT)
        if place in needed or cost <= room:
            outputs[place], room = text, room - cost
            shown.update(lines)
    return [head + output for head, output in zip(heads, outputs, strict=True)]


def _fresh(output: str, shown: set[str]) -> list[str]:
    lines = output.splitlines()
    kept = [
        line
        for line in lines
        if not (timed := _TIMED.match(line)) or not (timed[1] or line in shown)
    ]
    note = "(Left out for length: routine lines, and those shown under another call.)"
    return kept if len(kept) == len(lines) else [*kept, note]
