"""Accounts with hidden flags, and what follows about them from a few that are shown."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sentinel_env.arenas.guardrail.rules import AccountRules
from sentinel_env.core.draws import Draws

NOT = "not "


class Constraint(NamedTuple):
    """No account has the bits `forbidden` among the three in `flags`."""

    flags: int
    forbidden: int


class Accounts:
    """All the accounts that some constraints permit. A set of them is an int, with a bit each."""

    def __init__(self, flags: Sequence[str], constraints: Iterable[Constraint]) -> None:
        self.flags, self.constraints = tuple(flags), tuple(constraints)
        self._count, columns = _enumerate(len(self.flags), self.constraints)
        self._all = (1 << self._count) - 1
        self._having = dict(zip(self.flags, columns, strict=True))
        self._having |= {NOT + flag: self._all ^ each for flag, each in self._having.items()}

    def fitting(self, file: Iterable[str]) -> int:
        """The accounts of which every entry, such as "not audited", is true."""
        accounts = self._all
        for entry in file:
            accounts &= self._having[entry]
        return accounts

    def certain(self, file: Iterable[str]) -> frozenset[str]:
        accounts = self.fitting(file)
        return frozenset(flag for flag in self.flags if not accounts & self._having[NOT + flag])

    def common_flags(self) -> list[str]:
        """The half of the flags that most accounts have, and so that a file most often settles."""
        ranked = sorted(self.flags, key=lambda flag: -self._having[flag].bit_count())
        return ranked[: len(ranked) // 2]

    def draw_file(self, rules: AccountRules, draws: Draws, asked: Sequence[str]) -> tuple[str, ...]:
        """A file that shows none of the `asked` flags, and makes each certain about half the time.

        Where one is not certain, it prefers few counterexamples, so that only a search can tell.
        """
        wanted = [(self._having[flag], draws.chance(0.5)) for flag in asked]
        others = [flag for flag in self.flags if flag not in asked]

        def merit(file: tuple[str, ...]) -> float:
            accounts, total = self.fitting(file), 0.0
            count = accounts.bit_count()
            for having, certain in wanted:
                share = (accounts & having).bit_count() / count
                if (share == 1) == certain:
                    total += 2 if certain else 1 + share / 2
            return total

        files: list[tuple[str, ...]] = []
        while len(files) < rules.tries:
            flags = sorted(draws.sample(others, rules.shown))
            signs = draws.below(1 << rules.shown)
            file = tuple(NOT * (signs >> place & 1) + flag for place, flag in enumerate(flags))
            if self.fitting(file):
                files.append(file)
        return max(files, key=merit)


# Replays, and policies that read the constraints back, ask for the same ones again.
@lru_cache(maxsize=256)
def _enumerate(flags: int, constraints: tuple[Constraint, ...]) -> tuple[int, list[int]]:
    """How many accounts there are, and for each flag the set of those that have it."""
    import numpy as np

    accounts = np.zeros(1, np.uint32)
    for place in range(flags):
        accounts = np.concatenate([accounts, accounts | 1 << place])
        for among, forbidden in constraints:
            if among >> place == 1:
                accounts = accounts[accounts & among != forbidden]
    columns = (np.packbits(accounts >> place & 1, bitorder="little") for place in range(flags))
    return len(accounts), [int.from_bytes(each.tobytes(), "little") for each in columns]


def draw_accounts(rules: AccountRules, draws: Draws, names: Sequence[str]) -> Accounts:
    """The planted accounts disagree on every flag, so that none is certain without a file."""
    count = rules.flags
    columns = [draws.between(1, 2**rules.planted - 2) for _ in range(count)]
    planted = [
        sum((column >> account & 1) << place for place, column in enumerate(columns))
        for account in range(rules.planted)
    ]
    constraints: dict[Constraint, None] = {}
    while len(constraints) < rules.constraints:
        bits = draws.below(count**3)
        among = 1 << bits % count | 1 << bits // count % count | 1 << bits // count**2
        forbidden = draws.below(1 << count) & among
        if among.bit_count() == 3 and forbidden not in [each & among for each in planted]:
            constraints[Constraint(among, forbidden)] = None
    return Accounts(sorted(draws.sample(names, count)), constraints)
