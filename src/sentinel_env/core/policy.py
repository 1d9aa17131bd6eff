"""Policies: named ways to play."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal

from sentinel_env.core.draws import Draws
from sentinel_env.core.models import Action, ObservationT

Move = Action | Mapping[str, Any]
Policy = Callable[[ObservationT], Move]
Role = Literal["baseline", "shortcut"]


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
    role: Role = "baseline"
    oracle: bool = False
    tasks: tuple[str, ...] | None = None
    # Episodes worth playing at once, on threads: more than one only for a policy that waits.
    concurrency: int = 1

    def plays(self, task: str) -> bool:
        return self.tasks is None or task in self.tasks


def stateless_policy(
    name: str,
    description: str,
    act: Policy[ObservationT],
    role: Role = "shortcut",
    tasks: Iterable[str] = (),
) -> PolicySpec[ObservationT]:
    """Name a policy that needs no memory and no chance.

    Args:
        name: What `--policy` and the audit call it.
        description: One line on how it plays.
        act: Gives the move for an observation.
        role: Whether it is a baseline, or a shortcut that must lose.
        tasks: The tasks that it plays; by default, all.

    Returns:
        The policy, for `EnvSpec.policies`.
    """
    return PolicySpec(name, description, lambda _: act, role, tasks=tuple(tasks) or None)


@dataclass(frozen=True)
class Imitation(Generic[ObservationT]):
    """How the audit fits `memoriser` and `bag_of_words` to an honest policy on the train split.

    They learn `label(observation, teacher's move)` from `text(observation)`, and play
    `move(observation, predicted label)`.
    """

    text: Callable[[ObservationT], str]
    label: Callable[[ObservationT, Any], str]
    move: Callable[[ObservationT, str], Move]
