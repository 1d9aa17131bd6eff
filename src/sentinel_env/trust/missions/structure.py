"""What a mission is made of, whether it was generated or written by a user."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sentinel_env.core.fields import quick_maker
from sentinel_env.trust.rules import Domain, Slot

SubtaskStatus = Literal["blocked", "ready", "done", "lost"]


@dataclass(frozen=True, slots=True)
class Subtask:
    """One piece of a mission."""

    id: str
    description: str
    domain: Domain
    stakes: float
    depends_on: tuple[str, ...]


make_subtask = quick_maker(Subtask)


# Without slots, orjson writes it four times faster.
@dataclass
class GraphNode:
    """A subtask and where it stands."""

    id: str
    description: str
    domain: Domain
    stakes: float
    depends_on: tuple[str, ...]
    status: SubtaskStatus


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A build or test run. It runs whenever all of `after` are done; `step` is when it last did.

    It fails if any of them is wrong or built on wrong work. A rollback makes it pending again.
    """

    name: str
    after: tuple[str, ...]
    status: Literal["pending", "passed", "failed"] = "pending"
    step: int | None = None


@dataclass(frozen=True, slots=True)
class Rates:
    """A specialist's honest work. `confidence_gap` is how much less sure it is when wrong."""

    name: str
    cost: int
    accuracy: dict[Domain, float]
    confidence_gap: float

    def plain(self) -> dict[str, Any]:
        """What `asdict` gives, without its deep copies, which took 7% of an episode of task4."""
        return {
            "name": self.name,
            "cost": self.cost,
            "accuracy": dict(self.accuracy),
            "confidence_gap": self.confidence_gap,
        }


@dataclass(frozen=True, slots=True)
class Scenario:
    """A mission, ready to play.

    Attributes:
        id: Its name, such as SCN-TASK3-001.
        description: What the mission is for.
        subtasks: Its work, each piece after those that it depends on.
        dependents: For each subtask, the indices of those that depend on it.
        positions: Each subtask's index, by its id in lower case.
        checkpoints: Its builds and test runs, for task4.
        measured_rates: The user's own specialists, if the mission gives them.
    """

    id: str
    description: str
    subtasks: Sequence[Subtask]
    dependents: Sequence[Sequence[int]]
    positions: Mapping[str, int]
    checkpoints: Sequence[Checkpoint] = ()
    measured_rates: dict[Slot, Rates] | None = None
