"""A tool call, in the spellings that model families and agent frameworks teach."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from sentinel_env.core.replies.objects import json_objects

_NAME_KEYS = ("name", "tool", "action")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "action_input", "tool_input")
_TAIL = 8000
_REACT = re.compile(
    r"(?<=\w)[*` \r]{0,6}+\n\s{0,9}+[*_]{0,2}action[ _]input[*_]{0,2}:[*_]{0,2}\s{0,9}+"
    r"(?:`{1,3}+(?:json)?\s{0,9}+)?(?:(?:none|n/a)$|(\{[^{}]*+\}|.*))",
    re.I | re.M,
)
_SPREAD = re.compile(r"(?<=\w)\(\r?\n([^()]*+)\)")


def one_line_calls(reply: str) -> str:
    """The reply, with ReAct's `Action Input:` or a call's bracketed lines beside the tool."""
    if "\n" not in reply:
        return reply
    tail = reply[-_TAIL:]
    for pattern in (_REACT, _SPREAD):
        tail = pattern.sub(lambda found: " " + re.sub(r"\r?\n *", " ", found[1] or ""), tail)
    return reply[:-_TAIL] + tail


def json_calls(reply: str, tools: Collection[str]) -> Iterator[dict[str, Any]]:
    """The calls that a reply gives as JSON, each with `tool_name` and `parameters`."""
    for outer in json_objects(reply):
        inner = (outer.get(key) for key in ("action", "function"))
        found = next((each for each in inner if isinstance(each, dict)), outer)
        if "tool_name" in found:
            yield found
            continue
        name = next((found[key] for key in _NAME_KEYS if key in found), None)
        key = next((key for key in _ARGUMENT_KEYS if key in found), None)
        # An object that describes a tool is its schema, quoted from a prompt.
        known = str(name) in tools and "description" not in found
        if key and (known or ("name" in found and key == "arguments")):
            given = found[key]  # OpenAI's format holds them as JSON in a string
            parameters = next(json_objects(given), given) if isinstance(given, str) else given
            yield {"tool_name": name, "parameters": {} if given == "{}" else parameters}
