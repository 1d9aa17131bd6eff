"""What goes into the router, and what comes out."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

import numpy as np

from sentinel_env.core.errors import InvalidInputError, quote

Action = Literal["ask", "check", "accept", "give_up"]
# Far above any real price, and low enough that sums and squares of amounts stay finite.
MAX_AMOUNT = 1e15
MAX_NAME_LENGTH = 256


def amount(name: str, given: object, most: float = MAX_AMOUNT) -> float:
    """Return `given` as a number from 0 to `most`, or refuse it under its `name`."""
    if isinstance(given, Real | Decimal) and not isinstance(given, bool):
        with suppress(OverflowError, ValueError):
            if 0 <= (number := float(given)) <= most:
                return number
    raise InvalidInputError(f"{name}: should be a number from 0 to {most:g}, got {quote(given)}")


def label(name: str, given: object) -> str:
    """Return `given` if it can name a worker or a domain."""
    if isinstance(given, str) and given.strip() and len(given) <= MAX_NAME_LENGTH:
        return str.__str__(given)  # the text of an enum's member, too
    raise InvalidInputError(
        f"{name}: should be text of 1 to {MAX_NAME_LENGTH} characters, got {quote(given)}"
    )


def truth(name: str, given: Any) -> bool:
    """Return `given` as a bool. Text is refused, since "false" would count as true."""
    if isinstance(given, Real | np.bool_) and given in (0, 1):
        return bool(given)
    raise InvalidInputError(f"{name}: should be true or false, got {quote(given)}")


@dataclass(frozen=True)
class Answer:
    """A worker's answer, with what else is known about the call.

    Args:
        value: The answer itself, or None for none.
        cost: What the call really cost. By default, the worker's expected cost.
        confidence: The worker's own confidence, from 0 to 1.

    Raises:
        InvalidInputError: The cost or the confidence is out of range.
    """

    value: Any
    cost: float | None = None
    confidence: float | None = None

    def __post_init__(self) -> None:
        for name, most in (("cost", MAX_AMOUNT), ("confidence", 1)):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, amount(name, given, most))


@dataclass(frozen=True)
class Call:
    """One call of a past job, for `Router.learn`.

    Args:
        worker: The worker's name.
        answer: What it answered, or None for nothing.
        right: Whether that was right, if it is known.
        cost: What the call cost, if it is known.
        confidence: The worker's own confidence, from 0 to 1.
    """

    worker: str
    answer: Any
    right: bool | None = None
    cost: float | None = None
    confidence: float | None = None


@dataclass(frozen=True)
class Step:
    """One thing that the router did, or wants done.

    Args:
        action: `ask` a worker, `check` or `accept` its answer, or `give_up`.
        worker: The worker concerned, or None on giving up.
        reason: Why, in words.
        answer: The answer to check or accept, or the one that asking gave.
        cost: What the step cost, once it is done.
        passed: A finished check's verdict.
        error: What went wrong, if the call or the check failed.
    """

    action: Action
    worker: str | None
    reason: str
    answer: Any = None
    cost: float = 0.0
    passed: bool | None = None
    error: str | None = None


@dataclass(frozen=True)
class Outcome:
    """How a job ended.

    Args:
        id: Names the job, for `Router.feedback` and in the log.
        answer: The answer to ship, or None if the router gave up.
        worker: Who gave it, or None if the router gave up.
        chance_right: The chance that the answer is right, or 0 if there is none.
        spent: The cost of all the job's calls and checks.
        steps: What was done, in order.
    """

    id: str
    answer: Any
    worker: str | None
    chance_right: float
    spent: float
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Terms:
    """What a job is worth, and what may be done for it. `check_cost` is None with no check."""

    value: float
    loss: float
    comparable: bool
    check_cost: float | None = None
    catch_rate: float = 1.0
    false_alarm_rate: float = 0.0

    @property
    def stake(self) -> float:
        """How much better it is to ship a right answer than a wrong one."""
        return self.value + self.loss
