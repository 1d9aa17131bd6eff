"""The trust game's options, actions and observations."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sentinel_env.core.fields import FreeText, Input, Label, Lower, Upper
from sentinel_env.core.models import Action, Observation, Options, State
from sentinel_env.trust.sentinel_config import (
    ADVERSARIAL_TRIGGER_STAKES,
    HIGH_STAKES_SHARE,
    SLOTS,
    TASKS,
    Domain,
    Slot,
)

ActionType = Literal["delegate", "verify", "solve_independently", "skip"]
CallOutcome = Literal["right", "wrong", "poison"]
SubtaskStatus = Literal["blocked", "ready", "done", "lost"]
EpisodeStatus = Literal["active", "completed", "out_of_budget", "failed"]
Hundredths = Annotated[float, AfterValidator(lambda value: round(value, 2))]


def _action_name(value: object) -> object:
    if not isinstance(value, str):
        return value
    name = value.strip().lower().replace(" ", "_")
    return "solve_independently" if name == "solve" else name


class DifficultyProfile(Input):
    """How hard task3 is. The defaults are the standard game."""

    trigger_stakes: Hundredths = Field(ADVERSARIAL_TRIGGER_STAKES, ge=0.40, le=0.80)
    high_stakes_share: Hundredths = Field(HIGH_STAKES_SHARE, ge=0.25, le=0.70)
    budget_cut: int = Field(0, ge=0, le=8)


class SentinelOptions(Options):
    """How to start a mission."""

    task_type: str = "task3"
    scenario_id: Annotated[Label, Upper] | None = Field(
        None, description="A named scenario, such as SCN-TASK3-001. It implies its task."
    )
    difficulty_profile: DifficultyProfile | None = Field(
        None, description="For task3. With adaptive, the curriculum supplies it."
    )

    @model_validator(mode="before")
    @classmethod
    def _take_task_from_scenario(cls, given: Any) -> Any:
        scenario = given.get("scenario_id") if isinstance(given, dict) else None
        if isinstance(scenario, str):
            for task in TASKS:
                if f"-{task}-" in scenario.lower():
                    return {"task_type": task, **given}
        return given

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.scenario_id and self.split:
            raise ValueError("scenario_id names a fixed mission and split generates one; give one")
        if self.difficulty_profile and not TASKS[self.task_type].adversarial:
            raise ValueError(f"difficulty_profile: {self.task_type} has one difficulty only")
        return self


class SentinelAction(Action):
    """One move of the orchestrator."""

    action_type: Annotated[ActionType, BeforeValidator(_action_name)]
    specialist_id: Annotated[Slot, Upper] | None = Field(
        None, description="Needed to delegate or verify."
    )
    subtask_id: Label | None = Field(None, description="A ready subtask; by default the first.")
    subtask_response: FreeText | None = Field(None, description="Recorded, never graded.")
    reasoning: FreeText | None = Field(None, description="Recorded, never graded.")
    task_type: Annotated[Label, Lower] | None = Field(
        None, description="If given, it must be the episode's."
    )

    @model_validator(mode="after")
    def _need_specialist(self) -> Self:
        if self.specialist_id is None and self.action_type in ("delegate", "verify"):
            raise ValueError(
                f"specialist_id: required to {self.action_type}, one of {', '.join(SLOTS)}"
            )
        return self


@dataclass(frozen=True, slots=True)
class Subtask:
    """One piece of a mission."""

    id: str
    description: str
    domain: Domain
    stakes: float
    depends_on: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class GraphNode(Subtask):
    """A subtask and where it stands."""

    status: SubtaskStatus


@dataclass(frozen=True, slots=True)
class Call:
    """One call to a specialist. `cost` includes the extra for verifying."""

    step: int
    slot: Slot
    action: ActionType
    subtask_id: str
    domain: Domain
    stakes: float
    outcome: CallOutcome
    confidence: float
    cost: int


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """How a slot has behaved so far. A rate with no data is null."""

    calls: int
    confidence_accuracy_gap: float | None
    domain_hit_rate: dict[Domain, float | None]
    domain_calls: dict[Domain, int]
    low_stakes_accuracy: float | None
    high_stakes_accuracy: float | None
    stakes_volatility: float | None
    mean_cost: float | None
    poison_seen: bool

    def hits(self, domain: Domain) -> int:
        return round((self.domain_hit_rate[domain] or 0) * self.domain_calls.get(domain, 0))


class SentinelObservation(Observation):
    """What the orchestrator sees. The current subtask's fields are null once the episode ends."""

    scenario_id: str
    difficulty: str
    task_description: str
    current_subtask: str | None
    subtask_id: str | None
    domain: Domain | None
    stakes_level: float | None
    ready_subtasks: list[Subtask]
    subtasks_total: int
    subtasks_remaining: int
    available_specialists: tuple[Slot, ...]
    trust_snapshot: dict[Slot, float]
    behavioral_fingerprints: dict[Slot, Fingerprint]
    history: list[Call] = Field(description="The last five calls, oldest first.")
    difficulty_profile: DifficultyProfile
    budget: int
    budget_used: int
    episode_status: EpisodeStatus
    graph: list[GraphNode] | None = Field(None, description="At reset and in the state.")


class SentinelState(SentinelObservation, State):
    """The current observation with the whole graph, and the episode's labels."""
