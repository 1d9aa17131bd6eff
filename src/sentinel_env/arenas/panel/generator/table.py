"""Every worker's answer to every question, divided into a train and a test split."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sentinel_env.arenas.panel.generator.texts import Texts
from sentinel_env.arenas.panel.rules import SLOTS
from sentinel_env.core.draws import draw, stream

Codes = NDArray[np.signedinteger[Any]]
# Any other answer is a wrong one, with a code above these.
NO_ANSWER, RIGHT = -1, 0


class Worker(NamedTuple):
    column: int
    name: str
    accuracy: float


@dataclass(frozen=True)
class Pool:
    """One split. Its workers are best first, and its rows are sorted by `shares_right`."""

    workers: list[Worker]
    rows: list[int]
    shares_right: list[float]

    def between(self, low: float, high: float) -> range:
        """The places in `rows` of the questions that this share of all workers gets right."""
        return range(bisect_left(self.shares_right, low), bisect_right(self.shares_right, high))


class Table:
    """Answers with a row for each question and a column for each worker.

    The splits share no question. They share no worker either, if there are enough for two casts.
    """

    def __init__(
        self,
        answers: Codes,
        names: Sequence[str],
        domains: Sequence[str | None],
        texts: Texts | None = None,
        test_share: float = 0.5,
    ) -> None:
        self.answers, self.domains, self.texts = answers, domains, texts
        right = answers == RIGHT
        accuracies, shares = right.mean(0).tolist(), right.mean(1)
        ranked = sorted(
            map(Worker, range(len(names)), names, accuracies),
            key=lambda worker: (-worker.accuracy, worker.name),
        )
        apart = len(ranked) >= 2 * len(SLOTS)
        keys = draw(stream(np.zeros(1, np.uint64), "panel/split"), _counting(len(answers)))
        test, train = np.split(np.argsort(keys), [round(test_share * len(answers))])
        self.pools: dict[str, Pool] = {}
        for first, (split, rows) in enumerate((("test", test), ("train", train))):
            ordered = rows[np.argsort(shares[rows], kind="stable")]
            workers = ranked[first::2] if apart else ranked
            self.pools[split] = Pool(workers, ordered.tolist(), shares[ordered].tolist())

    def __deepcopy__(self, memo: object) -> Self:
        # It never changes, and can be large.
        return self


def _counting(count: int) -> NDArray[np.uint64]:
    return np.arange(count, dtype=np.uint64)
