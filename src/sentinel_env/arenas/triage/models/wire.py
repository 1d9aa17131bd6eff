"""What is sent and received: options, the action, the observation and the state."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sentinel_env.arenas.triage.models.tools import TOOLS
from sentinel_env.arenas.triage.rules.vocabulary import SCENARIOS
from sentinel_env.core.fields import FreeText, Label, Lower, clip_text
from sentinel_env.core.models import Action, Observation, Options, State

_NAME_LIMIT = 64
_MAX_PARAMETERS = 8


def _name(text: str) -> str:
    return clip_text(text.strip().lower(), _NAME_LIMIT).strip()


def _without_nulls(value: object) -> object:
    if isinstance(value, dict):
        return {key: each for key, each in value.items() if each is not None}
    return {} if value is None else value


Name = Annotated[str, AfterValidator(_name)]


class TriageOptions(Options):
    task_type: str = "task1"
    scenario_id: Annotated[Label, Lower] | None = Field(
        None, description=f"A named incident ({', '.join(SCENARIOS)}), or an id in your own file."
    )
    twin: bool = Field(
        False, description="Play this seed's twin, where the cause and a red herring swap timing."
    )

    @model_validator(mode="before")
    @classmethod
    def _task_of_scenario(cls, given: Any) -> Any:
        name = given.get("scenario_id") if isinstance(given, dict) else None
        task = SCENARIOS.get(name.strip().lower()) if isinstance(name, str) else None
        return {"task_type": task, **given} if task else given


class TriageAction(Action):
    """One tool call. An unknown tool, parameter or service is charged as an invalid action."""

    tool_name: Name = Field(description=f"One of {', '.join(TOOLS)}.", examples=list(TOOLS))
    parameters: Annotated[
        dict[Name, FreeText], Field(max_length=_MAX_PARAMETERS), BeforeValidator(_without_nulls)
    ] = Field(default_factory=dict, description='The tool\'s parameters, as in {"service": "x"}.')


@dataclass(frozen=True)
class Series:
    """A chart of one metric. Each point is [minutes from now, value]."""

    name: str
    unit: str
    points: list[list[float]]


@dataclass(frozen=True)
class Call:
    """One earlier step, and what it showed."""

    step: int
    call: str
    output: str


class TriageObservation(Observation):
    incident_summary: str = Field(description="The alert.")
    alerting_service: str = Field(description="The service that the alert names.")
    alert_time: str = Field(description="When the alert fired, in UTC.")
    services: list[str] = Field(description="Every service, in alphabetical order.")
    tool_output: str = Field(description="The result of the last call.")
    metric_series: list[Series] = Field(
        description="What the last call showed, if it was query_metrics, by minutes from now."
    )
    history: list[Call] = Field(description="Every call so far, with its output.")
    available_tools: list[str] = Field(description="The names that tool_name may take.")
    step_number: int = Field(description="Steps taken, from 0.")
    max_steps: int = Field(description="The step at which the episode ends, resolved or not.")
    cumulative_reward: float = Field(description="The sum of step rewards, without the grade.")


class TriageState(TriageObservation, State):
    """The full current observation, with the episode's labels."""
