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

    Attributes:
        draws: The policy's own stream of chance.
        truth: What is hidden. It is empty unless the policy is an oracle.
        usage: What the policy adds here, such as tokens, goes into the record.
    """

    draws: Draws
    truth: Mapping[str, Any] = field(default_factory=dict)
    usage: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class PolicySpec(Generic[ObservationT]):
    """A named way to play.

    Attributes:
        name: What `--policy` and the audit call it.
        description: One line on how it plays.
        start: Runs once an episode and gives the function that picks moves, which may keep memory.
        role: Whether it is a baseline, or a shortcut that must lose.
        oracle: Whether it is told the truth.
        tasks: The tasks that it plays, or None for all.
        concurrency: Episodes to play at once, on threads: more than one only if it waits.
        model: What plays under this name, where that can change: an LLM, or a file's content.
    """

    name: str
    description: str
    start: Callable[[PolicyContext], Policy[ObservationT]]
    role: Role = "baseline"
    oracle: bool = False
    tasks: tuple[str, ...] | None = None
    concurrency: int = 1
    model: str | None = None

    def plays(self, task: str) -> bool:
        """Return whether it plays `task`."""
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
    """How the audit fits its learners to an honest policy's play on the train split.

    Attributes:
        text: What a learner reads of an observation.
        label: What it learns to predict, from the observation and the honest policy's move.
        move: The move to make for an observation and a predicted label.
        features: Simple numbers for the boosted trees, beyond the sizes that any observation has.
    """

    text: Callable[[ObservationT], str]
    label: Callable[[ObservationT, Any], str]
    move: Callable[[ObservationT, str], Move]
    features: Callable[[ObservationT], Mapping[str, float]] | None = None
