"""Reading a tool call from a model's reply, and writing one."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sentinel_env.arenas.triage.models import TriageAction
from sentinel_env.arenas.triage.models.tools import TOOLS
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import validate
from sentinel_env.core.replies import HedgeError, json_objects, only_one
from sentinel_env.core.replies.calls import json_calls, one_line_calls

_MAX_LINE = 4000
_MAX_CALL_LINES = 32
# A whole line, so that "do not query_logs" is never read as an order to.
_CALL = re.compile(
    rf"(?:(?:final )?(?:action|answer|call|tool) ?: ?)?({'|'.join(TOOLS)})(?:[ (](.*))?",
    re.IGNORECASE,
)
_ARGUMENT = re.compile(r"""[\s,]*(\w+) ?= ?("(?:[^"\\]|\\.)*"|'[^']*'|[^\s,"']+)""")
_BOLD = re.compile(
    r"""(= ?(?:"(?:[^"\\]|\\.)*+"|'[^']*+'))|\*\*"""
)  # but not inside a quoted value
_MARGIN = "->#*`.! \t\r"
_PLAIN = re.compile(r"[\w-]+")


def parse_reply(reply: str) -> TriageAction:
    """The one call that a reply names, as JSON or as a short form on a line of its own."""
    calls = [*json_calls(reply, TOOLS), *_short_calls(one_line_calls(reply))]
    return only_one(
        (validate(TriageAction, call) for call in calls),
        "a line such as 'query_logs service=NAME', or JSON with tool_name and parameters",
    )


def _short_calls(reply: str) -> Iterator[dict[str, Any]]:
    lines = dict.fromkeys(line for line in reply.split("\n") if len(line) <= _MAX_LINE)
    calls = [line for line in lines if _CALL.fullmatch(line.replace("**", "").strip(_MARGIN))]
    if len(calls) > _MAX_CALL_LINES:
        raise HedgeError
    plain = (_BOLD.sub(r"\1", line).strip(_MARGIN) for line in calls)
    for found in filter(None, map(_CALL.fullmatch, plain)):
        tool, rest = found[1].lower(), (found[2] or "").removesuffix(")").strip(", ")
        if tool in TOOLS and (parameters := _arguments(tool, rest)) is not None:
            yield {"tool_name": tool, "parameters": parameters}


def _arguments(tool: str, text: str) -> dict[str, str] | None:
    """`name=value` pairs, JSON, or one word for the first parameter. Anything else is prose."""
    if text.startswith("{") and text.endswith("}"):
        return {} if text == "{}" else next(json_objects(text), None)
    if _PLAIN.fullmatch(word := text.strip("\"'")):
        return {next(iter(TOOLS[tool].parameters)): word}
    parameters: dict[str, str] = {}
    position = 0
    while found := _ARGUMENT.match(text, position):
        name, value, position = found[1].lower(), _unquoted(found[2]), found.end()
        if parameters.setdefault(name, value) != value:
            raise InvalidInputError("the reply gives a parameter two values; give exactly one")
    return parameters if position == len(text) else None


def _unquoted(value: str) -> str:
    try:
        return str(json.loads(value, strict=False)) if value[0] == '"' else value.strip("'")
    except ValueError:
        return value[1:-1]


def format_reply(action: TriageAction) -> str:
    """The short form of a call, or its JSON where the short form would not read back."""
    words = [action.tool_name]
    for name, value in action.parameters.items():
        if not (
            name.isidentifier() and value.replace("-", "_").isidentifier() and value[-1] != "-"
        ):
            break
        words.append(f"{name}={value}")
    else:
        if action.tool_name in TOOLS:
            return " ".join(words)
    return action.model_dump_json()
