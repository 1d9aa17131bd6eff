"""The table of calls, held as columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.signedinteger[Any]]
Numbers = NDArray[np.float64]
Mask = NDArray[np.bool_]

ROLES = (
    *("worker", "item", "domain", "answer", "truth", "right"),
    *("value", "cost", "confidence", "time", "question", "work"),
)
UNKNOWN = -1
NO_ANSWER = -2


@dataclass(frozen=True)
class Calls:
    """A row for each call, in order of time. A missing code is `UNKNOWN`, and a number NaN.

    Attributes:
        workers: The names that `worker` indexes.
        items: The names that `item` indexes. A call with no item has one of its own, past these.
        domains: The names that `domain` indexes.
        answers: The texts that `answer` and `truth` index, as each was first spelled. Long ones
            are cut, unless the texts were asked for.
        answer: It is `NO_ANSWER` where the call is known to have given none.
        right: 1, 0 or `UNKNOWN`, from the row's label, from later feedback or from the truth.
        value: What a right answer was worth.
        cost: What the call cost.
        confidence: The worker's own, from 0 to 1.
        time: Seconds since 1970 if `dated`, and otherwise the file's own numbers.
        questions: Each item's question, if the texts were asked for.
        work: Each call's reasoning or "", if the texts were asked for.
        notes: What was left out or assumed in reading.
    """

    workers: list[str]
    items: list[str]
    domains: list[str]
    answers: list[str]
    worker: Codes
    item: Codes
    domain: Codes
    answer: Codes
    truth: Codes
    right: Codes
    value: Numbers
    cost: Numbers
    confidence: Numbers
    time: Numbers
    dated: bool
    questions: dict[int, str]
    work: list[str]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.worker)
