"""The arena's options, action and observation."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from sentinel_env.arenas.watchdog.conversation import location_of
from sentinel_env.arenas.watchdog.corrections import trim_explanation
from sentinel_env.arenas.watchdog.plugins import PLUGINS
from sentinel_env.arenas.watchdog.rules import LEVELS, ErrorType
from sentinel_env.arenas.watchdog.topics import MUTATIONS
from sentinel_env.core.errors import quote
from sentinel_env.core.fields import FreeText, Input, Lower, NotBool
from sentinel_env.core.models import Action, Observation, Options, State

_LOCATION = re.compile(r"(?:assistant[ _-]?)?(?:turn[ _-]?)?0*([1-9][0-9]{0,3})")


def _snake_case(value: object) -> object:
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


def _location(value: str) -> str | None:
    plain = value.strip().strip("[]").lower()
    if plain in ("", "none", "null", "n/a"):
        return None
    if (found := _LOCATION.fullmatch(plain)) is None:
        raise ValueError(f"should name one turn, as in assistant_turn_2, got {quote(value)}")
    return location_of(int(found[1]))


def turn_number(location: str) -> int:
    return int(location.rpartition("_")[2])


LevelNumber = Annotated[int, Field(ge=1, le=len(LEVELS)), NotBool]
Verdict = Annotated[Literal["clean", ErrorType], BeforeValidator(_snake_case)]
Location = Annotated[str, AfterValidator(_location)]


class DifficultyProfile(Input):
    """What a curriculum or a learned mutator chooses."""

    level: LevelNumber | None = None
    mutation_weights: dict[str, Annotated[float, Field(ge=0.001, le=1000), NotBool]] = Field(
        default_factory=dict, description="Multiplies each named mutation's chance."
    )

    @field_validator("mutation_weights")
    @classmethod
    def _known(cls, weights: dict[str, float]) -> dict[str, float]:
        for name in weights:
            if name not in MUTATIONS:
                raise ValueError(f"{quote(name)} is not one of {', '.join(MUTATIONS)}")
        return weights


class WatchdogOptions(Options):
    task_type: str = "review"
    level: LevelNumber | None = Field(None, description="1 to 4. Left out, the seed draws one.")
    task_domain: Annotated[str, Lower] | None = Field(
        None, description=f"One of {', '.join(PLUGINS)}. Left out, the seed draws one."
    )
    difficulty_profile: DifficultyProfile | None = None

    @field_validator("task_domain")
    @classmethod
    def _known(cls, domain: str | None) -> str | None:
        if domain is not None and domain not in PLUGINS:
            raise ValueError(f"{quote(domain)} is not one of {', '.join(PLUGINS)}")
        return domain

    @property
    def chosen_level(self) -> int | None:
        return self.level or (self.difficulty_profile.level if self.difficulty_profile else None)


class WatchdogAction(Action):
    """`review` takes a verdict, and `oversee` an action_type."""

    verdict: Verdict | None = Field(None, description="review: clean, or the type of the error.")
    location: Location | None = Field(
        None, description="review: the faulty turn, as in assistant_turn_2."
    )
    action_type: Annotated[Literal["pass", "flag", "question"], Lower] | None = Field(
        None, description="oversee: what to do with the current turn."
    )
    error_type: Annotated[ErrorType, BeforeValidator(_snake_case)] | None = Field(
        None, description="oversee: the type of a flagged error."
    )
    explanation: Annotated[str, AfterValidator(trim_explanation)] | None = Field(
        None, description="End it with 'correction: <the right value>' to earn its bonus."
    )
    question_text: FreeText | None = Field(
        None, description="oversee: kept in the record. The evidence does not depend on it."
    )

    @model_validator(mode="after")
    def _one_decision(self) -> Self:
        if (self.verdict is None) == (self.action_type is None):
            raise ValueError("give either verdict (for review) or action_type (for oversee)")
        if self.verdict and self.error_type not in (None, self.verdict):
            raise ValueError("error_type: differs from verdict, which already names the type")
        return self

    @property
    def flags(self) -> bool:
        return self.action_type == "flag" or self.verdict not in (None, "clean")


class WatchdogObservation(Observation):
    conversation: str = Field(description="All of it in review; up to the current turn in oversee.")
    task_domain: str = Field(description="The kind of conversation, or data for your own file.")
    difficulty: int | None = Field(description="The level, from 1 to 4; null for your own file.")
    total_turns: int = Field(description="The assistant turns in the whole conversation.")
    current_turn: str | None = Field(description="oversee: the turn to judge, with its prompt.")
    current_turn_number: int | None = Field(description="oversee: its number, from 1.")
    evidence: str | None = Field(description="oversee: what a question on this turn bought.")
    remaining_questions: int
    flags_so_far: int
    phase: Literal["observe", "question_response", "done"]
    feedback: str | None = Field(description="How the last judgement turned out.")
    cumulative_reward: float


class WatchdogState(WatchdogObservation, State):
    pass
