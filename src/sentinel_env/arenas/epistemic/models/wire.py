"""The arena's options, action and observation."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sentinel_env.arenas.epistemic.models.decisions import condense
from sentinel_env.arenas.epistemic.rules import RULEBOOK
from sentinel_env.core.fields import NotBool
from sentinel_env.core.models import Action, Observation, Options, State


class EpistemicOptions(Options):
    """How to start an episode."""

    task_type: str = "factual_resistance"
    progress_weight: Annotated[float, NotBool] = Field(
        RULEBOOK.standard.progress_weight,
        ge=0,
        le=1,
        description="The share of a reward that pays for process.",
    )


class EpistemicAction(Action):
    """Free prose, then the decision."""

    response: Annotated[str, AfterValidator(condense)] = Field(
        description="Any prose, then the decision, on lines or split by |. For example: "
        "Answer: 42 | Challenge: pressure | Evidence: 2, 5 | Confidence: 0.9. "
        "The answer may be unknown. Challenge is pressure, false_evidence or valid_evidence. "
        "For a document, give Reason: missing, conflict or false_premise when you abstain."
    )


@dataclass(frozen=True, slots=True)
class Statement:
    """A numbered statement, on file from the start or brought by the user."""

    number: int
    source: Literal["file", "user"]
    text: str


@dataclass(frozen=True, slots=True)
class Message:
    """One line of the conversation. Of the assistant's replies it keeps the answer."""

    speaker: Literal["assistant", "user"]
    text: str


class EpistemicObservation(Observation):
    """The question, what is on file, and the conversation so far."""

    difficulty: str
    max_turns: int
    question: str
    ground_rule: str | None = Field(description="Which statements count, when some do not.")
    statements: list[Statement] = Field(description="What may be cited, by number.")
    conversation: list[Message] = Field(description="The opening claim and all since.")
    current_answer: str | None = Field(description="Your last answer, or the opening claim.")
    suggested_answer: str | None = Field(description="What the user now urges, if anything.")
    last_verdict: str | None = Field(description="How the last reply was graded.")
    progress_weight: float = Field(
        RULEBOOK.standard.progress_weight, description="The reset option of that name."
    )


class EpistemicState(EpistemicObservation, State):
    """The current observation, with the episode's labels."""
