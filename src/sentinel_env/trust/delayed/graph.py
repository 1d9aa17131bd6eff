"""A task graph in which closed work can reopen."""

from bisect import bisect_left, insort

from sentinel_env.trust.missions.graph import TaskGraph
from sentinel_env.trust.missions.structure import Scenario, SubtaskStatus
from sentinel_env.trust.rules import TrustRules


class ReworkGraph(TaskGraph):
    """All that a done subtask depends on is done. `moved` lists the subtasks that changed."""

    __slots__ = ("moved", "parents")

    def __init__(self, scenario: Scenario, rules: TrustRules) -> None:
        super().__init__(scenario, rules)
        self.parents = [self.find_all(subtask.depends_on) for subtask in self.subtasks]
        self.moved: list[int] = []

    def find_all(self, subtask_ids: tuple[str, ...]) -> tuple[int, ...]:
        return tuple([self.positions[each.lower()] for each in subtask_ids])

    def complete(self, index: int) -> None:
        self.close(index, done=True)
        self.moved.append(index)
        for later in self._dependents[index]:
            if self.status[later] == "ready":
                self.moved.append(later)

    def drop(self, index: int) -> None:
        """Lose a ready subtask and all that depends on it, for good."""
        self._move(index, "lost")
        dropped = [index]
        for each in dropped:
            # A wait that nothing ends, or redoing its dependencies would make it ready again.
            self._waiting_on[each] += 1
            for later in self._dependents[each]:
                if self.status[later] != "lost":
                    self._move(later, "lost")
                    dropped.append(later)
        self.open -= len(dropped)

    def reopen(self, index: int) -> list[int]:
        """Undo a done subtask and the work built on it, and list them."""
        self._move(index, "ready")
        insort(self.ready, index)
        reopened = [index]
        for each in reopened:
            for later in self._dependents[each]:
                self._waiting_on[later] += 1
                if self.status[later] == "done":
                    reopened.append(later)
                if self.status[later] in ("done", "ready"):
                    self._move(later, "blocked")
        self.open += len(reopened)
        return sorted(reopened)

    def _move(self, index: int, status: SubtaskStatus) -> None:
        if self.status[index] == "ready":
            del self.ready[bisect_left(self.ready, index)]
        self.status[index] = status
        self.moved.append(index)
