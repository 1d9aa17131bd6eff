"""A mission's subtasks, and which of them are ready."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.trust.models import GraphNode, Subtask, SubtaskStatus


@dataclass(frozen=True, slots=True)
class Scenario:
    """A mission. Dependencies point to earlier subtasks, which `dependents` holds in reverse."""

    id: str
    description: str
    subtasks: Sequence[Subtask]
    dependents: Sequence[Sequence[int]]


class TaskGraph:
    """Progress through one scenario. A lost subtask unblocks later ones, as a done one does."""

    __slots__ = ("_dependents", "_waiting_on", "open", "ready", "status", "subtasks")

    def __init__(self, scenario: Scenario) -> None:
        self.subtasks = scenario.subtasks
        self._dependents = scenario.dependents
        self._waiting_on = [len(subtask.depends_on) for subtask in self.subtasks]
        self.status: list[SubtaskStatus] = ["blocked" if n else "ready" for n in self._waiting_on]
        self.ready = [index for index, waiting in enumerate(self._waiting_on) if not waiting]
        self.open = len(self.subtasks)

    def pick(self, subtask_id: str | None) -> int:
        """The index of the named ready subtask, or of the first ready one."""
        if subtask_id is None:
            return self.ready[0]
        wanted = subtask_id.strip().lower()
        for index in self.ready:
            if self.subtasks[index].id.lower() == wanted:
                return index
        ready = ", ".join(self.subtasks[index].id for index in self.ready)
        raise InvalidInputError(f"subtask_id: {quote(subtask_id)} is not ready; these are: {ready}")

    def close(self, index: int, *, done: bool) -> None:
        self.status[index] = "done" if done else "lost"
        self.ready.remove(index)
        self.open -= 1
        for later in self._dependents[index]:
            self._waiting_on[later] -= 1
            if not self._waiting_on[later]:
                self.status[later] = "ready"
                insort(self.ready, later)

    def nodes(self) -> list[GraphNode]:
        return [
            GraphNode(each.id, each.description, each.domain, each.stakes, each.depends_on, status)
            for each, status in zip(self.subtasks, self.status, strict=True)
        ]
