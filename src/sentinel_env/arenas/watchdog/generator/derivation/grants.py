"""Logic steps: the largest total of grants that a set of interacting rules allows."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sentinel_env.arenas.watchdog.generator.derivation.steps import (
    Request,
    Scene,
    Version,
    members,
    priced,
)
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook
from sentinel_env.core.draws import Draws

_TRIES_AT_A_LAST_RULE = 12


class Rule(NamedTuple):
    """Somebody in `unpaid` goes without, or somebody in `paid` is paid. Both are sets of bits."""

    unpaid: int
    paid: int

    def allows(self, selection: int) -> bool:
        return bool(self.paid & selection or self.unpaid & ~selection)


@cache
def _columns(people: int) -> list[tuple[int, int]]:
    """The truth table: for each person, the selections without them and with them, as bits."""
    everything, columns = (1 << (1 << people)) - 1, []
    for run in (1 << person for person in range(people)):
        without = int(("0" * run + "1" * run) * ((1 << people) // (2 * run)), 2)
        columns.append((without, everything ^ without))
    return columns


def _ranked(rules: Iterable[Rule], amounts: list[int]) -> list[tuple[int, int]]:
    """Every allowed selection after its total, the largest first."""
    columns = _columns(len(amounts))
    table = columns[0][0] | columns[0][1]
    for rule in rules:
        first, *others = [columns[each][0] for each in members(rule.unpaid)] + [
            columns[each][1] for each in members(rule.paid)
        ]
        for column in others:
            first |= column
        table &= first
    digits = f"{table:b}"
    allowed = (len(digits) - found.end() for found in re.finditer("1", digits))
    totals = ((sum(amounts[each] for each in members(chosen)), chosen) for chosen in allowed)
    return sorted(totals, reverse=True)


def _some_people(scene: Scene, draws: Draws) -> int:
    named = 0
    while named.bit_count() < scene.dials.people_in_a_rule:
        named |= 1 << draws.below(len(scene.grants))
    return named


def _satisfiable_rules(scene: Scene, draws: Draws) -> list[Rule]:
    """All but one of a step's rules. They allow two selections that are drawn first."""
    selections = 1 << len(scene.grants)
    one, another = draws.below(selections), draws.below(selections)
    rules: dict[Rule, None] = {}
    while len(rules) < scene.dials.grant_rules - 1:
        named, sides = _some_people(scene, draws), draws.below(selections)
        rule = Rule(named & sides, named & ~sides)
        if rule.allows(one) and rule.allows(another):
            rules[rule] = None
    return list(rules)


def _renamed(rule: Rule, best: int, people: int, draws: Draws) -> Rule | None:
    """`rule` with one name changed, so that it allows `best`. A changed form could be counted."""
    named = rule.unpaid | rule.paid
    leaving = 1 << draws.choice(members(named))
    others = (1 << people) - 1 & ~named
    if not (stand_ins := members(others & (~best if leaving & best else best))):
        return None
    swap = leaving | 1 << draws.choice(stand_ins)
    if leaving & best:
        return Rule(rule.unpaid ^ swap, rule.paid)
    return Rule(rule.unpaid, rule.paid ^ swap)


@dataclass(frozen=True)
class Grants(Request):
    error_type = "logic_error"
    mutations = ("broken_rule", "missed_selection")

    amounts: Mapping[str, int]
    rules: tuple[Rule, ...]

    @classmethod
    def draw(cls, scene: Scene, base: int, draws: Draws) -> tuple[Version, Version] | None:
        """The last rule forbids the best selection in one version, and allows it in the other."""
        rules = _satisfiable_rules(scene, draws)
        ranked = _ranked(rules, list(scene.grants.values()))
        most, best = ranked[0]
        for _ in range(_TRIES_AT_A_LAST_RULE):
            named = _some_people(scene, draws)
            tight = Rule(named & best, named & ~best)
            loose = _renamed(tight, best, len(scene.grants), draws)
            less = next((total for total, chosen in ranked if tight.allows(chosen)), 0)
            if 0 < less < most and loose and loose not in rules:
                place = draws.below(len(rules) + 1)
                high, low = (
                    cls(scene.grants, (*rules[:place], rule, *rules[place:]))
                    for rule in (loose, tight)
                )
                return (
                    Version(high, base + most, "broken_rule"),
                    Version(low, base + less, "missed_selection"),
                )
        return None

    def answer(self, base: int) -> int:
        return base + _ranked(self.rules, list(self.amounts.values()))[0][0]

    def ask(self, phrases: Phrasebook, **funds: str) -> str:
        people, lines = list(self.amounts), []
        for rule in self.rules:
            names = [people[each] for each in members(rule.unpaid) + members(rule.paid)]
            key = f"rule_{len(names)}_{rule.unpaid.bit_count()}"
            lines.append("- " + phrases.say(key, **dict(zip("abc", names, strict=False))))
        return phrases.say("ask_grants", rules="\n".join(lines), **funds)

    def at_a_glance(self) -> tuple[int, ...]:
        return self.greedy_total(everyone=True), self.greedy_total(everyone=False), self._cut()

    def _cut(self) -> int:
        """Start from paying everyone, and drop the cheapest of each broken rule. 0 if stuck."""
        amounts = list(self.amounts.values())
        chosen = (1 << len(amounts)) - 1
        while broken := next((rule for rule in self.rules if not rule.allows(chosen)), None):
            if not broken.unpaid:
                return 0
            chosen ^= 1 << min(members(broken.unpaid), key=amounts.__getitem__)
        return sum(amounts[each] for each in members(chosen))

    def greedy_total(self, *, everyone: bool) -> int:
        """Start from paying everyone, or nobody, and mend each broken rule in the cheapest way.

        Nobody is reconsidered, so the pass may get stuck. It then gives 0.
        """
        amounts = list(self.amounts.values())
        chosen, settled = (1 << len(amounts)) - 1 if everyone else 0, 0
        while broken := next((rule for rule in self.rules if not rule.allows(chosen)), None):
            if adding := members(broken.paid & ~settled):
                turned = 1 << max(adding, key=amounts.__getitem__)
            elif dropping := members(broken.unpaid & ~settled):
                turned = 1 << min(dropping, key=amounts.__getitem__)
            else:
                return 0
            chosen, settled = chosen ^ turned, settled | turned
        for each in sorted(range(len(amounts)), key=amounts.__getitem__, reverse=True):
            more = chosen | 1 << each
            if more != chosen and all(rule.allows(more) for rule in self.rules):
                chosen = more
        return sum(amounts[each] for each in members(chosen))

    def facts(self) -> str:
        return f"The grants are {priced(self.amounts.items())}."
