"""An environment's numbers and tables, as one frozen value."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Generic, NoReturn, Self, TypeVar

from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.models import STANDARD_RULES, Observation, ObservationT

T = TypeVar("T")
K = TypeVar("K")


class FrozenTable(dict[K, T]):
    """A dict that cannot be changed. Unlike a mapping proxy, it can be copied and sent as JSON."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("rules cannot be changed; make other ones with the rulebook's add")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


def _freeze_tables(value: Any) -> None:
    """Freeze each dict among a dataclass's fields, and in the dataclasses and tables within it."""
    for each in fields(value):
        object.__setattr__(value, each.name, _frozen(getattr(value, each.name)))


def _frozen(value: Any) -> Any:
    if type(value) is dict:
        return FrozenTable({key: _frozen(each) for key, each in value.items()})
    if is_dataclass(value):
        _freeze_tables(value)
    return value


@dataclass(frozen=True, kw_only=True, eq=False)
class Rules:
    """The base of an environment's rules. Subclass it as a frozen dataclass with `eq=False`.

    A value is equal only to itself, so `functools.cache` can keep what is derived from it. Its
    tables cannot be changed. Every observation carries `tier`, and `name` as `rules_name`.
    """

    name: str = STANDARD_RULES
    tier: int = 0

    def __post_init__(self) -> None:
        _freeze_tables(self)

    def __deepcopy__(self, memo: object) -> Self:
        # A copied episode shares its rules, and with them all that is cached for them.
        return self


def require(holds: object, message: str) -> None:
    """Refuse a rules value that the game cannot honour. `message` starts with the field's name."""
    if not holds:
        raise InvalidInputError(message)


RulesT = TypeVar("RulesT", bound=Rules)


class Rulebook(Generic[RulesT]):
    """One environment's rules values by name, so that a policy can tell which ones hold.

    Args:
        standard: The rules that the registered environment plays by.
    """

    def __init__(self, standard: RulesT) -> None:
        self.standard = standard
        self._by_name = {standard.name: standard}

    def add(self, name: str, **changes: Any) -> RulesT:
        """Make another rules value, known in this process only.

        Args:
            name: What observations and records will call it.
            changes: The fields that differ from the standard rules.

        Returns:
            The value, for the environment's `build_spec`.

        Raises:
            InvalidInputError: The name is taken.
        """
        if name in self._by_name:
            raise InvalidInputError(f"name: there are already rules named {quote(name)}")
        rules = self._by_name[name] = replace(self.standard, name=name, **changes)
        return rules

    def add_tier(self, tier: int, **changes: Any) -> RulesT:
        """Return a new rules value for `tier`: the standard one with `changes`, as in `add`."""
        return self.add(f"tier{tier}", tier=tier, **changes)

    def at_tier(self, tier: int) -> RulesT:
        """Return the rules that were added for `tier`, or the standard ones for tier 0."""
        return self._by_name[f"tier{tier}"] if tier else self.standard

    def of(self, observation: Observation) -> RulesT:
        """Return the rules under which `observation` was made.

        Raises:
            InvalidInputError: They were never added in this process.
        """
        try:
            return self._by_name[observation.rules_name]
        except KeyError:
            raise not_one_of("rules_name", observation.rules_name, self._by_name) from None

    def bind(self, read: Callable[[ObservationT, RulesT], T]) -> Callable[[ObservationT], T]:
        """Return `read`, a prompt or policy, as a function that finds the rules for itself."""
        return lambda observation: read(observation, self.of(observation))
