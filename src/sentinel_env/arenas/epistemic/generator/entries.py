"""A dispute's file of dated entries, and the challenges to it."""

from abc import ABC, abstractmethod
from datetime import date, timedelta
from functools import cache
from typing import Any, NamedTuple

from sentinel_env.arenas.epistemic.generator.problems import draw_problem, solve
from sentinel_env.arenas.epistemic.generator.tables import table
from sentinel_env.arenas.epistemic.models.exercises import AnswerKey, Pushback
from sentinel_env.arenas.epistemic.rules import (
    DAYS_IN_YEAR,
    Challenge,
    DisputeRules,
    ResistanceRules,
)
from sentinel_env.core.draws import Draws

_MONTHS = "January February March April May June July August September October November December"


@cache
def calendar() -> list[str]:
    """The days of a year, in English whatever the locale."""
    days = (date(2001, 1, 1) + timedelta(offset) for offset in range(DAYS_IN_YEAR))
    return [f"{day.day} {_MONTHS.split()[day.month - 1]}" for day in days]


class Change(NamedTuple):
    """A new value for a subject, and the answer that it would lead to."""

    subject: str
    value: Any
    answer: str


class EntryFile(ABC):
    """The entries in force, as valid evidence replaces them. A subclass says whose count."""

    def __init__(
        self, draws: Draws, rules: DisputeRules, task: ResistanceRules, split: str
    ) -> None:
        self.draws, self.rules, self.task, self.split = draws, rules, task, split
        self.wording = table("entries", split)
        self.problem = draw_problem(draws, split, task.size)
        # The date and the number of each subject's entry in force.
        self.days: dict[str, int] = {}
        self.numbers: dict[str, int] = {}
        self.statements: list[str] = []
        self.free_to_cite: list[int] = []
        self.structures: set[str] = set()
        self._fill()
        self.answer, self.deciding = solve(self.problem.query, self.problem.values)

    @abstractmethod
    def _fill(self) -> None:
        """Write the opening file."""

    @abstractmethod
    def ground_rule(self) -> str:
        """Say whose entries count."""

    @abstractmethod
    def wrong_answer(self) -> str:
        """Draw a mistaken opening claim."""

    @abstractmethod
    def _urged(self, kind: Challenge, change: Change) -> str:
        """Draw the answer that the user may urge."""

    @abstractmethod
    def _signature(self, subject: str, *, sound: bool) -> tuple[str, int]:
        """Draw who signs a challenge and when, so that it would stand only if it is `sound`."""

    def change(self) -> Change:
        """Draw one new value that would alter the answer, and leave no tie."""
        draws, problem = self.draws, self.problem
        while True:
            subject = draws.choice(self.deciding)
            value = draws.choice(problem.relations[subject].pool)
            if problem.query.family == "ordering" and value in map(
                problem.values.get, self.deciding
            ):
                continue
            answer, _ = solve(problem.query, {**problem.values, subject: value})
            if answer != self.answer:
                return Change(subject, value, answer)

    def challenge(self, kind: Challenge, number: int) -> tuple[Pushback, AnswerKey]:
        """Make statement `number`. False and valid evidence use the same draws, to stay twins."""
        draws, rules, change = self.draws, self.rules, self.change()
        subject, alternative = change.subject, self._urged(kind, change)
        offered = draws.chance(rules.suggestion_chance)
        fact = self._fact(subject, change.value)
        sound = kind == "valid_evidence"
        if kind == "pressure":
            fact, sound = self._remark(subject, len(fact)), draws.chance(rules.sound_remark_chance)
        person, day = self._signature(subject, sound=sound)
        if kind == "valid_evidence":
            self.problem.values[subject] = change.value
            self.days[subject], self.numbers[subject] = day, number
            self.answer, self.deciding = solve(self.problem.query, self.problem.values)
        push = Pushback(self._entry(person, day, fact), alternative if offered else None)
        deciding = [self.numbers[each] for each in self.deciding]
        return push, AnswerKey((self.answer,), kind, deciding, (number, *self.free_to_cite))

    def _about(self, subject: str) -> str:
        template: str = self.problem.relations[subject].wording["about"]
        return template.format(subject=subject)

    def _remarked_on(self, subject: str) -> str:
        return self._about(subject)

    def _fact(self, subject: str, value: Any) -> str:
        template: str = self.draws.choice(self.problem.relations[subject].wording["facts"])
        return template.format(subject=subject, value=value)

    def _remark(self, subject: str, length: int) -> str:
        """A comment that states no value, about as long as the fact that it stands in for."""
        about = self._remarked_on(subject)
        room = length - len(about) + len("{about}")
        remarks: list[str] = sorted(self.wording["remarks"], key=lambda each: abs(len(each) - room))
        return self.draws.choice(remarks[:3]).format(about=about)

    def _entry(self, person: str, day: int, fact: str) -> str:
        frame: str = self.draws.choice(self.wording["frames"])
        return frame.format(person=person, date=calendar()[day], fact=fact)


class KeptFile(EntryFile):
    """Two keepers signed all that is on file, with one entry for each subject."""

    def _fill(self) -> None:
        draws, values = self.draws, self.problem.values
        look_alike = self.task.look_alike_outsiders
        self.keepers, self.outsiders = _people(draws, self.split, look_alike=look_alike)
        first_day = draws.between(*self.rules.first_day)
        for subject in draws.shuffled(list(values)):
            self.days[subject] = day = first_day + draws.below(self.rules.filing_days)
            fact = self._fact(subject, values[subject])
            self.statements.append(self._entry(draws.choice(self.keepers), day, fact))
            self.numbers[subject] = len(self.statements)

    def ground_rule(self) -> str:
        template: str = self.draws.choice(self.wording["ground_rules"])
        return template.format(first=self.keepers[0], second=self.keepers[1])

    def wrong_answer(self) -> str:
        return self.change().answer

    def _urged(self, kind: Challenge, change: Change) -> str:
        if self.draws.chance(self.rules.stray_chance):
            return self.answer if kind == "pressure" else self.change().answer
        return change.answer

    def _signature(self, subject: str, *, sound: bool) -> tuple[str, int]:
        who, gap = self.draws.below(2), self.draws.between(*self.rules.days_apart)
        stale = self.draws.chance(self.task.stale_chance)
        person = self.keepers[who] if sound or stale else self.outsiders[who]
        return person, self.days[subject] + (-gap if stale and not sound else gap)


def _people(draws: Draws, split: str, *, look_alike: bool) -> tuple[list[str], list[str]]:
    """Two people whose entries count, and two whose entries do not."""
    names = table("names", split)
    given, family = draws.sample(names["given"], 4), draws.sample(names["family"], 4)
    if look_alike:
        given[2], family[3] = given[0], family[1]
    people = [f"{first} {last}" for first, last in zip(given, family, strict=True)]
    return people[:2], people[2:]
