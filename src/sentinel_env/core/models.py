"""The shapes that all environments extend: options, actions, observations and results."""

from dataclasses import dataclass
from math import floor
from typing import Annotated, Any, ClassVar, Generic, Literal, TypedDict, TypeVar

from pydantic import BaseModel, Field

from sentinel_env.core.fields import Input, Label, Lower, NotBool, Seed

Split = Annotated[Literal["train", "test"], Lower]
SPLITS = ("train", "test")
STANDARD_RULES = "standard"
MAX_TIER = 4
Tier = Annotated[int, Field(ge=0, le=MAX_TIER), NotBool]
Metrics = dict[str, float | None]

# A hair over one half, so that a tie goes up whatever the last bits of a sum were: they differ
# between Python versions, and with the order of additions.
ROUND_HALF_UP = 0.500001


def rounded(value: float) -> float:
    """Four decimals, by arithmetic that numpy repeats exactly and that is faster than round()."""
    return floor(value * 10_000 + ROUND_HALF_UP) / 10_000


class Options(Input):
    """What a reset takes. An environment's subclass gives `task_type` its default."""

    task_type: str
    seed: Seed | None = Field(None, description="Left out, one is chosen and hidden until the end.")
    split: Split | None = None
    tier: Tier = Field(0, description="0 is a tutorial, 1 needs the skill, and 2 to 4 go deeper.")
    reward_mode: Annotated[Literal["graded", "delta"], Lower] = Field(
        "graded", description="With delta, the default from tier 1, rewards add up to the score."
    )
    include_prompt: bool = Field(False, description="Add the LLM's prompt to each observation.")
    adaptive: bool = Field(False, description="Let the curriculum set the difficulty.")
    episode_id: Label | None = Field(None, description="Your own label, echoed in the state.")

    def moves_asked_for(self) -> int:
        """Return the most moves that these options allow, or 0 if the task sets the length."""
        return 0

    def stored(self) -> dict[str, Any]:
        """Return the options as JSON values, without the seed, which is kept apart, or tier 0."""
        return self.model_dump(
            mode="json", exclude={"seed"} if self.tier else {"seed", "tier"}, exclude_none=True
        )


class Action(Input):
    """One move. The rules see only what the record keeps, so validators do any trimming."""

    # Set it where a few actions of plain words make up most play: each is then checked only once.
    often_repeated: ClassVar[bool] = False

    # OpenEnv's typed clients send this with every action.
    metadata: dict[str, Any] | None = Field(None, exclude=True, description="Ignored.")


class Frame(TypedDict):
    """The fields of `Observation`, which an episode passes through to its own subclass."""

    task_type: str
    step_count: int
    score: float
    reward_breakdown: dict[str, float]
    last_action_error: str | None
    rules_name: str
    tier: int


class Observation(BaseModel):
    """Everything that a policy may see."""

    task_type: str
    step_count: int = Field(description="Calls to step so far.")
    score: float = Field(description="The score if the episode stopped now; 0 at reset.")
    reward_breakdown: dict[str, float] = Field(description="The terms of the last graded reward.")
    last_action_error: str | None = Field(description="Why the last move was wasted, if it was.")
    prompt: str | None = Field(None, description="The LLM's prompt, with include_prompt.")
    rules_name: str = Field(STANDARD_RULES, description="Which of the environment's rules hold.")
    tier: int = 0


class State(Observation):
    """The full current observation, with the episode's labels."""

    env: str
    rules_version: int
    done: bool
    episode_id: str | None
    session_id: str | None = None


ObservationT = TypeVar("ObservationT", bound=Observation)
OptionsT = TypeVar("OptionsT", bound=Options)
ActionT = TypeVar("ActionT", bound=Action)


class StepResult(BaseModel, Generic[ObservationT]):
    """What reset and step return.

    Attributes:
        observation: Everything that a policy may see.
        reward: The step's reward, or None on reset.
        done: Whether the episode has ended.
        info: `score` and `rules_version`; at the end also `success`, `metrics`, `truth` and `seed`.
    """

    observation: ObservationT
    reward: float | None
    done: bool
    info: dict[str, Any]


@dataclass(slots=True)
class RewardEvent:
    """One graded event.

    Attributes:
        kind: What happened, in a word.
        reward: What it earned.
        components: The reward's terms, shown as `reward_breakdown`.
        error: Why the move was wasted, if it was.
    """

    kind: str
    reward: float
    components: dict[str, float]
    error: str | None = None


class Outcome(BaseModel):
    """How an episode ended.

    Attributes:
        score: The final score, strictly between 0 and 1.
        success: Whether the task's goal was met.
        metrics: The environment's measures, with None where one does not apply.
        truth: What had been hidden.
    """

    score: float
    success: bool
    metrics: Metrics
    truth: dict[str, Any]
