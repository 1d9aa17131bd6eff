"""Accounts with hidden flags, and what follows about them from a few that are shown."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from sentinel_env.arenas.guardrail.generator.solver import Constraint, Setting, Solver
from sentinel_env.arenas.guardrail.rules import AccountRules
from sentinel_env.core.draws import Draws

NOT = "not "


class Accounts:
    """All the accounts that some constraints permit. A set of them is an int, with a bit each."""

    def __init__(self, flags: Sequence[str], constraints: Iterable[Constraint]) -> None:
        self.flags, self.constraints = tuple(flags), tuple(constraints)

    @cached_property
    def _solver(self) -> Solver:
        return Solver(len(self.flags), self.constraints)

    @cached_property
    def _having(self) -> dict[str, int]:
        count, columns = _enumerate(len(self.flags), self.constraints)
        having = dict(zip(self.flags, columns, strict=True))
        return having | {NOT + flag: (1 << count) - 1 ^ each for flag, each in having.items()}

    @cached_property
    def implications(self) -> list[tuple[tuple[str, str, str], ...]]:
        """Each constraint's three forms: two parts of a forbidden setting rule out the third."""

        def entry(bit: int, had: int) -> str:
            return NOT * (not had & bit) + self.flags[bit.bit_length() - 1]

        found: list[tuple[tuple[str, str, str], ...]] = []
        for among, forbidden in self.constraints:
            low, high = among & -among, 1 << among.bit_length() - 1
            bits = (low, among ^ low ^ high, high)
            a, b, c = (entry(bit, forbidden) for bit in bits)
            not_a, not_b, not_c = (entry(bit, ~forbidden) for bit in bits)
            found.append(((b, c, not_a), (a, c, not_b), (a, b, not_c)))
        return found

    def proven(self, file: Sequence[str], asked: Iterable[str], splits: int = -1) -> frozenset[str]:
        """The `asked` flags that a search finds certain, with at most `splits` nested case splits.

        It lists no accounts, so for one file it is quicker than `certain`.
        """
        known = sum(1 << self.flags.index(entry.removeprefix(NOT)) for entry in file)
        had = sum(1 << self.flags.index(entry) for entry in file if not entry.startswith(NOT))

        def refuted(bit: int) -> bool:
            return not any(self._solver.solutions(Setting(known | bit, had), splits))

        bits = {flag: 1 << self.flags.index(flag) for flag in asked}
        return frozenset(flag for flag, bit in bits.items() if bit & had or refuted(bit))

    def fitting(self, file: Iterable[str]) -> int:
        """The accounts of which every entry, such as "not audited", is true."""
        accounts = self._having[self.flags[0]] | self._having[NOT + self.flags[0]]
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
        files.sort(key=merit, reverse=True)
        deep = (file for file in files if not self._shallow(file, asked, rules.fewest_splits))
        return next(deep, files[0])

    def _shallow(self, file: Sequence[str], asked: Sequence[str], splits: int) -> bool:
        """Whether an asked flag can be proved with fewer nested case splits."""
        accounts = self.fitting(file)
        certain = (flag for flag in asked if not accounts & self._having[NOT + flag])
        return splits > 0 and any(self.proven(file, [flag], splits - 1) for flag in certain)


# Replays, and policies that read the constraints back, ask for the same ones again.
@lru_cache(maxsize=256)
def _enumerate(flags: int, constraints: tuple[Constraint, ...]) -> tuple[int, list[int]]:
    """How many accounts there are, and for each flag the set of those that have it."""
    import numpy as np

    found: list[int] = []
    for known, had in Solver(flags, constraints).solutions(Setting(0, 0)):
        settings, undecided = [had], (1 << flags) - 1 ^ known
        while undecided:
            bit = undecided & -undecided
            settings += [each | bit for each in settings]
            undecided ^= bit
        found += settings
    accounts = np.array(found, np.uint64)
    columns = (np.packbits(accounts & 1 << place > 0, bitorder="little") for place in range(flags))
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
