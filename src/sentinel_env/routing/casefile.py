"""What one job has shown so far: its answers, sorted into equal ones, and the verdicts on them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sentinel_env.routing.learning.habits import Habits
from sentinel_env.routing.learning.inference import Evidence, Reply, Verdict
from sentinel_env.routing.models import Answer, Call, Terms, truth

Same = Callable[[Any, Any], object]


class Entry(NamedTuple):
    """One call. `group` is None if it gave no answer, and `cost` is what it was charged."""

    worker: int
    answer: Answer
    group: int | None
    cost: float


class CaseFile:
    def __init__(
        self,
        job_id: str,
        terms: Terms,
        evidence: Evidence,
        same: Same | None,
        names: Sequence[str],
        habits: Sequence[Habits],
    ) -> None:
        self.id, self.terms, self.evidence, self.names = job_id, terms, evidence, names
        self._same, self._habits = same, habits
        self.entries: list[Entry] = []
        self.firsts: list[Entry] = []  # of each group

    def add_answer(self, worker: int, answer: Answer) -> float:
        """File a call, and return its cost."""
        habits = self._habits[worker]
        group = None if answer.value is None else self._group_of(answer.value)
        entry = Entry(
            worker, answer, group, habits.cost.mean if answer.cost is None else answer.cost
        )
        self.entries.append(entry)
        if group == len(self.firsts):
            self.firsts.append(entry)
        if group is not None:
            reply = Reply(worker, group, habits.surety(answer.confidence))
            self.evidence = self.evidence._replace(replies=(*self.evidence.replies, reply))
        return entry.cost

    def add_verdict(self, verdict: Verdict) -> None:
        self.evidence = self.evidence._replace(verdicts=(*self.evidence.verdicts, verdict))

    def add_past_calls(self, calls: Mapping[int, Call]) -> None:
        """File each worker's call, with its label."""
        for worker, call in calls.items():
            self.add_answer(worker, Answer(call.answer, call.cost, call.confidence))
        labels = {
            entry.worker: truth("right", right)
            for entry in self.entries
            if (right := calls[entry.worker].right) is not None
        }
        evidence = self.evidence
        if len({reply.group for reply in evidence.replies if labels.get(reply.worker)}) > 1:
            # Two different answers were right, so here agreement says nothing.
            apart = (reply._replace(group=place) for place, reply in enumerate(evidence.replies))
            evidence = evidence._replace(comparable=False, replies=tuple(apart))
        for worker, group, _ in evidence.replies:
            if worker in labels:
                evidence = evidence.with_truth(group, labels[worker])
        self.evidence = evidence

    def _group_of(self, value: Any) -> int:
        for group, first in enumerate(self.firsts):
            if self._same and self._same(first.answer.value, value):
                return group
        return len(self.firsts)
