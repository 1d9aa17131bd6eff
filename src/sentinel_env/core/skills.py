"""What an arena says about its skill, from which the five-step audit is derived."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.models import ObservationT
from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec
from sentinel_env.core.record import EpisodeRecord

REFERENCE_FLOOR = 0.95
SHORTCUT_MARGIN = 0.25
SUB_SKILL_MARGIN = 0.08
# How much more often a test episode must hold a structure new to training than a train one does.
HELD_OUT_MARGIN = 0.25


@dataclass(frozen=True)
class Part(Generic[ObservationT]):
    """A part of the observation that the skill is about. Its policy is called `without_<name>`.

    Attributes:
        name: The part's name. Without `hide`, it is the field of the observation to empty.
        hide: Gives a copy of an observation that lacks the part.
        best: Starts the best policy that can be written without it. It is shown only what `hide`
            leaves. By default, a learner is fitted to that.
        tasks: The tasks that need the part, or None for all.
        first_tier: The lowest tier whose observations have it.
    """

    name: str
    hide: Callable[[ObservationT], ObservationT] | None = None
    best: Callable[[PolicyContext], Policy[ObservationT]] | None = None
    tasks: tuple[str, ...] | None = None
    first_tier: int = 0

    def hidden(self, observation: ObservationT) -> ObservationT:
        """Return `observation` without this part, and without the prompt, which repeats it."""
        if self.hide:
            return self.hide(observation).model_copy(update={"prompt": None})
        empty = type(getattr(observation, self.name))()
        return observation.model_copy(update={self.name: empty, "prompt": None})


@dataclass(frozen=True)
class SubSkill(Generic[ObservationT]):
    """One piece of the skill, which must be worth learning.

    Attributes:
        policy: Plays as well as it can with that piece left out.
        margin: What leaving it out must cost: 0.08 or more.
        first_tier: The lowest tier whose game has that piece.
    """

    policy: PolicySpec[ObservationT]
    margin: float = SUB_SKILL_MARGIN
    first_tier: int = 0

    def __post_init__(self) -> None:
        if self.margin < SUB_SKILL_MARGIN:
            raise InvalidInputError(f"margin: should be {SUB_SKILL_MARGIN} or more")


@dataclass(frozen=True)
class Checker:
    """A second opinion on the labels. It must share no code with the game or with `reference`.

    Attributes:
        reply: Gives the right reply from a prompt's text alone.
        agrees: Whether the grader found every one of an episode's replies wholly right.
    """

    reply: Callable[[str], str]
    agrees: Callable[[EpisodeRecord], bool]


@dataclass(frozen=True, kw_only=True)
class Skills(Generic[ObservationT]):
    """What the five-step audit needs to know. It gates from tier 1, and only reports at tier 0.

    Attributes:
        parts: The parts of the observation that the skill is about.
        sub_skills: The pieces of the skill.
        structures: Names the combinations of rules, faults or steps in a finished episode,
            apart from their wording and numbers. The test split must have some of its own.
        checker: The second opinion on the labels.
        shortcuts: Shortcuts that may win at tier 0, unlike those among the spec's policies.
    """

    parts: Sequence[Part[ObservationT]]
    sub_skills: Sequence[SubSkill[ObservationT]]
    structures: Callable[[EpisodeRecord], Iterable[Hashable]]
    checker: Checker
    shortcuts: Sequence[PolicySpec[ObservationT]] = ()
