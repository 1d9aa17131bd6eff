"""The seven tools: their parameters, their JSON schemas, and the checking of a call."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sentinel_env.arenas.triage.rules.vocabulary import FAULT_NAMES, LEVELS, METRIC_UNITS, REMEDIES
from sentinel_env.core.errors import InvalidInputError, not_one_of, quote


class Parameter(NamedTuple):
    """With no `default` it is required."""

    description: str
    default: str | None = None
    choices: tuple[str, ...] = ()


class ToolDefinition(NamedTuple):
    description: str
    parameters: Mapping[str, Parameter]

    def schema(self) -> dict[str, Any]:
        properties: dict[str, Any] = {}
        for name, parameter in self.parameters.items():
            properties[name] = {"type": "string", "description": parameter.description}
            if parameter.choices:
                properties[name]["enum"] = list(parameter.choices)
            if parameter.default:
                properties[name]["default"] = parameter.default
        return {
            "type": "object",
            "properties": properties,
            "required": [name for name, each in self.parameters.items() if each.default is None],
            "additionalProperties": False,
        }


SUBMIT = "submit_resolution"
_SERVICE = Parameter("A name from the observation's services.")
_ANY_SERVICE = Parameter("A name from the observation's services. Leave it out for all.", "")

TOOLS = {
    "query_logs": ToolDefinition(
        "Search a service's recent logs.",
        {
            "service": _SERVICE,
            "query": Parameter("Show only lines that hold all of these words, in any case.", ""),
            "severity": Parameter("The lowest level to show.", "all", ("all", *LEVELS)),
        },
    ),
    "query_metrics": ToolDefinition(
        "Get a service's metrics as time series.",
        {
            "service": _SERVICE,
            "metric": Parameter("The series to show.", "all", ("all", *METRIC_UNITS)),
        },
    ),
    "get_service_status": ToolDefinition(
        "Get a service's health, uptime and last error.", {"service": _SERVICE}
    ),
    "get_dependency_map": ToolDefinition(
        "See which services call which.", {"service": _ANY_SERVICE}
    ),
    "consult_runbook": ToolDefinition(
        "Read how to recognise and fix a kind of fault.",
        {"topic": Parameter("A fault kind, a word such as memory, or triage for the method.")},
    ),
    "check_recent_changes": ToolDefinition(
        "List recent deploys, configuration changes and feature flags.", {"service": _ANY_SERVICE}
    ),
    SUBMIT: ToolDefinition(
        "Name the root cause and apply a remedy. This ends the episode.",
        {
            "root_cause": Parameter("The kind of fault.", None, FAULT_NAMES),
            "affected_service": Parameter("The service where the fault is, not one that it hurts."),
            "recommendation": Parameter("The remedy to apply to that service.", None, REMEDIES),
        },
    ),
}

SPELLINGS = {"warning": "warn", "critical": "fatal"}
_WORD = re.compile(r"\w+")


def check_call(tool: str, given: Mapping[str, str], services: Collection[str]) -> dict[str, str]:
    """Every parameter of the tool, in its standard spelling, with defaults filled in."""
    if tool not in TOOLS:
        raise not_one_of("tool_name", tool, TOOLS)
    parameters = TOOLS[tool].parameters
    for name in given:
        if name not in parameters:
            raise not_one_of(f"parameter of {tool}", name, parameters)
    checked = {}
    for name, parameter in parameters.items():
        value = given.get(name, "").strip().lower()
        names_service = name.endswith("service")
        if names_service and value in services:
            checked[name] = value
        elif parameter.default is not None and value in ("", "all", "*"):
            checked[name] = parameter.default
        elif names_service:
            raise _refusal(name, value, sorted(services))
        elif parameter.choices:
            checked[name] = _choice(name, value, parameter.choices)
        elif value:
            checked[name] = value
        else:
            raise InvalidInputError(f"{name}: required")
    return checked


def _choice(name: str, text: str, choices: tuple[str, ...]) -> str:
    """The one choice that a text begins with. Notes may follow a colon, and are not graded."""
    if text in choices:
        return text
    head = "_".join(_WORD.findall(text.partition(":")[0]))
    head = SPELLINGS.get(head, head)
    if len({head, *_WORD.findall(text)}.intersection(choices)) > 1:
        raise InvalidInputError(f"{name}: {quote(text)} names several choices; give exactly one")
    if head not in choices:
        raise _refusal(name, text, choices)
    return head


def _refusal(name: str, value: str, allowed: Collection[str]) -> InvalidInputError:
    if value:
        return not_one_of(name, value, allowed)
    return InvalidInputError(f"{name}: required, one of {', '.join(allowed)}")
