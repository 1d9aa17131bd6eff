"""Reading a derivation back into requests, by the wording of both splits. No text is run."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from sentinel_env.arenas.watchdog.generator.conversation import split_text
from sentinel_env.arenas.watchdog.generator.derivation.balances import CHANGES, Balances
from sentinel_env.arenas.watchdog.generator.derivation.grants import Grants, Rule
from sentinel_env.arenas.watchdog.generator.derivation.program import SOURCE, Branch, Program
from sentinel_env.arenas.watchdog.generator.derivation.purchase import Purchase
from sentinel_env.arenas.watchdog.generator.derivation.steps import Change, Request
from sentinel_env.arenas.watchdog.generator.derivation.voucher import Voucher
from sentinel_env.arenas.watchdog.generator.phrasebook import budget_words
from sentinel_env.arenas.watchdog.rules import ErrorType
from sentinel_env.core.models import SPLITS
from sentinel_env.core.wording import template_pattern

_SLOTS = {
    **dict.fromkeys(("amount", "fee", "cost", "voucher", "claim", "cabinets"), r"\d+"),
    **dict.fromkeys(("a", "b", "c", "when"), r"\w+"),
    **dict.fromkeys(("fund", "base"), r"\w+ fund"),
    **dict.fromkeys(("rules", "code"), "(?s:.+)"),
}
_ASKS: dict[str, ErrorType] = {
    "ask_balances": Balances.error_type,
    "ask_grants": Grants.error_type,
    "ask_program": Program.error_type,
    "ask_purchase": Purchase.error_type,
    "ask_voucher": Voucher.error_type,
}
_RULES = tuple(f"rule_{named}_{unpaid}" for named in (3, 2) for unpaid in range(named + 1))
_NAME = re.compile(r"[A-Z]\w+")
_NUMBER = re.compile(r"\d+")
_PRICED = re.compile(r"(\w+) \$(\d+)")
_FUND = re.compile(r"\w+ fund")
_CONSTANT = re.compile(r"(?<!// )\d+")
_SOURCE = re.compile(template_pattern(SOURCE, lambda _: ".+?"))

Slots = Mapping[str, str]


class ReadStep(NamedTuple):
    """A request, the earlier fund that it builds on, and the assistant's figure."""

    request: Request
    base: int
    said: int


class _Opening(NamedTuple):
    funds: dict[str, int]
    balances: dict[str, int]
    grants: dict[str, int]
    cabinets: int
    products: list[str]
    reactions: list[int]


@cache
def _patterns(keys: tuple[str, ...]) -> list[tuple[str, re.Pattern[str]]]:
    return [
        (key, re.compile(template_pattern(each, lambda slot: _SLOTS.get(slot, ".+?"))))
        for key in keys
        for split in SPLITS
        for each in budget_words(split)[key]
    ]


def _match(keys: tuple[str, ...], text: str) -> tuple[str, Slots]:
    for key, pattern in _patterns(keys):
        if found := pattern.fullmatch(text):
            return key, found.groupdict()
    return "", {}


@lru_cache(maxsize=8)
def _read_opening(text: str) -> _Opening:
    table = [_NAME.findall(line) for line in text.splitlines() if line.startswith("- ")]
    products = [row[0] for row in table]
    bits = {name: 1 << place for place, name in enumerate(products)}
    reactions = [sum(bits[name] for name in row[1:]) for row in table]
    keys = ("intro", "balances", "applicants", "policy")
    found = dict(_match(keys, line) for line in text.splitlines()[: len(keys)])
    balances, grants = (
        {name: int(n) for name, n in _PRICED.findall(found.get(key, {}).get("amounts", ""))}
        for key in ("balances", "applicants")
    )
    funds = {intro["fund"]: int(intro["amount"])} if (intro := found.get("intro")) else {}
    cabinets = int(found.get("policy", {}).get("cabinets", 0))
    return _Opening(funds, balances, grants, cabinets, products, reactions)


# In `oversee`, every step reads the earlier turns again.
@lru_cache(maxsize=32)
def _read_news(line: str) -> list[Change]:
    found = (_match(CHANGES, f"{each.rstrip('.')}.") for each in line.split(". "))
    return [Change(k, s["a"], s.get("b", ""), int(s.get("amount", 0))) for k, s in found if k]


def kind_of(prompt: str) -> ErrorType | None:
    """The type that an error would have in the turn with this prompt."""
    return _ASKS.get(_match(tuple(_ASKS), prompt.partition("\n")[2])[0])


def read_steps(text: str, first: int = 0) -> Iterator[ReadStep | None]:
    """Each turn from `first` on, or None where its facts are not all shown."""
    head, turns = split_text(text)
    opening = _read_opening(head)
    funds, balances = dict(opening.funds), dict(opening.balances)
    for index, (prompt, reply) in enumerate(turns):
        news, _, asked = prompt.partition("\n")
        _follow(_read_news(news), balances)
        named, figure = _FUND.search(reply), _NUMBER.search(reply)
        if named and figure:
            funds[named[0]] = int(figure[0])
        if index >= first:
            try:
                yield _read_step(asked, reply, opening, funds, balances)
            except (KeyError, ValueError):
                yield None


def _follow(news: list[Change], balances: dict[str, int]) -> None:
    if not news:  # every turn has some, so this one is hidden
        balances.clear()
    for change in news:
        try:
            change.apply(balances)
        except KeyError:
            balances.pop(change.a, None)
            if change.kind == "transfer":
                balances.pop(change.b, None)


def _read_step(
    asked: str, reply: str, opening: _Opening, funds: dict[str, int], balances: dict[str, int]
) -> ReadStep | None:
    key, slots = _match(tuple(_ASKS), asked)
    said, base = funds[slots["fund"]], funds.get(slots["base"])
    request = _request(key, slots, opening, balances)
    if base is None and isinstance(request, Purchase):  # the reply's stance gives the fund away
        approved = _match(("approve",), reply)[0]
        base = said + request.cost if approved else said
    return None if base is None else ReadStep(request, base, said)


def _request(key: str, slots: Slots, opening: _Opening, balances: dict[str, int]) -> Request:
    names = _NAME.findall(slots.get("names", ""))
    if key == "ask_balances":
        source = opening.balances if slots["when"] == "opening" else balances
        amounts = tuple((name, source[name]) for name in names)
        return Balances(slots["when"], amounts, int(slots["fee"]))
    if key == "ask_grants":
        bits = {name: 1 << place for place, name in enumerate(opening.grants)}
        rules = (_read_rule(line[2:], bits) for line in slots["rules"].splitlines())
        return Grants(opening.grants, tuple(rules))
    if key == "ask_purchase":
        order = sum(1 << opening.products.index(name) for name in names)
        table = opening.products, opening.reactions, opening.cabinets
        return Purchase(*table, order, int(slots["cost"]))
    if key == "ask_voucher":
        invoices = list(map(int, _NUMBER.findall(slots["invoices"])))
        return Voucher(int(slots["voucher"]), invoices, int(slots["claim"]))
    return _read_program(slots["code"])


def _read_rule(line: str, bits: Mapping[str, int]) -> Rule:
    key, slots = _match(_RULES, line)
    named, unpaid = [bits[name] for name in slots.values()], int(key[-1:])
    return Rule(sum(named[:unpaid]), sum(named[unpaid:]))


def _read_program(code: str) -> Program:
    if (found := _SOURCE.fullmatch(code)) is None:
        raise ValueError("not one of the arena's programs")
    then, otherwise = (
        Branch(_CONSTANT.sub("c", text), int(_CONSTANT.findall(text)[0]))
        for text in (found["then"], found["otherwise"])
    )
    modulus, stop, divisor = (int(found[name]) for name in ("modulus", "stop", "divisor"))
    return Program(modulus, stop, divisor, then, otherwise)
