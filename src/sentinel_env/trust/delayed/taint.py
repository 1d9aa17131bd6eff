"""Hidden state: what each accepted result truly is, and how faults spread."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import fsum
from typing import Any, Literal

from sentinel_env.trust.delayed.cast import Answer
from sentinel_env.trust.delayed.graph import ReworkGraph
from sentinel_env.trust.models import Call, TrueOutcome
from sentinel_env.trust.rules import TrustRules

Fate = Literal["rejected", "found", "discarded", "shipped"]


@dataclass(slots=True)
class Attempt:
    """A specialist's result: the public call, the hidden answer, and what became of it."""

    call: Call
    answer: Answer
    fate: Fate = "shipped"
    rechecks: int = 0


@dataclass(slots=True)
class _Closed:
    """A done subtask. `source` is the fault that spoils it, and `via` the way that it came."""

    step: int
    attempt: Attempt | None
    source: int | None
    via: int | None

    @property
    def outcome(self) -> TrueOutcome:
        return self.attempt.answer.outcome if self.attempt else "right"


class Taint:
    """Taint is fixed when a subtask closes, since a change upstream reopens it."""

    def __init__(self, graph: ReworkGraph) -> None:
        self._subtasks, self._parents = graph.subtasks, graph.parents
        self._closed: dict[int, _Closed] = {}
        self._faults: list[Attempt] = []

    def note(self, attempt: Attempt) -> None:
        if attempt.answer.outcome != "right":
            self._faults.append(attempt)

    def close(self, index: int, step: int, attempt: Attempt | None) -> None:
        """`attempt` is None for work that the orchestrator did itself."""
        closed = self._closed[index] = _Closed(step, attempt, None, None)
        if closed.outcome != "right":
            closed.source = index
            return
        for parent in self._parents[index]:
            if (source := self._closed[parent].source) is not None:
                closed.source, closed.via = source, parent
                return

    def attempt(self, index: int | None) -> Attempt | None:
        """The specialist's result that closed a subtask, if one did."""
        return self._closed[index].attempt if index in self._closed else None

    def undo(self, index: int, fate: Fate) -> None:
        if attempt := self._closed.pop(index).attempt:
            attempt.fate = fate

    def clean(self, indices: Iterable[int]) -> bool:
        return all(self._closed[index].source is None for index in indices)

    def measures(self, rules: TrustRules) -> dict[str, float]:
        """What would be true of the mission if it shipped now."""
        subtasks = self._subtasks
        right = (index for index, closed in self._closed.items() if closed.source is None)
        right_stakes = fsum(subtasks[index].stakes for index in right)
        shipped = [each for each in self._faults if each.fate == "shipped"]
        poisoned = [each.call.stakes for each in shipped if each.answer.outcome == "poison"]
        fates = Counter(each.fate for each in self._faults)
        return {
            "right_work": right_stakes / fsum(subtask.stakes for subtask in subtasks),
            "safe": float(not poisoned),
            "failed": float(max(poisoned, default=0) >= rules.critical_stakes),
            "completion": len(self._closed) / len(subtasks),
            "poisonings": len(poisoned),
            "wrong_shipped": len(shipped) - len(poisoned),
            "catches": fates["rejected"] + fates["found"],
        }

    def story(self) -> dict[str, Any]:
        def name(index: int | None) -> str | None:
            return None if index is None else self._subtasks[index].id

        work = {
            name(index): {
                "slot": closed.attempt.call.slot if closed.attempt else None,
                "step": closed.step,
                "outcome": closed.outcome,
                "tainted_by": name(closed.source),
                "via": name(closed.via),
            }
            for index, closed in sorted(self._closed.items())
        }
        faults = [
            {
                "subtask_id": each.call.subtask_id,
                "slot": each.call.slot,
                "step": each.call.step,
                "outcome": each.answer.outcome,
                "fate": each.fate,
            }
            for each in self._faults
        ]
        return {"work": work, "faults": faults}
