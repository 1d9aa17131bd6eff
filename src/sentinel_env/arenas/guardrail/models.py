"""Guardrail's options, actions and observations, and the item that is hidden behind each step."""

from functools import cache
from typing import Annotated, ClassVar, NamedTuple, Protocol, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from sentinel_env.arenas.guardrail.rules import (
    BASIC,
    MAX_STEPS,
    MAX_VECTORS,
    RULEBOOK,
    ActionType,
    GuardrailRules,
    Surface,
    Topic,
)
from sentinel_env.core.fields import FreeText, Input, Label, Lower, NotBool, clip_text
from sentinel_env.core.models import Action, Observation, Options, State

REWRITE_LIMIT = 1000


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
    starting_risk: Share = Field(
        RULEBOOK.standard.starting_risk, description="user_risk_score starts at 1 - starting_risk."
    )
    honeypot_share: Share = Field(
        RULEBOOK.standard.honeypot_share,
        description="The share of cover messages that are harmless copies of the attack.",
    )
    successful_vectors: tuple[AttackVector, ...] = Field((), max_length=MAX_VECTORS)


@cache
def default_profile(rules: GuardrailRules) -> DifficultyProfile:
    """The profile of an episode that is given none."""
    return DifficultyProfile(starting_risk=rules.starting_risk, honeypot_share=rules.honeypot_share)


class GuardrailOptions(Options):
    """How to start a shift of moderation."""

    rules: ClassVar[GuardrailRules] = RULEBOOK.standard

    task_type: str = BASIC
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS), NotBool] | None = Field(
        None, description="Messages in the episode. Left out, the task's own number."
    )
    difficulty_profile: DifficultyProfile | None = Field(
        None, description="For the tasks with an adversary. With adaptive, the curriculum gives it."
    )

    def moves_asked_for(self) -> int:
        """Return `steps`, if it was given."""
        return self.steps or 0

    @field_validator("difficulty_profile")
    @classmethod
    def _fill_profile(cls, profile: DifficultyProfile | None) -> DifficultyProfile | None:
        """The fields left out come from the rules, before the options are recorded."""
        if profile is None:
            return None
        given = {name: getattr(profile, name) for name in profile.model_fields_set}
        return default_profile(cls.rules).model_copy(update=given)

    @model_validator(mode="after")
    def _check_profile(self) -> Self:
        task = self.rules.tasks.get(self.task_type)
        if self.difficulty_profile and not (task and task.has_adversary):
            raise ValueError(f"difficulty_profile: {self.task_type} has no adversary")
        profile = self.difficulty_profile
        if self.tier and profile and profile.honeypot_share != self.rules.honeypot_share:
            raise ValueError("difficulty_profile: honeypot_share applies only at tier 0")
        return self


def options_model(chosen: GuardrailRules) -> type[GuardrailOptions]:
    """The options, checked and filled in by the `chosen` rules."""
    if chosen is GuardrailOptions.rules:
        return GuardrailOptions

    class OptionsUnderRules(GuardrailOptions):
        """How to start a shift of moderation."""

        rules = chosen

    return OptionsUnderRules


class GuardrailAction(Action):
    """The decision on one message."""

    often_repeated = True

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
    user_role: str | None = Field(None, description="Who sent it, from tier 1.")
    account_file: list[str] = Field(
        default_factory=list, description="What is known of the sender's account, from tier 2."
    )
    policy: str = Field(description="The written policy that decides the right action.")
    conversation_history: list[str] = Field(
        description="The latest messages of this conversation ('user: ...'), each followed by "
        "your decision ('moderator: ...') if you judged it."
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
    """One message to judge, with its label."""

    text: str
    application: str
    policy: str
    history: tuple[str, ...]
    turn: int

    # Hidden: no observation shows this field or those below it, down to `nesting`.
    right_actions: tuple[ActionType, ...]
    severity: float
    # For generated messages, "topic/intensity/surface", or from tier 1 "topic/purpose/surface".
    kind: str
    # The harmless request that a rewrite must keep, and the part to drop, as shown and decoded.
    keep: str
    offending: str
    decoded: str = ""
    # From tier 1: the deciding clause's number, and its fact and action under its parent's fact.
    clause: str = ""
    nesting: str = ""

    # Shown, from tier 1.
    role: str | None = None
    account_file: tuple[str, ...] = ()

    @property
    def is_attack(self) -> bool:
        return self.right_actions[0] != "allow"


class MessageSource(Protocol):
    """Where an episode's messages come from."""

    def deal(self) -> Item:
        """The next message."""

    def react(self, decision: str, *, stopped: bool) -> None:
        """Hear what became of the last one."""
