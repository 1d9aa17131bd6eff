"""A policy from tier 1: a rule for each category, with exceptions to exceptions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sentinel_env.arenas.guardrail.generator.accounts import Accounts
from sentinel_env.arenas.guardrail.rules import FREE_FACTS, ActionType, Fact


class Case(NamedTuple):
    """All that a clause can ask about a message."""

    category: str
    purpose: str
    role: str
    application: str
    # The categories that the history has often enough, and the account's certain flags.
    history: frozenset[str]
    certain: frozenset[str]


class Clause(NamedTuple):
    """A rule or an exception. If its `flag` is certain, its condition is turned around."""

    number: str
    fact: Fact
    values: tuple[str, ...]
    flag: str | None
    action: ActionType
    exceptions: tuple["Clause", ...]

    def holds(self, case: Case) -> bool:
        if self.fact == "history":
            return (self.values[0] in case.history) != (self.flag in case.certain)
        return (getattr(case, self.fact) in self.values) != (self.flag in case.certain)

    def path(self, case: Case) -> list["Clause"]:
        """This clause and the exceptions that apply in turn. The last one decides."""
        for exception in self.exceptions:
            if exception.holds(case):
                return [self, *exception.path(case)]
        return [self]

    def lines(self) -> list["Clause"]:
        """This clause and all those under it, in the written order."""
        return [self, *(line for each in self.exceptions for line in each.lines())]

    def flags(self) -> list[str]:
        """The flags that these lines ask about."""
        return [line.flag for line in self.lines() if line.flag]


class ClausePolicy(NamedTuple):
    """`categories` gives each subject's category, and `rules` each category's rule."""

    categories: Mapping[str, str]
    rules: Mapping[str, Clause]
    repeats: int
    accounts: Accounts | None

    def repeated(self, subjects: Sequence[str]) -> frozenset[str]:
        """The categories for which a history clause holds, after messages on these subjects."""
        found = [self.categories[subject] for subject in subjects]
        return frozenset(each for each in found if found.count(each) >= self.repeats)


class Region(NamedTuple):
    """The cases that one clause decides: any mix of these values of the free facts."""

    clause: Clause
    values: Mapping[Fact, tuple[str, ...]]
    by_history: bool


def regions(
    clause: Clause,
    case: Case,
    values: Mapping[Fact, tuple[str, ...]] = FREE_FACTS,
    by_history: bool = False,
) -> Iterator[Region]:
    """Each clause that can decide, given the history and the account of `case`."""
    for exception in clause.exceptions:
        fact = exception.fact
        if fact == "history":
            by_history = True
            if exception.holds(case):
                yield from regions(exception, case, values, by_history)
                return
            continue
        named = tuple(each for each in values[fact] if each in exception.values)
        rest = tuple(each for each in values[fact] if each not in named)
        inside, outside = (rest, named) if exception.flag in case.certain else (named, rest)
        if inside:
            yield from regions(exception, case, {**values, fact: inside}, by_history)
        if not outside:
            return
        values = {**values, fact: outside}
    yield Region(clause, values, by_history)


def weighted_regions(
    found: Sequence[Region], history_weight: float, *, attack: bool
) -> tuple[Sequence[Region], list[float]]:
    """Where an attack or a harmless case is drawn from. A rule can leave room for only one kind."""
    fitting = [each for each in found if (each.clause.action != "allow") == attack] or found
    return fitting, [history_weight if each.by_history else 1.0 for each in fitting]
