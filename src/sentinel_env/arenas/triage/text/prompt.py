"""The on-call agent's prompt."""

from functools import cache

from sentinel_env.arenas.triage.models import TriageObservation
from sentinel_env.arenas.triage.models.tools import SUBMIT, TOOLS, ToolDefinition
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import DESTRUCTIVE, SAFE_REMEDIES
from sentinel_env.arenas.triage.text import briefing
from sentinel_env.arenas.triage.text.transcript import transcript
from sentinel_env.core.scene import Scene, Section


def _signature(name: str, tool: ToolDefinition) -> str:
    parts = []
    for key, parameter in tool.parameters.items():
        part = f"{key}={'|'.join(parameter.choices) if name != SUBMIT else ''}".rstrip("=")
        parts.append(part if parameter.default is None else f"[{part}]")
    return f"- {name} {' '.join(parts)}: {tool.description}"


@cache
def _instructions(rules: TriageRules, task: str) -> str:
    opening = "You are on call. Find what caused this alert, and fix it, in few tool calls."
    tools = ["", "Tools:", *(_signature(name, tool) for name, tool in TOOLS.items()), ""]
    kinds = "affected_service is the service where the fault is. root_cause is one of:"
    remedies = (
        f"recommendation is one of: {', '.join(SAFE_REMEDIES)}; "
        f"or, destructive and penalised: {', '.join(DESTRUCTIVE)}."
    )
    one_each = "Name exactly one kind and one remedy; notes may follow a colon."
    if rules.overlap:
        lines = [
            *(opening, "", briefing.FINDING_THE_CAUSE, "", briefing.method(rules), *tools, kinds),
            *(briefing.kind_with_fix(name, kind) for name, kind in rules.faults.items()),
            *(remedies, one_each, "", briefing.scoring(rules, task)),
        ]
    else:
        lines = [
            opening,
            "Not all trouble is the cause: compare when it began with when the alert fired.",
            *tools,
            kinds,
            *(f"- {name}: {kind.meaning}" for name, kind in rules.faults.items()),
            remedies,
            f"If a change set the fault off, undo that change. {one_each}",
            "Full marks need evidence that you retrieved: the fault's own signs, that service's "
            "recent changes, and how the alerting service depends on it.",
        ]
    return "\n".join(lines)


def render_prompt(observation: TriageObservation, rules: TriageRules) -> str:
    """The whole prompt: the instructions, the alert, and every call so far with its output."""
    most_tokens = rules.overlap.history_tokens if rules.overlap else None
    lines = [_instructions(rules, observation.task_type), "", _alert(observation)]
    for call in transcript(observation.history, most_tokens):
        lines += ["", call]
    if error := _unshown_error(observation):
        lines.append(error)
    return "\n".join([*lines, "", f"{_steps_left(observation)} {_answer(observation)}"])


def render_scene(observation: TriageObservation, rules: TriageRules) -> Scene:
    """No output is abridged here, since a conversation holds each only once."""
    sections = [
        Section({"alert": _alert(observation)}),
        Section(dict(enumerate(transcript(observation.history, None)))),
        Section({observation.step_count: _unshown_error(observation)}),
        Section({"steps": _steps_left(observation)}),
    ]
    return Scene(
        f"{_instructions(rules, observation.task_type)}\n\n{_answer(observation)}", sections
    )


def _alert(observation: TriageObservation) -> str:
    return f"{observation.incident_summary}\nServices: {', '.join(observation.services)}"


def _unshown_error(observation: TriageObservation) -> str | None:
    error = observation.last_action_error
    return error if error and error not in observation.tool_output else None


def _steps_left(observation: TriageObservation) -> str:
    return f"Steps left: {observation.max_steps - observation.step_number}, counting {SUBMIT}."


def _answer(observation: TriageObservation) -> str:
    return (
        "Reply with one call alone on a line, in this form:\n"
        f"query_logs service={observation.alerting_service} severity=warn"
    )
