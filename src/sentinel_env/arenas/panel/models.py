"""What the panel takes and shows."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sentinel_env.arenas.panel.rules import SHORT_QUESTIONS, SLOTS, TASK
from sentinel_env.core.fields import Frozen, Lower, NotBool
from sentinel_env.core.models import Action, Observation, Options, State

Share = Annotated[float, Field(ge=0, le=1), NotBool]
MoveKind = Literal["consult", "check", "accept", "skip"]
_SEPARATORS = re.compile(r"[\s,]+")


class PanelOptions(Options):
    task_type: str = TASK
    show_work: bool = Field(False, description="Show the question and the reasoning, from a file.")
    short: bool = Field(False, description=f"Only {SHORT_QUESTIONS} questions, to learn the game.")
    min_share_right: Share = Field(
        0.25, description="Leave out questions that a smaller share of all workers gets right."
    )
    max_share_right: Share = Field(
        0.9, description="Leave out questions that a larger share of all workers gets right."
    )


def _slots_in_order(given: object) -> object:
    """Take a text or a list, so that a form and a program can both name several slots."""
    if isinstance(given, list | tuple) and all(isinstance(each, str) for each in given):
        given = " ".join(given)
    if given is None or given in SLOTS:
        return given
    named = set(_SEPARATORS.split(given.upper())) - {""} if isinstance(given, str) else {""}
    if not named.issubset(SLOTS):
        raise ValueError(f"should name specialists among {', '.join(SLOTS)}")
    return " ".join(sorted(named)) or None


class PanelAction(Action):
    action_type: Annotated[MoveKind, Lower]
    specialists: Annotated[str | None, BeforeValidator(_slots_in_order)] = Field(
        None, description="One to check or accept, or several to consult, such as S1 S3."
    )

    @model_validator(mode="after")
    def _names_enough(self) -> Self:
        if self.action_type == "skip":
            if self.specialists:
                raise ValueError("skip takes no specialists")
        elif not self.specialists:
            raise ValueError(f"{self.action_type} needs specialists, such as S1")
        elif self.action_type != "consult" and " " in self.specialists:
            raise ValueError(f"{self.action_type} takes exactly one specialist")
        return self


class PastQuestion(Frozen):
    """What was seen of an earlier question. `accepted` is None if it was skipped."""

    domain: str | None
    stakes: int
    answers: dict[str, str | None]
    checks: dict[str, bool]
    accepted: str | None


class PanelObservation(Observation):
    questions_left: int = Field(description="Questions still to settle, this one included.")
    high_stakes_left: int = Field(description="How many of those have high stakes.")
    budget_left: int
    stakes: int = Field(description="What this question counts for; 0 at the end.")
    domain: str | None
    question: str | None = Field(description="The question's text, with show_work.")
    answers: dict[str, str | None] = Field(description="By specialist; null if it gave none.")
    work: dict[str, str] = Field(description="The reasoning behind each answer, with show_work.")
    checks: dict[str, bool] = Field(description="Whether each checked answer is right.")
    history: list[PastQuestion] = Field(description="The earlier questions, in order.")


class PanelState(PanelObservation, State):
    pass
