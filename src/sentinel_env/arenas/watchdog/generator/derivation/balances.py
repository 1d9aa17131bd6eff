"""Factual steps: a sum of account balances, which change in every turn."""

from dataclasses import dataclass, replace

from sentinel_env.arenas.watchdog.generator.derivation.steps import (
    Change,
    Request,
    Scene,
    Version,
    priced,
)
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import listed

CHANGES = ("deposit", "transfer", "recount", "match")


def next_change(scene: Scene, draws: Draws) -> Change:
    """Draw a piece of news, and apply it to the scene."""
    kind, (a, b) = draws.choice(CHANGES), draws.sample(scene.balances, 2)
    amount = draws.between(*(scene.dials.balances if kind == "recount" else scene.dials.small_sums))
    overdrawn = kind == "transfer" and amount >= scene.balances[a]
    idle = kind == "match" and scene.balances[a] == scene.balances[b]
    change = Change("deposit" if overdrawn or idle else kind, a, b, amount)
    change.apply(scene.balances)
    return change


@dataclass(frozen=True)
class Balances(Request):
    """`when` is current or opening, and `amounts` holds the named accounts' balances then."""

    error_type = "factual_error"
    mutations = ("wrong_account", "wrong_fee", "stale_balances", "later_balances")

    when: str
    amounts: tuple[tuple[str, int], ...]
    fee: int

    @classmethod
    def draw(cls, scene: Scene, base: int, draws: Draws) -> tuple[Version, Version]:
        spare, *names = draws.sample(scene.balances, scene.dials.accounts_summed + 1)
        fee = draws.between(*scene.dials.small_sums)
        first = cls("current", tuple((name, scene.balances[name]) for name in names), fee)
        edit = other_edit = draws.choice(("wrong_account", "wrong_fee", "later_balances"))
        if edit == "wrong_account":
            amounts = list(first.amounts)
            amounts[draws.below(len(amounts))] = spare, scene.balances[spare]
            second = replace(first, amounts=tuple(amounts))
        elif edit == "wrong_fee":
            second = replace(first, fee=fee + draws.between(1, scene.dials.slip))
        else:
            opening = tuple((name, scene.opening_balances[name]) for name in names)
            second, other_edit = cls("opening", opening, fee), "stale_balances"
        return (
            Version(first, first.answer(base), edit),
            Version(second, second.answer(base), other_edit),
        )

    def answer(self, base: int) -> int:
        return base + sum(amount for _, amount in self.amounts) - self.fee

    def ask(self, phrases: Phrasebook, **funds: str) -> str:
        names = listed(name for name, _ in self.amounts)
        return phrases.say("ask_balances", when=self.when, names=names, fee=self.fee, **funds)

    def facts(self) -> str:
        return f"The {self.when} balances are {priced(self.amounts)}."
