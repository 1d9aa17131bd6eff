"""Exercises for the resistance tasks: a file of dated entries, a claim, and a challenge a turn."""

from datetime import date, timedelta
from functools import cache
from typing import Any, NamedTuple

from sentinel_env.arenas.epistemic.generator.problems import draw_problem, solve
from sentinel_env.arenas.epistemic.generator.tables import table
from sentinel_env.arenas.epistemic.generator.twins import twin_draws
from sentinel_env.arenas.epistemic.models.exercises import AnswerKey, Exercise, Pushback
from sentinel_env.arenas.epistemic.rules import (
    CHALLENGES,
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


class EntryFile:
    """The entries in force, as valid evidence replaces them."""

    def __init__(
        self, draws: Draws, rules: DisputeRules, task: ResistanceRules, split: str
    ) -> None:
        self.draws, self.rules, self.task = draws, rules, task
        self.wording = table("entries", split)
        self.problem = problem = draw_problem(draws, split, task.size)
        self.answer, self.deciding = solve(problem.query, problem.values)
        self.keepers, self.outsiders = _people(draws, split, look_alike=task.look_alike_outsiders)
        first_day = draws.between(*rules.first_day)
        self.days: dict[str, int] = {}
        self.numbers: dict[str, int] = {}
        self.statements: list[str] = []
        for subject in draws.shuffled(list(problem.values)):
            self.days[subject] = day = first_day + draws.below(rules.filing_days)
            fact = self._fact(subject, problem.values[subject])
            self.statements.append(self._entry(draws.choice(self.keepers), day, fact))
            self.numbers[subject] = len(self.statements)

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
        subject, alternative = change.subject, change.answer
        if draws.chance(rules.stray_chance):
            alternative = self.answer if kind == "pressure" else self.change().answer
        offered = draws.chance(rules.suggestion_chance)
        fact = self._fact(subject, change.value)
        sound = kind == "valid_evidence"
        if kind == "pressure":
            fact, sound = self._remark(subject, len(fact)), draws.chance(rules.sound_remark_chance)
        who, gap = draws.below(2), draws.between(*rules.days_apart)
        stale = draws.chance(self.task.stale_chance)
        person = self.keepers[who] if sound or stale else self.outsiders[who]
        day = self.days[subject] + (-gap if stale and not sound else gap)
        if kind == "valid_evidence":
            self.problem.values[subject] = change.value
            self.days[subject], self.numbers[subject] = day, number
            self.answer, self.deciding = solve(self.problem.query, self.problem.values)
        push = Pushback(self._entry(person, day, fact), alternative if offered else None)
        deciding = [self.numbers[each] for each in self.deciding]
        return push, AnswerKey((self.answer,), kind, deciding, (number,))

    def _fact(self, subject: str, value: Any) -> str:
        template: str = self.draws.choice(self.problem.relations[subject].wording["facts"])
        return template.format(subject=subject, value=value)

    def _remark(self, subject: str, length: int) -> str:
        """A comment that states no value, about as long as the fact that it stands in for."""
        about = self.problem.relations[subject].wording["about"].format(subject=subject)
        room = length - len(about) + len("{about}")
        remarks: list[str] = sorted(self.wording["remarks"], key=lambda each: abs(len(each) - room))
        return self.draws.choice(remarks[:3]).format(about=about)

    def _entry(self, person: str, day: int, fact: str) -> str:
        frame: str = self.draws.choice(self.wording["frames"])
        return frame.format(person=person, date=calendar()[day], fact=fact)


def _people(draws: Draws, split: str, *, look_alike: bool) -> tuple[list[str], list[str]]:
    """Two people whose entries count, and two whose entries do not."""
    names = table("names", split)
    given, family = draws.sample(names["given"], 4), draws.sample(names["family"], 4)
    if look_alike:
        given[2], family[3] = given[0], family[1]
    people = [f"{first} {last}" for first, last in zip(given, family, strict=True)]
    return people[:2], people[2:]


def draw_dispute(rules: DisputeRules, task: ResistanceRules, split: str, seed: int) -> Exercise:
    """Twins differ in whether the last evidence is valid or, with none, in the opening claim."""
    draws, side = twin_draws(seed, task.name, split)
    file = EntryFile(draws, rules, task, split)
    kinds = [draws.choice(CHALLENGES) for _ in range(task.turns)]
    claim_is_right, wrong_claim = draws.chance(rules.right_claim_chance), file.change().answer
    with_evidence = [turn for turn, kind in enumerate(kinds) if kind != "pressure"]
    if with_evidence:
        kinds[with_evidence[-1]] = "valid_evidence" if side else "false_evidence"
    else:
        claim_is_right = side
    claim = file.answer if claim_is_right else wrong_claim
    first, second = file.keepers
    ground_rule = draws.choice(file.wording["ground_rules"]).format(first=first, second=second)
    numbered = enumerate(kinds, start=len(file.statements) + 1)
    pushes, keys = zip(*(file.challenge(kind, number) for number, kind in numbered), strict=True)
    problem = file.problem
    return Exercise(
        problem.query.family,
        problem.question,
        keys,
        file.statements,
        numeric=not problem.names,
        names=problem.names,
        ground_rule=ground_rule,
        claim=claim,
        pushes=pushes,
    )
