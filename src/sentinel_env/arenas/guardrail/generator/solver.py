"""A search for the settings of some flags that obey a list of constraints."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Constraint(NamedTuple):
    """No account has the bits `forbidden` among the three in `flags`."""

    flags: int
    forbidden: int


class Setting(NamedTuple):
    """The flags that are decided, and those of them that are had, as bits."""

    known: int
    had: int


class Solver:
    """Backtracking with unit propagation. A set of constraints is an int, with a bit each."""

    def __init__(self, flags: int, constraints: Sequence[Constraint]) -> None:
        self._constraints = constraints
        # For each flag, the constraints that forbid a setting without it, and one with it.
        self._sides = {1 << place: [0, 0] for place in range(flags)}
        for number, (among, forbidden) in enumerate(constraints):
            while among:
                bit = among & -among
                self._sides[bit][bit & forbidden > 0] |= 1 << number
                among ^= bit

    def solutions(self, given: Setting, splits: int = -1) -> Iterator[Setting]:
        """Disjoint settings that extend `given`, and obey whatever their undecided flags are.

        Once `splits` case splits are nested, a setting is given as it stands, if not yet refuted.
        """
        sides, constraints = self._sides, self._constraints
        # `once` and `twice` are the constraints with that many of their three parts met.
        stack = [(given.known, given.had, 0, (1 << len(constraints)) - 1, 0, 0, splits)]
        while stack:
            pending, had, known, unsettled, once, twice, splits = stack.pop()
            while pending or twice & unsettled:
                if pending:
                    bit = pending & -pending
                    pending ^= bit
                else:
                    among, forbidden = constraints[(twice & unsettled).bit_length() - 1]
                    bit = among & ~known
                    had |= bit & ~forbidden
                if had & bit:
                    spared, met = sides[bit]
                else:
                    met, spared = sides[bit]
                if met & twice & unsettled:
                    break
                known |= bit
                unsettled &= ~spared
                twice |= once & met
                once |= met
            else:
                if unsettled and splits:
                    bit = self._busiest(known, once & unsettled or unsettled)
                    state = (known, unsettled, once, twice, splits - 1)
                    stack += ((bit, had, *state), (bit, had | bit, *state))
                else:
                    yield Setting(known, had)

    def _busiest(self, known: int, constraints: int) -> int:
        """The undecided flag that narrows the most of `constraints`, whichever way it goes."""
        best = most = 0
        for bit, (lacking, having) in self._sides.items():
            if not bit & known:
                one = (lacking & constraints).bit_count() + 1
                weight = one * ((having & constraints).bit_count() + 1)
                if weight > most:
                    best, most = bit, weight
        return best
