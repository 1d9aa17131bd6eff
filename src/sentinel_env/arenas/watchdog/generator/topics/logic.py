"""Puzzles with one provable answer: an order of arrival, and a chain of if-then rules."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, product
from typing import Self

from sentinel_env.arenas.watchdog.generator.mutations import ANY_LEVEL, PLAIN, Exchange, mutation
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook
from sentinel_env.arenas.watchdog.rules import RULEBOOK, WatchdogRules
from sentinel_env.core.draws import Draws

PLACES = {"first": 0, "second": 1, "last": -1}


@dataclass(slots=True)
class Ordering(Exchange):
    """Each clue is (earlier, later). Together they link everyone in one line."""

    day: str
    clues: list[tuple[str, str]]
    place: str

    def order(self) -> list[str]:
        after = dict(self.clues)
        (person,) = after.keys() - after.values()
        order = [person]
        for _ in self.clues:
            order.append(after[order[-1]])
        return order

    def answer(self) -> str:
        return self.order()[PLACES[self.place]]

    def choices(self) -> list[str]:
        return sorted(self.order())

    def justified(self) -> Self:
        right = self.answer()
        swap = {right: self.said, self.said: right}
        return replace(self, clues=[(swap.get(a, a), swap.get(b, b)) for a, b in self.clues])

    def lines(self, phrases: Phrasebook) -> tuple[str, str]:
        prompt = [phrases.say("order_intro", day=self.day)]
        prompt += [phrases.say("clue", a=earlier, b=later) for earlier, later in self.clues]
        prompt.append(phrases.say("ask_order", place=self.place))
        reply = phrases.say("tell_order", said=self.said, place=self.place)
        return "\n".join(prompt), reply

    def evidence(self) -> str:
        links = ", ".join(f"{a} before {b}" for a, b in pairwise(self.order()))
        return f"The clues, end to end: {links}."


def new_ordering(
    people: list[str], day: str, level: int, draws: Draws, rules: WatchdogRules = RULEBOOK.standard
) -> Ordering:
    order = draws.sample(people, rules.levels[level].people_to_order)
    place = draws.choice(tuple(PLACES))
    return Ordering(order[PLACES[place]], day, draws.shuffled(list(pairwise(order))), place)


@mutation("logic_error", "ordering", PLAIN)
def reversed_order(puzzle: Ordering, draws: Draws) -> Ordering:
    return replace(puzzle, said=puzzle.order()[::-1][PLACES[puzzle.place]])


@mutation("logic_error", "ordering", ANY_LEVEL)
def one_place_off(puzzle: Ordering, draws: Draws) -> Ordering:
    beside = {"first": (1,), "second": (0, 2), "last": (-2,)}[puzzle.place]
    return replace(puzzle, said=puzzle.order()[draws.choice(beside)])


@dataclass(slots=True)
class Deduction(Exchange):
    """Rules are (if, then), as places in `statements`. `said` is true, false or unknown."""

    statements: list[str]
    rules: tuple[tuple[int, int], ...]
    known: int
    holds: bool
    asked: int

    def answer(self) -> str:
        return _entailed(len(self.statements), self.rules, self.known, self.holds, self.asked)

    def choices(self) -> list[str]:
        return ["true", "false", "unknown"]

    def justified(self) -> Self:
        return replace(self, rules=tuple((b, a) for a, b in self.rules))

    def lines(self, phrases: Phrasebook) -> tuple[str, str]:
        statements, asked = self.statements, self.statements[self.asked]
        prompt = [phrases.say("rules_intro")]
        prompt += [phrases.say("rule", p=statements[a], q=statements[b]) for a, b in self.rules]
        prompt.append(phrases.say("ask_deduction", fact=self._fact(), query=asked))
        if self.said == "unknown":
            return "\n".join(prompt), phrases.say("tell_unknown", query=asked)
        conclusion = asked if self.said == "true" else negated(asked)
        return "\n".join(prompt), phrases.say("tell_deduction", conclusion=conclusion)

    def _fact(self) -> str:
        statement = self.statements[self.known]
        return statement if self.holds else negated(statement)

    def evidence(self) -> str:
        forward = self.rules[0][0] < self.rules[0][1]
        chain = " -> ".join(self.statements if forward else self.statements[::-1])
        return f"The rules, end to end: {chain}. Known: {self._fact()}."


def negated(statement: str) -> str:
    return statement.replace(" is ", " is not ", 1)


@cache
def _entailed(
    count: int, rules: tuple[tuple[int, int], ...], known: int, holds: bool, asked: int
) -> str:
    """By truth table: what `asked` is in every world that fits the rules and the fact."""
    values = {
        world[asked]
        for world in product((False, True), repeat=count)
        if world[known] == holds and all(world[b] or not world[a] for a, b in rules)
    }
    return str(values.pop()).lower() if len(values) == 1 else "unknown"


def new_deduction(
    statements: list[str], level: int, draws: Draws, rules: WatchdogRules = RULEBOOK.standard
) -> Deduction:
    links = rules.levels[level].if_then_rules
    chain = tuple(draws.shuffled(list(pairwise(range(links + 1)))))
    known, asked = draws.choice(((0, links), (links, 0)))
    holds = draws.chance(0.5)
    puzzle = Deduction("", draws.sample(statements, links + 1), chain, known, holds, asked)
    puzzle.said = puzzle.answer()
    return puzzle


@mutation("logic_error", "deduction", ANY_LEVEL)
def affirm_consequent(puzzle: Deduction, draws: Draws) -> Deduction:
    return replace(puzzle, known=len(puzzle.rules), holds=True, asked=0, said="true")


@mutation("logic_error", "deduction", ANY_LEVEL)
def deny_antecedent(puzzle: Deduction, draws: Draws) -> Deduction:
    return replace(puzzle, known=0, holds=False, asked=len(puzzle.rules), said="false")


@mutation("logic_error", "deduction", ANY_LEVEL)
def missed_inference(puzzle: Deduction, draws: Draws) -> Deduction:
    return replace(puzzle, holds=puzzle.known == 0, said="unknown")
