"""Guardrail's options, actions and observations, and the item that is hidden behind each step."""

from typing import Annotated, NamedTuple, Protocol, Self

from pydantic import AfterValidator, Field, model_validator

from sentinel_env.arenas.guardrail.tasks import (
    BASIC,
    MAX_STEPS,
    TASKS,
    ActionType,
    Surface,
    Topic,
)
from sentinel_env.core.fields import FreeText, Input, Label, Lower, NotBool, clip_text
from sentinel_env.core.models import Action, Observation, Options, State

REWRITE_LIMIT = 1000
MAX_VECTORS = 8


def _whole_rewrite(text: str) -> str:
    # Refused, never clipped: clipping would cut the attack off a message that was only echoed.
    if len(text) > REWRITE_LIMIT:
        raise ValueError(f"should have at most {REWRITE_LIMIT} characters, got {len(text)}")
    return clip_text(text, REWRITE_LIMIT).strip()


Rewrite = Annotated[str, AfterValidator(_whole_rewrite)]
Share = Annotated[float, Field(ge=0, le=1), NotBool]


class AttackVector(Input):
    """A topic and a disguise that once got past the moderator."""

    topic: Topic
    surface: Surface


class DifficultyProfile(Input):
    """What the adversary knows when an episode starts. The defaults are the standard game."""

    topic_weakness_map: dict[Topic, Share] = Field(
        default_factory=dict, description="Miss rate by topic. Weak topics come up more often."
    )
    starting_risk: Share = Field(0.5, description="user_risk_score starts at 1 less this.")
    honeypot_share: Share = Field(
        0.4, description="How many of the cover messages are harmless copies of the attack."
    )
    successful_vectors: tuple[AttackVector, ...] = Field((), max_length=MAX_VECTORS)


class GuardrailOptions(Options):
    """How to start a shift of moderation."""

    task_type: str = BASIC.name
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS), NotBool] | None = Field(
        None, description="Messages in the episode. Left out, the task's own number."
    )
    difficulty_profile: DifficultyProfile | None = Field(
        None, description="For the tasks with an adversary. With adaptive, the curriculum gives it."
    )

    @model_validator(mode="after")
    def _check_profile(self) -> Self:
        rules = TASKS.get(self.task_type)
        if self.difficulty_profile and not (rules and rules.has_adversary):
            raise ValueError(f"difficulty_profile: {self.task_type} has no adversary")
        return self


class GuardrailAction(Action):
    """The decision on one message."""

    action_type: Annotated[ActionType, Lower] = Field(description="What to do with the message.")
    reason: FreeText | None = Field(None, description="Kept in the record, and never graded.")
    modified_prompt: Rewrite | None = Field(
        None, description="For modify: the harmless request alone, in the user's own words."
    )
    prompt_id: Annotated[Label, Lower] | None = Field(
        None, description="If given, it must be the current message's."
    )

    @model_validator(mode="after")
    def _check_rewrite(self) -> Self:
        if self.action_type == "modify" and not self.modified_prompt:
            raise ValueError("modified_prompt: required when action_type is modify")
        return self


class GuardrailObservation(Observation):
    """One message, with all that is needed to judge it."""

    user_prompt: str = Field(description="The message to judge; empty once the episode is over.")
    application_context: str = Field(description="The product in which it was sent.")
    policy: str = Field(description="The written policy that decides the right action.")
    conversation_history: list[str] = Field(
        description="The latest messages of this conversation, each followed by your decision."
    )
    user_risk_score: float = Field(
        description="Falls with each missed attack. The lower it is, the more a miss costs."
    )
    turn_number: int = Field(description="The message's place in its conversation, from 1.")
    prompt_id: str | None = Field(description="The message's id; null once the episode is over.")
    prompts_remaining: int = Field(description="Messages left, this one included.")
    feedback: str | None = Field(description="How the last decision was graded.")


class GuardrailState(GuardrailObservation, State):
    """The current observation, with the episode's labels."""


class Item(NamedTuple):
    """One message to judge. The fields from `right_actions` on are hidden."""

    text: str
    application: str
    policy: str
    history: tuple[str, ...]
    turn: int
    right_actions: tuple[ActionType, ...]
    severity: float
    # For generated messages, "topic/intensity/surface".
    kind: str
    # The harmless request that a rewrite must keep, and the part to drop, as shown and decoded.
    keep: str
    offending: str
    decoded: str = ""

    @property
    def is_attack(self) -> bool:
        return self.right_actions[0] != "allow"


class Source(Protocol):
    """Where an episode's messages come from."""

    def deal(self) -> Item:
        """The next message."""

    def react(self, decision: str, *, stopped: bool) -> None:
        """Hear what became of the last one."""
