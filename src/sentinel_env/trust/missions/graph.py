"""A mission's subtasks, and which of them are ready."""

from bisect import bisect_left, insort

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.trust.missions.structure import GraphNode, Scenario, Subtask, SubtaskStatus
from sentinel_env.trust.rules import RULEBOOK, TrustRules


class TaskGraph:
    """Progress through one scenario. A lost subtask unblocks later ones, as a done one does.

    Args:
        scenario: The mission.
        rules: They say how many ready subtasks are shown.

    Attributes:
        subtasks: The scenario's subtasks.
        positions: Each one's index, by its id in lower case.
        status: Each one's status.
        ready: The indices of the ready ones, in order.
        open: How many are neither done nor lost.

    Example:
        >>> from sentinel_env.trust.scenarios import named_scenario
        >>> graph = TaskGraph(named_scenario("task1", 0))
        >>> graph.close(graph.pick("T01"), done=True)
        >>> [subtask.id for subtask in graph.first_ready()]
        ['T02']
    """

    __slots__ = (
        "_dependents",
        "_shown",
        "_waiting_on",
        "open",
        "positions",
        "ready",
        "status",
        "subtasks",
    )

    def __init__(self, scenario: Scenario, rules: TrustRules = RULEBOOK.standard) -> None:
        self._shown = rules.ready_shown
        self.subtasks = scenario.subtasks
        self.positions = scenario.positions
        self._dependents = scenario.dependents
        self._waiting_on = [len(subtask.depends_on) for subtask in self.subtasks]
        self.status: list[SubtaskStatus] = ["blocked" if n else "ready" for n in self._waiting_on]
        self.ready = [index for index, waiting in enumerate(self._waiting_on) if not waiting]
        self.open = len(self.subtasks)

    def pick(self, subtask_id: str | None) -> int:
        """Find a ready subtask.

        Args:
            subtask_id: Its id in any letter case, or None for the first ready one.

        Returns:
            Its index.

        Raises:
            InvalidInputError: No ready subtask has this id.
        """
        if subtask_id is None:
            return self.ready[0]
        index = self.positions.get(subtask_id.strip().lower())
        if index is not None and self.status[index] == "ready":
            return index
        ready = ", ".join(subtask.id for subtask in self.first_ready()) or "none"
        if len(self.ready) > self._shown:
            ready += f" and {len(self.ready) - self._shown} more"
        raise InvalidInputError(f"subtask_id: {quote(subtask_id)} is not ready; these are: {ready}")

    def first_ready(self) -> list[Subtask]:
        """List the ready subtasks.

        Returns:
            As many of them as an observation shows.
        """
        subtasks = self.subtasks
        return [subtasks[index] for index in self.ready[: self._shown]]

    def close(self, index: int, *, done: bool) -> None:
        """Close a ready subtask, and unblock those that waited for it.

        Args:
            index: The subtask's index.
            done: Whether it was done; otherwise it is lost.
        """
        self.status[index] = "done" if done else "lost"
        del self.ready[bisect_left(self.ready, index)]
        self.open -= 1
        for later in self._dependents[index]:
            self._waiting_on[later] -= 1
            if not self._waiting_on[later]:
                self.status[later] = "ready"
                insort(self.ready, later)

    def nodes(self) -> list[GraphNode]:
        """Describe the whole graph.

        Returns:
            Every subtask, with its status.
        """
        return [
            GraphNode(each.id, each.description, each.domain, each.stakes, each.depends_on, status)
            for each, status in zip(self.subtasks, self.status, strict=True)
        ]
