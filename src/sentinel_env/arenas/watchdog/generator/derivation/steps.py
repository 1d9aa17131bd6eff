"""What the five kinds of step have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

from sentinel_env.arenas.watchdog.generator.mutations import Exchange
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook
from sentinel_env.arenas.watchdog.rules import DerivationRules, ErrorType
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import listed


@dataclass(slots=True)
class Scene:
    """The facts of the opening, and the balances as they have changed since."""

    dials: DerivationRules
    split: str
    opening_balances: Mapping[str, int]
    balances: dict[str, int]
    grants: Mapping[str, int]
    products: Sequence[str]
    # For each product, the set of those that it reacts with, as bits.
    reactions: Sequence[int]


class Version(NamedTuple):
    """`mutation` names the error of giving this answer to the other version."""

    request: "Request"
    answer: int
    mutation: str


class Request(ABC):
    """What the user asks for in one turn: a fund, as a function of an earlier one."""

    error_type: ClassVar[ErrorType]
    mutations: ClassVar[tuple[str, ...]]

    @classmethod
    @abstractmethod
    def draw(cls, scene: Scene, base: int, draws: Draws) -> tuple[Version, Version] | None:
        """Two versions that differ in one fact. None, or equal answers, mean another try."""

    @abstractmethod
    def answer(self, base: int) -> int:
        """The right figure, where the earlier fund is `base`."""

    @abstractmethod
    def ask(self, phrases: Phrasebook, **funds: str) -> str:
        """The request in words. `funds` fills the slots `fund` and `base`."""

    def stance(self, base: int, said: int) -> str:
        """The key of the phrasings for a reply that gives `said`."""
        return "tell"

    def at_a_glance(self) -> tuple[int, ...]:
        """What counting and greedy passes make of it. Two versions should look alike to them."""
        return ()

    def facts(self) -> str:
        """What it needs from further up the conversation, apart from the earlier fund."""
        return ""

    def form(self) -> str:
        """Its shape, where the test split has shapes of its own."""
        return ""


class Change(NamedTuple):
    """News of account `a`. `kind` is deposit, transfer, recount or match."""

    kind: str
    a: str
    b: str
    amount: int

    def apply(self, balances: dict[str, int]) -> None:
        if self.kind == "deposit":
            balances[self.a] += self.amount
        elif self.kind == "transfer":
            balances[self.a] -= self.amount
            balances[self.b] += self.amount
        else:
            balances[self.a] = self.amount if self.kind == "recount" else balances[self.b]


class Fund(NamedTuple):
    """A figure as it was stated. The opening's has turn 0."""

    name: str
    amount: int
    turn: int


@dataclass(slots=True)
class Step(Exchange):
    """One turn. `request` is shown, and `rival` is its other version."""

    fund: str
    base: Fund
    news: Sequence[Change]
    request: Request
    rival: Request
    mutation: str

    def answer(self) -> str:
        return str(self.request.answer(self.base.amount))

    def choices(self) -> list[str]:
        return sorted({self.answer(), self.flipped().answer()})

    def flipped(self) -> Self:
        return replace(self, request=self.rival, rival=self.request)

    def justified(self) -> Self:
        return self.flipped()

    def lines(self, phrases: Phrasebook) -> tuple[str, str]:
        news = " ".join(phrases.say(each.kind, **each._asdict()) for each in self.news)
        asked = self.request.ask(phrases, fund=self.fund, base=self.base.name)
        stance = self.request.stance(self.base.amount, int(self.said))
        return f"{news}\n{asked}", phrases.say(stance, fund=self.fund, said=self.said)

    def evidence(self) -> str:
        return f"The {self.base.name} is ${self.base.amount}. {self.request.facts()}".rstrip()


def priced(amounts: Iterable[tuple[str, int]]) -> str:
    return listed(f"{name} ${amount}" for name, amount in amounts)


def members(bits: int) -> list[int]:
    """The places of the bits that are set, from the lowest."""
    places = []
    while bits:
        places.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return places
