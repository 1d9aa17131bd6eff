"""What the audit's fitted learners read, predict and play."""

import re

from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.models import TriageAction, TriageObservation
from sentinel_env.arenas.triage.models.tools import SUBMIT
from sentinel_env.arenas.triage.policies.scripting import submission

_NUMBERS = re.compile(r"\b\w*\d\w*")


def recent_text(observation: TriageObservation) -> str:
    """The last two outputs, without the numbers that would make every text unique."""
    outputs = [call.output for call in observation.history[-2:]]
    last_tool = observation.history[-1].call.partition(" ")[0] if outputs else "start"
    return _NUMBERS.sub("", " ".join([f"after_{last_tool}", *outputs]))


def _current(observation: TriageObservation) -> str:
    calls = (call.call.partition("service=")[2] for call in reversed(observation.history))
    return next((each.split()[0] for each in calls if each), observation.alerting_service)


def label_of(_: TriageObservation, move: TriageAction) -> str:
    given = move.parameters
    if move.tool_name == SUBMIT:
        return f"{given['root_cause']} {given['recommendation']}"
    return move.tool_name


def move_for(observation: TriageObservation, label: str) -> TriageAction:
    """Names are unseen, so the learner picks the tool or answer, and is walked to a service."""
    service = _current(observation)
    if " " in label:
        return submission(Resolution(service, *label.split()))
    if label != "query_logs":
        return TriageAction(tool_name=label, parameters={"service": service})
    output = observation.tool_output
    named = [name for name in observation.services if name != service and name in output]
    service = max(named, key=output.rfind, default=service)
    return TriageAction(tool_name=label, parameters={"service": service, "severity": "error"})
