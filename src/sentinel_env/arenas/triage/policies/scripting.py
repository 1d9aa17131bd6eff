"""Lets a policy be written as a plain script of tool calls, and reads the tools' output."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from sentinel_env.arenas.triage.episode.diagnostics import NO_LOGS
from sentinel_env.arenas.triage.generator.phrasing import table, templates
from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.models import TriageAction, TriageObservation
from sentinel_env.arenas.triage.models.tools import SUBMIT
from sentinel_env.arenas.triage.rules import RULEBOOK, TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import DAY, FAULT_NAMES, HOUR, MINUTE, UNDO
from sentinel_env.arenas.triage.text import format_reply
from sentinel_env.core.models import SPLITS
from sentinel_env.core.policy import Policy

_TIME = r"(?:-\d+d )?\d\d:\d\d:\d\d"
_ERROR = re.compile(rf"^(?:Last error: )?({_TIME}) (?:ERROR|FATAL) (.*)", re.MULTILINE)
_CHANGE = re.compile(rf"^({_TIME}) (\S+) (deploy|config|flag) (.*)", re.MULTILINE)
_SLOT = re.compile(r"\{\w+\}")


class Lead(NamedTuple):
    """An error line, as what it points at: a dependency, a fault kind, or neither if vague."""

    time: int
    callee: str | None
    fault: str | None


class RiskyChange(NamedTuple):
    """A change that could do harm."""

    time: int
    service: str
    kind: str
    summary: str


class NotAskedYet(Exception):
    """Stops a script at its first new call."""

    def __init__(self, action: TriageAction) -> None:
        self.action = action


class ToolClient:
    """Answers a script's calls from the history. The first new call becomes the policy's move.

    So a script keeps no memory, and can take over an episode that someone else began.
    """

    def __init__(self, observation: TriageObservation, rules: TriageRules) -> None:
        self.observation, self.rules = observation, rules
        self.alerting = observation.alerting_service
        self.alert_time = seconds(observation.alert_time)
        self._services = tuple(observation.services)
        self._outputs = {call.call: call.output for call in observation.history}

    def ask(self, tool: str, **parameters: str) -> str:
        """The call's output, or nothing once only the step for submitting is left."""
        output = self._outputs.get(_written(tool, *parameters.items()))
        if output is None and self.observation.step_number + 1 < self.observation.max_steps:
            raise NotAskedYet(TriageAction(tool_name=tool, parameters=parameters))
        return output or ""

    def errors(self, service: str) -> str:
        return self.ask("query_logs", service=service, severity="error")

    def leads(self, service: str) -> list[Lead]:
        output = self.errors(service)
        if NO_LOGS in output:
            output = self.ask("get_service_status", service=service)
        return self.leads_in(output, service)

    def leads_in(self, output: str, service: str) -> list[Lead]:
        return _leads(output, service, self._services)

    def risky_changes(self, **where: str) -> list[RiskyChange]:
        return [
            RiskyChange(seconds(time), service, kind, summary)
            for time, service, kind, summary in _CHANGE.findall(
                self.ask("check_recent_changes", **where)
            )
            if not any(harmless in summary for harmless in _harmless())
        ]


def scripted(script: Callable[[ToolClient], Resolution]) -> Policy[TriageObservation]:
    """A script as a policy, which plays by the rules that each observation names."""

    def act(observation: TriageObservation, rules: TriageRules) -> TriageAction:
        try:
            return submission(script(ToolClient(observation, rules)))
        except NotAskedYet as needed:
            return needed.action

    return RULEBOOK.bind(act)


def submission(resolution: Resolution) -> TriageAction:
    service, fault, remedy = resolution
    fields = {"root_cause": fault, "affected_service": service, "recommendation": remedy}
    return TriageAction(tool_name=SUBMIT, parameters=fields)


@lru_cache(maxsize=4096)
def _written(tool: str, *parameters: tuple[str, str]) -> str:
    return format_reply(TriageAction(tool_name=tool, parameters=dict(parameters)))


def seconds(text: str) -> int:
    days, _, time = text.rpartition("d ")
    hours, minutes, seconds = map(int, time.split(":"))
    return int(days or 0) * DAY + hours * HOUR + minutes * MINUTE + seconds


@lru_cache(maxsize=256)
def _leads(output: str, service: str, services: tuple[str, ...]) -> list[Lead]:
    leads = []
    for time, message in _ERROR.findall(output):
        meaning = next((each for phrase, each in _phrases() if phrase in message), None)
        if meaning == "chatter":
            continue
        named = [name for name in services if name != service and name in message.lower()]
        callee = max(named, key=len) if named and not meaning else None
        fault = meaning if meaning or callee else _guess_fault(message.lower())
        leads.append(Lead(seconds(time), callee, fault if fault in FAULT_NAMES else None))
    return leads


def _guess_fault(message: str) -> str | None:
    """For wording outside the tables, as in a team's file. Any fault may throw: bugs come last."""
    pages = table("faults")
    hinted = [name for name in FAULT_NAMES if any(cue in message for cue in pages[name]["cues"])]
    return min(hinted, key=lambda name: name == "code_bug", default=None)


def fixed_part(template: str) -> str:
    return max(_SLOT.split(template), key=len)


@cache
def _phrases() -> list[tuple[str, str]]:
    """The longest fixed part of each error template, with its meaning. Longest first."""
    places: dict[str, tuple[str, ...]] = {name: ("faults", name, "logs") for name in FAULT_NAMES}
    places |= {name: ("telemetry", name) for name in ("vague", "chatter")}
    phrases = [
        (fixed_part(line), meaning)
        for meaning, place in places.items()
        for split in SPLITS
        for line in templates(split, *place)
    ]
    return sorted(phrases, key=lambda each: -len(each[0]))


@cache
def _harmless() -> list[str]:
    return [
        line
        for split in SPLITS
        for kind in UNDO
        for line in templates(split, "telemetry", "harmless_changes", kind)
    ]
