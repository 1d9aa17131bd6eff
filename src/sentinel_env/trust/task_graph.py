"""A mission's subtasks, and which of them are ready."""

from bisect import bisect_left, insort

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.trust.models import GraphNode, SubtaskStatus
from sentinel_env.trust.sentinel_config import READY_SHOWN
from sentinel_env.trust.structure import Scenario as Scenario
from sentinel_env.trust.structure import Subtask


class TaskGraph:
    """Progress through one scenario. A lost subtask unblocks later ones, as a done one does."""

    __slots__ = ("_dependents", "_waiting_on", "open", "positions", "ready", "status", "subtasks")

    def __init__(self, scenario: Scenario) -> None:
        self.subtasks = scenario.subtasks
        self.positions = scenario.positions
        self._dependents = scenario.dependents
        self._waiting_on = [len(subtask.depends_on) for subtask in self.subtasks]
        self.status: list[SubtaskStatus] = ["blocked" if n else "ready" for n in self._waiting_on]
        self.ready = [index for index, waiting in enumerate(self._waiting_on) if not waiting]
        self.open = len(self.subtasks)

    def pick(self, subtask_id: str | None) -> int:
        """The index of the named ready subtask, or of the first ready one."""
        if subtask_id is None:
            return self.ready[0]
        index = self.positions.get(subtask_id.strip().lower())
        if index is not None and self.status[index] == "ready":
            return index
        ready = ", ".join(subtask.id for subtask in self.first_ready()) or "none"
        if len(self.ready) > READY_SHOWN:
            ready += f" and {len(self.ready) - READY_SHOWN} more"
        raise InvalidInputError(f"subtask_id: {quote(subtask_id)} is not ready; these are: {ready}")

    def first_ready(self) -> list[Subtask]:
        subtasks = self.subtasks
        return [subtasks[index] for index in self.ready[:READY_SHOWN]]

    def close(self, index: int, *, done: bool) -> None:
        self.status[index] = "done" if done else "lost"
        del self.ready[bisect_left(self.ready, index)]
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
