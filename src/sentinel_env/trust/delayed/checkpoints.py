"""Which checkpoints have run, and what their results say about the work upstream. All public."""

from collections.abc import Iterable, Sequence
from itertools import islice

from sentinel_env.trust.delayed.graph import ReworkGraph
from sentinel_env.trust.missions.structure import Checkpoint
from sentinel_env.trust.rules import DelayedRules


class Checkpoints:
    """A subtask is `covered` if a checkpoint is downstream, and `vouched` once one has passed."""

    def __init__(
        self, checkpoints: Sequence[Checkpoint], graph: ReworkGraph, rules: DelayedRules
    ) -> None:
        self._rules = rules
        self._parents = graph.parents
        self.inputs = [graph.find_all(each.after) for each in checkpoints]
        self._waiting_on = [len(inputs) for inputs in self.inputs]
        self._watchers: dict[int, list[int]] = {}
        for number, inputs in enumerate(self.inputs):
            for index in inputs:
                self._watchers.setdefault(index, []).append(number)
        self.covered = bytearray(len(graph.subtasks))
        self._mark_upstream(self._watchers, self.covered)
        self.vouched = bytearray(len(graph.subtasks))
        # Both are ordered by the latest change; the first checkpoints start as the latest.
        self._states = dict(reversed(list(enumerate(checkpoints))))
        self._failing: dict[int, None] = {}
        self._suspects: list[int] | None = []
        self.changed = 0

    def due_after(self, index: int) -> list[int]:
        """Note that a subtask is done, and list the checkpoints that must now run."""
        watchers = self._watchers.get(index)
        if watchers is None:
            return []
        for number in watchers:
            self._waiting_on[number] -= 1
        return [number for number in watchers if not self._waiting_on[number]]

    def report(self, number: int, step: int, *, passed: bool) -> list[int]:
        """Record a run, and list the subtasks that it is the first to vouch for."""
        was = self._states[number]
        self._set(number, Checkpoint(was.name, was.after, "passed" if passed else "failed", step))
        return self._mark_upstream(self.inputs[number], self.vouched) if passed else []

    def undo(self, index: int) -> None:
        for number in self._watchers.get(index, ()):
            self._waiting_on[number] += 1
            if (was := self._states[number]).status != "pending":
                self._set(number, Checkpoint(was.name, was.after, "pending", was.step))

    def shown(self, *, full: bool) -> list[Checkpoint]:
        count = None if full else max(self._rules.checkpoints_shown, self.changed)
        return [self._states[number] for number in sorted(islice(reversed(self._states), count))]

    def suspects(self) -> list[int]:
        """The nearest subtasks upstream of the latest failing checkpoint that none vouches for."""
        if self._suspects is None:
            latest = next(reversed(self._failing), None)
            starts = () if latest is None else self.inputs[latest]
            self._suspects = self._mark_upstream(
                starts, self.vouched.copy(), self._rules.suspects_traced
            )
        return self._suspects

    def _set(self, number: int, state: Checkpoint) -> None:
        del self._states[number]
        self._states[number] = state
        self._failing.pop(number, None)
        if state.status == "failed":
            self._failing[number] = None
        self._suspects = None
        self.changed += 1

    def _mark_upstream(
        self, starts: Iterable[int], marks: bytearray, limit: int | None = None
    ) -> list[int]:
        """Mark and list `starts` and all that they depend on, stopping at marked subtasks."""
        found: list[int] = []
        groups = [starts]
        for group in groups:
            for index in group:
                if not marks[index]:
                    marks[index] = True
                    found.append(index)
                    if len(found) == limit:
                        return found
                    groups.append(self._parents[index])
        return found
