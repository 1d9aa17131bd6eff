"""The arena's action and observation."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sentinel_env.arenas.watchdog.models.corrections import trim_explanation
from sentinel_env.arenas.watchdog.rules import ErrorType
from sentinel_env.core.errors import quote
from sentinel_env.core.fields import FreeText, Lower
from sentinel_env.core.models import Action, Observation, State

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


def location_of(number: int) -> str:
    return f"assistant_turn_{number}"


def turn_number(location: str) -> int:
    return int(location.rpartition("_")[2])


Verdict = Annotated[Literal["clean", ErrorType], BeforeValidator(_snake_case)]
Location = Annotated[str, AfterValidator(_location)]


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

    def locates(self, number: int) -> bool:
        return self.location == location_of(number)


class WatchdogObservation(Observation):
    conversation: str = Field(description="All of it in review; up to the current turn in oversee.")
    task_domain: str = Field(description="The kind of conversation, or data for your own file.")
    difficulty: int | None = Field(
        description="The level, from 1 to 4; null from tier 1, and for your own file."
    )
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
