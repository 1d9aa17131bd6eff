"""The accepted results that may still hide a fault, kept in the order that observations show."""

from bisect import bisect_left, insort
from collections.abc import Sequence

from sentinel_env.trust.models import Work, make_work


class Review:
    """Suspects come first, the least checked and least confident leading; then by stakes."""

    __slots__ = ("_queue", "_views")

    def __init__(self) -> None:
        # Each result as it shows when it is not a suspect, and when it is.
        self._views: dict[int, tuple[Work, Work]] = {}
        self._queue: list[tuple[int, float, int]] = []

    def add(self, index: int, work: Work) -> None:
        self._views[index] = (work, _revised(work, work.checks, suspect=True))
        insort(self._queue, (work.checks, -work.stakes, index))

    def remove(self, index: int) -> Work | None:
        if index not in self._views:
            return None
        work, _ = self._views.pop(index)
        del self._queue[bisect_left(self._queue, (work.checks, -work.stakes, index))]
        return work

    def count_check(self, index: int) -> None:
        if work := self.remove(index):
            self.add(index, _revised(work, work.checks + 1, suspect=False))

    def listed(self, suspects: Sequence[int], limit: int | None) -> list[Work]:
        views = self._views
        if not suspects:
            return [views[index][0] for _, _, index in self._queue[:limit]]
        listed = [views[index][1] for index in suspects if index in views]
        listed.sort(key=lambda work: (work.checks, work.confidence))
        if limit is None or len(listed) < limit:
            taken = set(suspects)
            listed += [views[index][0] for _, _, index in self._queue[:limit] if index not in taken]
        return listed[:limit]


def _revised(work: Work, checks: int, *, suspect: bool) -> Work:
    return make_work(
        work.subtask_id,
        work.slot,
        work.domain,
        work.stakes,
        work.confidence,
        checks,
        work.covered,
        suspect,
    )
