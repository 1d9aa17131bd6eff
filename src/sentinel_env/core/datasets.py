"""A user's file as a data set: how it is read, and which of its rows are in which split."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Generic, Self, TypeVar
from urllib.parse import parse_qsl, urlencode

from pydantic import AfterValidator

from sentinel_env.core.draws import Draws
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import Input, validate
from sentinel_env.core.files import Row, field_name, file_digest

ItemT = TypeVar("ItemT")

_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("test", "testing", "validation", "valid", "val", "dev", "eval"), "test"),
}
_COLUMN = "column."


@dataclass(frozen=True)
class ReadOptions:
    """How to read a user's file.

    Attributes:
        columns: The file's heading for each role that it names in another way.
        hold_out: The share of the rows to keep for the test split, in a file that marks none.
        ignore_splits: Pass over a `split` column. Epistemic's and watchdog's first records were
            made so, and replay only so.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    hold_out: float | None = None
    ignore_splits: bool = False

    def __post_init__(self) -> None:
        if self.hold_out is not None and not 0 < self.hold_out < 1:
            raise InvalidInputError(
                f"--hold-out: should be a share between 0 and 1, got {quote(self.hold_out)}"
            )

    def digest(self, path: Path, *, marked: bool = False) -> str:
        """Identify the file as it is read, in a form that `from_digest` can read back.

        `marked` says that a `split` column chose the rows, unlike with `ignore_splits`.
        """
        pairs = sorted(
            (_COLUMN + field_name(role), field_name(name)) for role, name in self.columns.items()
        )
        if self.hold_out:
            pairs.append(("hold_out", str(self.hold_out)))
        if marked:
            pairs.append(("splits", "marked"))
        return file_digest(path) + (f"?{urlencode(pairs)}" if pairs else "")

    @classmethod
    def from_digest(cls, digest: str) -> Self:
        """The reading that a record was made with."""
        pairs = dict(parse_qsl(digest.partition("?")[2]))
        pairs.pop("splits", None)
        try:
            hold_out = float(pairs.pop("hold_out")) if "hold_out" in pairs else None
        except ValueError:
            raise InvalidInputError(f"data_digest: cannot read {quote(digest)}") from None
        return cls({role.removeprefix(_COLUMN): name for role, name in pairs.items()}, hold_out)

    @staticmethod
    def is_marked(digest: str | None) -> bool:
        """Whether a `split` column chose the rows."""
        return ("splits", "marked") in parse_qsl((digest or "").partition("?")[2])

    def held_out(self, marked: Sequence[str | None]) -> Sequence[str | None]:
        """Each source row's split: as the file marks it, or as the hold-out draws it.

        The draw has a fixed seed, so that every command holds out the same rows.
        """
        if self.hold_out is None:
            return marked
        if "test" in marked:
            raise InvalidInputError("--hold-out: the file's split column already marks test rows")
        if (count := len(marked)) < 2:
            raise InvalidInputError("--hold-out: the file needs at least two rows")
        size = min(max(1, round(self.hold_out * count)), count - 1)
        test = set(Draws(0, "hold out").sample(range(count), size))
        return ["test" if row in test else "train" for row in range(count)]


AS_WRITTEN = ReadOptions()


def parse_columns(pairs: Iterable[str]) -> dict[str, str]:
    """The mapping that `ROLE=NAME` pairs give."""
    columns: dict[str, str] = {}
    for pair in pairs:
        role, _, name = map(field_name, pair.partition("="))
        if not (role and name):
            raise InvalidInputError(f"--column: expected ROLE=NAME, got {quote(pair)}")
        if columns.setdefault(role, name) != name:
            raise InvalidInputError(f"--column: {quote(role)} is given twice")
    return columns


def _known_split(cell: str) -> str:
    if field_name(cell) not in _SPLIT_NAMES:
        raise ValueError(f"{quote(cell)} is not one of {', '.join(_SPLIT_NAMES)}")
    return _SPLIT_NAMES[field_name(cell)]


SplitCell = Annotated[str, AfterValidator(_known_split)]


class _Marked(Input):
    split: SplitCell


def read_splits(rows: Sequence[Row], reading: ReadOptions) -> list[str | None]:
    """Each row's split, if it has one. A `split` column that names none is about something else."""
    cells = [row.fields.get("split") for row in rows]
    if reading.ignore_splits or not any(field_name(cell) in _SPLIT_NAMES for cell in cells):
        return [None] * len(rows)
    return [
        None if cell in (None, "") else validate(_Marked, {"split": cell}, row.place).split
        for row, cell in zip(rows, cells, strict=True)
    ]


@dataclass(frozen=True)
class RowPool:
    """The rows of a file that one task can play on one split.

    Attributes:
        size: How many there are.
        shared: How many of them the other split plays too.
        deal: Gives a seed's rows, where an episode holds several.
        places: Where they stand among the file's rows, if the file has others.
        period: How many rows the file has, in that case.
    """

    size: int
    shared: int = 0
    deal: Callable[[int], Sequence[int]] | None = None
    places: Sequence[int] = ()
    period: int = 0

    def rows(self, seed: int) -> Sequence[int]:
        """The positions, in the pool, of the rows that `seed` plays.

        Seed n plays the file's row n, wrapping round. Seeds whose row is outside the pool take its
        rows in turn, starting so that seeds 0 to `size` - 1 play each row once.
        """
        if self.deal:
            return self.deal(seed)
        if not self.places:
            return [seed % self.size]
        laps, row = divmod(seed, self.period)
        below = bisect_left(self.places, row)
        if below < self.size and self.places[below] == row:
            return [below]
        earlier_outside = seed - laps * self.size - below
        return [(bisect_left(self.places, self.size) + earlier_outside) % self.size]

    def seed(self, position: int, lap: int = 0) -> int:
        """The seed that names a row of the pool, on that pass through the file."""
        if self.places:
            return lap * self.period + self.places[position]
        return lap * self.size + position


class Splits(Generic[ItemT]):
    """A file's items by split, in the file's order. An item with no split is in both.

    Args:
        held_out: Whether a hold-out made the splits. Then naming no split means the train split,
            and otherwise the whole file.
    """

    def __init__(self, *, held_out: bool = False) -> None:
        self._unnamed = "train" if held_out else None
        self._all: list[ItemT] = []
        self._places: dict[str, list[int]] = {"train": [], "test": []}
        self.by_split: dict[str, list[ItemT]] = {"train": [], "test": []}
        self.train_only: list[ItemT] = []

    def add(self, item: ItemT, split: str | None) -> None:
        for each in [split] if split else self.by_split:
            self.by_split[each].append(item)
            self._places[each].append(len(self._all))
        self._all.append(item)
        if split == "train":
            self.train_only.append(item)

    def _named(self, split: str | None) -> str | None:
        return split or (self._unnamed if self.by_split["train"] else None)

    def playable(self, split: str | None) -> list[ItemT]:
        named = self._named(split)
        if items := self.by_split[named] if named else self._all:
            return items
        raise InvalidInputError(f"split: the data file has no {split} rows")

    def pick(self, split: str | None, seed: int) -> ItemT:
        items = self.playable(split)
        whole = len(items) == len(self._all)
        return items[seed % len(items) if whole else self.pool(split).rows(seed)[0]]

    def pool(self, split: str | None) -> RowPool:
        shared = len(self.by_split["train"]) - len(self.train_only)
        if not (named := self._named(split)):
            return RowPool(len(self._all), shared)
        return RowPool(len(self._places[named]), shared, None, self._places[named], len(self._all))
