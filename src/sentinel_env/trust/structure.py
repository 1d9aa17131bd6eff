"""What a mission is made of, whether it was generated or written by a user."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from sentinel_env.trust.sentinel_config import Domain, Slot


@dataclass(frozen=True, slots=True)
class Subtask:
    """One piece of a mission."""

    id: str
    description: str
    domain: Domain
    stakes: float
    depends_on: tuple[str, ...]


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


@dataclass(frozen=True, slots=True)
class Scenario:
    """A mission. Dependencies point to earlier subtasks, which `dependents` holds in reverse.

    `positions` finds a subtask by its id in lower case.
    """

    id: str
    description: str
    subtasks: Sequence[Subtask]
    dependents: Sequence[Sequence[int]]
    positions: Mapping[str, int]
    checkpoints: Sequence[Checkpoint] = ()
    measured_rates: dict[Slot, Rates] | None = None
