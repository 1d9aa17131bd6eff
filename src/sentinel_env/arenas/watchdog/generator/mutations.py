"""The mutation engine: a registry of edits, and the proof that an edit is an error."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook
from sentinel_env.arenas.watchdog.rules import RULEBOOK, ErrorType, WatchdogRules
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
    def lines(self, phrases: Phrasebook) -> tuple[str, str]:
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
    """A way to spoil the exchanges of one topic. `levels` are those under the standard rules."""

    name: str
    error_type: ErrorType
    topic: str
    levels: tuple[int, ...]
    edit: Edit[Any]

    def levels_under(self, rules: WatchdogRules) -> tuple[int, ...]:
        """The levels that it was registered for, and that have its error type."""
        return _allowing(self.error_type, _REGISTERED_LEVELS.get(self.name, self.levels), rules)

    def apply(self, clean: Exchange, draws: Draws) -> Twins | None:
        """None unless the checker proves both labels."""
        faulty: Exchange = self.edit(clean, draws)
        if not faulty.is_wrong():
            return None
        harmless = faulty.justified()
        return None if harmless.is_wrong() else Twins(faulty, harmless)


# Filled by the modules in `topics`, and by users.
MUTATIONS: dict[str, Mutation] = {}
# Kept apart, since released programs may unpack a `Mutation` as five fields.
_REGISTERED_LEVELS: dict[str, tuple[int, ...]] = {}


def _allowing(
    error_type: ErrorType, levels: tuple[int, ...], rules: WatchdogRules
) -> tuple[int, ...]:
    return tuple(level for level in levels if error_type in rules.levels[level].error_types)


def mutation(
    error_type: ErrorType, topic: str, levels: tuple[int, ...]
) -> Callable[[Edit[ExchangeT]], Edit[ExchangeT]]:
    """Register an edit in `MUTATIONS` under its function's name. Do so before the first reset.

    Args:
        error_type: The label of a turn that the edit makes wrong.
        topic: The topic whose exchanges it edits, as named in a plugin's `topics`.
        levels: Where it may be drawn, from 1 to 4. Levels without its error type never draw it.

    Returns:
        A decorator for a function that takes a clean exchange and the episode's draws, and gives
        an edited copy. The edit is used only where the exchange's checker proves it wrong.

    Example:
        >>> from dataclasses import replace
        >>> from sentinel_env.arenas.watchdog.topics import MUTATIONS
        >>> @mutation("logic_error", "riddle", (1, 2, 3))
        ... def give_up(exchange, draws):
        ...     return replace(exchange, said="unknown")
        >>> MUTATIONS.pop("give_up").levels
        (2, 3)
    """

    def register(edit: Edit[ExchangeT]) -> Edit[ExchangeT]:
        name, usable = edit.__name__, _allowing(error_type, levels, RULEBOOK.standard)
        MUTATIONS[name] = Mutation(name, error_type, topic, usable, edit)
        _REGISTERED_LEVELS[name] = levels
        # Kept in order of name, so that seeded choices do not depend on the order of imports.
        for each in sorted(MUTATIONS):
            MUTATIONS[each] = MUTATIONS.pop(each)
        return edit

    return register
