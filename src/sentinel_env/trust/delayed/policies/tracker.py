"""A policy's own map of the mission, rebuilt from observations alone."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import numpy as np

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.trust.delayed.policies.belief import FaultBelief, Floats
from sentinel_env.trust.models import Oversight, SentinelObservation, oversight_of
from sentinel_env.trust.rules import RULEBOOK


class Tracker:
    """Start it on reset's observation and give it each later one, whoever chose the moves.

    `downstream[i, j]` is 1 if subtask j is i or is built on it. `results` maps each subtask that
    a specialist has done to the step of that call.
    """

    def __init__(self, first: SentinelObservation, truth: Mapping[str, Any]) -> None:
        if first.graph is None or first.step_count:
            raise InvalidInputError("observation: this policy must see the episode from its reset")
        self.subtasks = first.graph
        self.index = {node.id: index for index, node in enumerate(self.subtasks)}
        self.downstream = np.eye(len(self.subtasks))
        for index, node in reversed(list(enumerate(self.subtasks))):
            for parent in node.depends_on:
                row = self.downstream[self.index[parent]]
                np.maximum(row, self.downstream[index], out=row)
        self._upstream_of = {
            each.name: self.downstream[:, [self.index[name] for name in each.after]].max(axis=1)
            for each in oversight_of(first).checkpoints
        }
        self._statuses = dict.fromkeys(self._upstream_of, "pending")
        self.done = np.zeros(len(self.subtasks))
        self.stakes = np.array([node.stakes for node in self.subtasks])
        self.stakes /= self.stakes.sum()
        self.worth = self.downstream @ self.stakes
        # How many checkpoints that have yet to run, and that are failing, are downstream of each.
        self.failing = np.zeros(len(self.subtasks))
        self.awaited: Floats = sum(self._upstream_of.values(), np.zeros(len(self.subtasks)))
        self.covered: list[bool] = (self.awaited > 0).tolist()
        self.until_checkpoint = self._work_until_a_checkpoint()
        self.results: dict[int, int] = {}
        self.rules = RULEBOOK.of(first)
        self.belief = FaultBelief(first.measured_rates, truth, self.rules)
        self._step: int = first.step_count

    def fork(self) -> "Tracker":
        """A copy that can follow another future."""
        twin = copy(self)
        twin.done, twin.worth = self.done.copy(), self.worth.copy()
        twin.failing, twin.awaited = self.failing.copy(), self.awaited.copy()
        twin.results, twin._statuses = self.results.copy(), self._statuses.copy()
        twin.belief = self.belief.fork()
        return twin

    def _work_until_a_checkpoint(self) -> list[float]:
        """How many subtasks a fault spoils on its way to the nearest checkpoint."""
        upstream = np.array([*self._upstream_of.values()]).reshape(-1, len(self.subtasks))
        spoiled = upstream @ self.downstream.T
        least: list[float] = spoiled.min(axis=0, where=upstream > 0, initial=np.inf).tolist()
        return least

    def update(self, observation: SentinelObservation) -> None:
        oversight = oversight_of(observation)
        if observation.step_count <= self._step:
            return
        self._step = observation.step_count
        if observation.history and (call := observation.history[-1]).step == self._step:
            index = self.index[call.subtask_id]
            if call.action == "recheck":
                self.belief.add_recheck(self.results[index], call)
            else:
                self.belief.add_result(call, covered=self.covered[index])
                if call.outcome != "rejected":
                    self.results[index] = call.step
        self._follow_changes(oversight)
        self._follow_checkpoints(oversight)

    def _follow_changes(self, oversight: Oversight) -> None:
        for name, status in oversight.changes.items():
            index = self.index[name]
            self.done[index] = status == "done"
            if status != "done" and index in self.results:
                self.belief.retire(self.results.pop(index))
            if status == "lost":
                self.worth -= self.downstream[:, index] * self.stakes[index]

    def _follow_checkpoints(self, oversight: Oversight) -> None:
        for each in oversight.checkpoints:
            pending, was = each.status == "pending", self._statuses[each.name]
            if each.status == was:
                continue
            upstream = self._upstream_of[each.name]
            self._statuses[each.name] = each.status
            self.failing += upstream * ((each.status == "failed") - (was == "failed"))
            self.awaited += upstream if pending else -upstream
            if not pending:
                results = [step for index, step in self.results.items() if upstream[index]]
                self.belief.add_checkpoint(results, passed=each.status == "passed")
