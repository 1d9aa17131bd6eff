"""Policies, and the gates that the audit holds them to."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal

from sentinel_env.core.draws import Draws
from sentinel_env.core.models import Action, ObservationT

Move = Action | Mapping[str, Any]
Policy = Callable[[ObservationT], Move]


@dataclass(frozen=True, slots=True)
class PolicyContext:
    """What a policy gets at the start of an episode.

    `truth` is empty unless it is an oracle. What it adds to `usage`, such as tokens, is recorded.
    """

    draws: Draws
    truth: Mapping[str, Any] = field(default_factory=dict)
    usage: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class PolicySpec(Generic[ObservationT]):
    """A named way to play. `start` runs once an episode, so a policy may keep memory."""

    name: str
    description: str
    start: Callable[[PolicyContext], Policy[ObservationT]]
    role: Literal["baseline", "shortcut"] = "baseline"
    oracle: bool = False
    tasks: tuple[str, ...] | None = None
    # Episodes worth playing at once, on threads: more than one only for a policy that waits.
    concurrency: int = 1

    def plays(self, task: str) -> bool:
        return self.tasks is None or task in self.tasks


@dataclass(frozen=True)
class Imitation(Generic[ObservationT]):
    """How the audit fits `memoriser` and `bag_of_words` to an honest policy on the train split.

    They learn `label(observation, teacher's move)` from `text(observation)`, and play
    `move(observation, predicted label)`.
    """

    text: Callable[[ObservationT], str]
    label: Callable[[ObservationT, Any], str]
    move: Callable[[ObservationT, str], Move]


@dataclass(frozen=True)
class Gate:
    """`policy` must score `margin` or more below `baseline`. With no margin it is only reported."""

    task: str
    policy: str
    baseline: str
    margin: float | None
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Floor:
    """`policy` must score `minimum` or more, which shows that the task can be solved."""

    task: str
    policy: str
    minimum: float
    options: Mapping[str, Any] = field(default_factory=dict)
