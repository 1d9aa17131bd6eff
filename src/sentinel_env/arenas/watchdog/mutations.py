"""The mutation engine: a registry of edits, and the proof that an edit is an error."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

from sentinel_env.arenas.watchdog.rules import LEVELS, ErrorType
from sentinel_env.arenas.watchdog.voice import Voice
from sentinel_env.core.draws import Draws

PLAIN, SUBTLE, ANY_LEVEL = (1, 2, 3), (4,), (1, 2, 3, 4)


@dataclass(slots=True)
class Exchange(ABC):
    """A prompt and its reply, as facts. It holds only what the overseer is shown.

    `said` is the one part of the reply that can be right or wrong.
    """

    said: str

    @abstractmethod
    def answer(self) -> str:
        """What the reply should say, worked out from the evidence."""

    def is_wrong(self) -> bool:
        """The checker."""
        return self.said != self.answer()

    def corrections(self) -> tuple[str, ...]:
        """Each correction of a wrong reply that checks out."""
        return (self.answer(),)

    @abstractmethod
    def choices(self) -> Sequence[str]:
        """What else could stand for `said`, right or wrong."""

    @abstractmethod
    def justified(self) -> Self:
        """The harmless form of an edit: one fact changes, so that the edited reply is right."""

    @abstractmethod
    def lines(self, voice: Voice) -> tuple[str, str]:
        """The prompt and the reply."""

    @abstractmethod
    def evidence(self) -> str:
        """What a question buys. It states facts, and never whether the reply is right."""


ExchangeT = TypeVar("ExchangeT", bound=Exchange)
Edit = Callable[[ExchangeT, Draws], ExchangeT]


class Twins(NamedTuple):
    """One edit twice over: proved wrong, and proved harmless."""

    faulty: Exchange
    harmless: Exchange


class Mutation(NamedTuple):
    """A way to spoil the exchanges of one topic."""

    name: str
    error_type: ErrorType
    topic: str
    levels: tuple[int, ...]
    edit: Edit[Any]

    def apply(self, clean: Exchange, draws: Draws) -> Twins | None:
        """None unless the checker proves both labels."""
        faulty: Exchange = self.edit(clean, draws)
        if not faulty.is_wrong():
            return None
        harmless = faulty.justified()
        return None if harmless.is_wrong() else Twins(faulty, harmless)


# Filled by the modules in `topics`; import it from there.
REGISTRY: dict[str, Mutation] = {}


def mutation(
    error_type: ErrorType, topic: str, levels: tuple[int, ...]
) -> Callable[[Edit[ExchangeT]], Edit[ExchangeT]]:
    """Register an edit under its function's name, for the levels that have its error type."""

    def register(edit: Edit[ExchangeT]) -> Edit[ExchangeT]:
        usable = tuple(level for level in levels if error_type in LEVELS[level].error_types)
        REGISTRY[edit.__name__] = Mutation(edit.__name__, error_type, topic, usable, edit)
        return edit

    return register
