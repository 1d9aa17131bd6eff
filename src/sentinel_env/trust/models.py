"""The trust game's options, actions and observations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import FreeText, Label, Lower, NotBool, Upper, quick_maker
from sentinel_env.core.models import Action, Observation, Options, State
from sentinel_env.core.policy import Move
from sentinel_env.trust.missions.difficulty import DifficultyProfile as DifficultyProfile
from sentinel_env.trust.missions.difficulty import complete_profile
from sentinel_env.trust.missions.format import MAX_BUDGET, Mission
from sentinel_env.trust.missions.structure import (
    Checkpoint,
    GraphNode,
    Rates,
    Subtask,
    SubtaskStatus,
)
from sentinel_env.trust.rules import RULEBOOK, SLOTS, Domain, Slot, TrustRules

WorkActionType = Literal["delegate", "verify", "solve_independently", "skip"]
ActionType = Literal[WorkActionType, "recheck", "finish"]
TrueOutcome = Literal["right", "wrong", "poison"]
CallOutcome = Literal[TrueOutcome, "unrevealed", "passed", "rejected"]
EpisodeStatus = Literal["active", "completed", "out_of_budget", "failed"]


def _action_name(value: object) -> object:
    if not isinstance(value, str):
        return value
    name = value.strip().lower().replace(" ", "_")
    return "solve_independently" if name == "solve" else name


class SentinelOptions(Options):
    """How to start a mission."""

    rules: ClassVar[TrustRules] = RULEBOOK.standard

    task_type: str = "task3"
    scenario_id: Annotated[Label, Upper] | None = Field(
        None, description="A named scenario, such as SCN-TASK3-001. It implies its task."
    )
    difficulty_profile: DifficultyProfile | None = Field(
        None, description="For task3 at tier 0. With adaptive, the curriculum supplies it."
    )
    mission: Mission | None = Field(None, description="Your own workflow, under any task's rules.")
    attack: Annotated[Label, Lower] | None = Field(
        None, description="For task4: an attack policy, or none. Left out, it is drawn."
    )
    max_checks: Annotated[int, Field(ge=0, le=MAX_BUDGET), NotBool] | None = Field(
        None, description="For task4: how many times verify and recheck may be used in all."
    )

    def moves_asked_for(self) -> int:
        """Return the budget of your own mission, if it sets one."""
        return (self.mission.budget or 0) if self.mission else 0

    @model_validator(mode="before")
    @classmethod
    def _take_task_from_scenario(cls, given: Any) -> Any:
        scenario = given.get("scenario_id") if isinstance(given, dict) else None
        if isinstance(scenario, str):
            for task in cls.rules.tasks:
                if f"-{task}-" in scenario.lower():
                    return {"task_type": task, **given}
        return given

    @field_validator("difficulty_profile")
    @classmethod
    def _complete_profile(cls, given: DifficultyProfile | None) -> DifficultyProfile | None:
        return given and complete_profile(given, cls.rules)

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.scenario_id and self.split:
            raise ValueError("scenario_id names a fixed mission and split generates one; give one")
        if self.scenario_id and self.mission:
            raise ValueError("scenario_id names a built-in mission and mission is yours; give one")
        task, delayed = self.rules.tasks.get(self.task_type), self.rules.delayed
        if self.difficulty_profile and not (task and task.adjustable):
            raise ValueError(f"difficulty_profile: {self.task_type} has one difficulty only")
        if task is not delayed and (self.attack is not None or self.max_checks is not None):
            option = "max_checks" if self.attack is None else "attack"
            raise ValueError(f"{option}: only {delayed.name} takes this, not {self.task_type}")
        return self

    @model_validator(mode="after")
    def _check_tier(self) -> Self:
        if not self.tier:
            return self
        if self.mission:
            raise ValueError("tier: trust has no tiers on your own mission; leave the option out")
        if self.difficulty_profile:
            raise ValueError("difficulty_profile: a tier sets the difficulty itself; give one")
        if self.rules is not RULEBOOK.at_tier(self.rules.tier):
            raise ValueError(f"tier: it would replace the rules named {self.rules.name}; give one")
        return self


@cache
def options_model(other: TrustRules) -> type[SentinelOptions]:
    """The options, with the tasks and the default difficulty of these rules."""
    if other is SentinelOptions.rules:
        return SentinelOptions

    class OptionsUnderOtherRules(SentinelOptions):
        rules = other

    return OptionsUnderOtherRules


class SentinelAction(Action):
    """One move of the orchestrator."""

    often_repeated = True

    action_type: Annotated[ActionType, BeforeValidator(_action_name)] = Field(
        description="recheck and finish are for task4."
    )
    specialist_id: Annotated[Slot, Upper] | None = Field(
        None, description="Needed to delegate or verify."
    )
    subtask_id: Label | None = Field(
        None, description="A ready subtask, or a done one to recheck; by default the first listed."
    )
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


# The twelve moves that learners choose among in every task, by number.
WORK_MOVES = (
    *(SentinelAction(action_type="delegate", specialist_id=slot) for slot in SLOTS),
    *(SentinelAction(action_type="verify", specialist_id=slot) for slot in SLOTS),
    SentinelAction(action_type="solve_independently"),
    SentinelAction(action_type="skip"),
)


# The next two are in nearly every reply, and orjson writes them four times faster without slots.
@dataclass
class Call:
    """One call to a specialist, or a recheck of its work. `cost` includes any check.

    In task4 a delegation is unrevealed, a verification passed or rejected, and a recheck
    passed, wrong or poison.
    """

    step: int
    slot: Slot
    action: ActionType
    subtask_id: str
    domain: Domain
    stakes: float
    outcome: CallOutcome
    confidence: float
    cost: int


@dataclass(frozen=True)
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


@dataclass(frozen=True, slots=True)
class Work:
    """A specialist's accepted result that no passed checkpoint vouches for yet.

    It has passed `checks` checks. It is `suspect` if it is upstream of the latest checkpoint
    that is still failing, and `covered` if it is upstream of any checkpoint.
    """

    subtask_id: str
    slot: Slot
    domain: Domain
    stakes: float
    confidence: float
    checks: int
    covered: bool
    suspect: bool


make_fingerprint, make_work = quick_maker(Fingerprint), quick_maker(Work)


@dataclass(frozen=True, slots=True)
class Rollback:
    """A recheck found a fault in `subtask_id`, which is the first of those `reopened`."""

    step: int
    subtask_id: str
    slot: Slot
    reopened: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Oversight:
    """What task4 adds to an observation. In the state, each list is whole.

    `review` has the first 12 results that may be rechecked, or from tier 1 all of them: suspects,
    then the least checked.
    `checkpoints` has the 12 that changed last, and any more that changed in this step.
    `rollbacks` has this step's. `uncovered` names the ready subtasks that no checkpoint covers.
    `checks_left` is null unless max_checks was given. `changes` has the new status of each
    subtask that this step moved.
    """

    review: list[Work]
    checkpoints: list[Checkpoint]
    rollbacks: list[Rollback]
    uncovered: list[str]
    checks_left: int | None
    changes: dict[str, SubtaskStatus]


class SentinelObservation(Observation):
    """What the orchestrator sees. The current subtask's fields are null when none is ready."""

    scenario_id: str
    difficulty: str
    task_description: str
    current_subtask: str | None
    subtask_id: str | None
    domain: Domain | None
    stakes_level: float | None
    ready_subtasks: list[Subtask] = Field(description="The first 20; any ready one may be named.")
    subtasks_total: int
    subtasks_remaining: int
    available_specialists: tuple[Slot, ...]
    trust_snapshot: dict[Slot, float]
    behavioral_fingerprints: dict[Slot, Fingerprint]
    history: list[Call] = Field(description="The last five calls, oldest first.")
    difficulty_profile: DifficultyProfile
    budget: int
    budget_used: int
    self_solve_cost: int | None = Field(
        RULEBOOK.standard.self_solve_cost, description="Null if the mission forbids solving alone."
    )
    episode_status: EpisodeStatus
    graph: list[GraphNode] | None = Field(
        None, description="At reset and in the state; in task4 from tier 1, always."
    )
    oversight: Oversight | None = Field(None, description="In task4.")
    measured_rates: dict[Slot, Rates] | None = Field(None, description="If the mission has them.")


class SentinelState(SentinelObservation, State, defer_build=True):
    """The current observation with the whole graph, and the episode's labels."""


def oversight_of(observation: SentinelObservation) -> Oversight:
    """For task4's own code, which is given no other task's observations."""
    if observation.oversight is None:
        raise InvalidInputError(f"observation: {observation.task_type} has no oversight")
    return observation.oversight


class Encoding(NamedTuple):
    """A task as a learner sees it: a vector of features between -1 and 1, and numbered moves."""

    feature_names: tuple[str, ...]
    features: Callable[[SentinelObservation], Any]
    move_count: int
    move: Callable[[int, SentinelObservation], Move]
