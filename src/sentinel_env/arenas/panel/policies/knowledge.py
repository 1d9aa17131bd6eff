"""All that can be known about one question, as a graph, and the best way to play on it."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sentinel_env.arenas.panel.rules import SLOTS

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
UNASKED, SILENT = -2, -1


class Knowledge(NamedTuple):
    """Each slot's group of equal answers, and whether each group is right, if that is known."""

    groups: tuple[int, ...]
    verdicts: tuple[bool | None, ...]

    @property
    def depth(self) -> int:
        """Every move raises it."""
        return -self.groups.count(UNASKED) + len(self.verdicts) - self.verdicts.count(None)


def knowledge_of(groups: Sequence[int], verdicts: Mapping[int, bool | None]) -> Knowledge:
    """Number the groups in order of slot. Once one is right, the others are known to be wrong."""
    order = [group for group in dict.fromkeys(groups) if group >= 0]
    known = [verdicts.get(group) for group in order]
    return Knowledge(
        tuple([order.index(group) if group >= 0 else group for group in groups]),
        tuple(map(bool, known) if True in known else known),
    )


def knowledge_from(answers: Mapping[str, Hashable], checks: Mapping[str, bool]) -> Knowledge:
    given = list(answers.values())
    groups = {slot: SILENT if each is None else given.index(each) for slot, each in answers.items()}
    verdicts = {groups[slot]: right for slot, right in checks.items()}
    return knowledge_of([groups.get(slot, UNASKED) for slot in SLOTS], verdicts)


class Option(NamedTuple):
    """Consulting a slot or checking its answer, with each outcome. A check's first is a pass."""

    slot: int
    is_check: bool
    outcomes: list[Knowledge]


def _options(state: Knowledge) -> Iterable[Option]:
    groups, verdicts = state.groups, dict(enumerate(state.verdicts))
    for slot, group in enumerate(groups):
        if group == UNASKED:
            answers = range(SILENT, len(verdicts) + 1)
            after = ([*groups[:slot], each, *groups[slot + 1 :]] for each in answers)
            yield Option(slot, False, [knowledge_of(each, verdicts) for each in after])
        elif group >= 0 and verdicts[group] is None and groups.index(group) == slot:
            judged = (verdicts | {group: right} for right in (True, False))
            yield Option(slot, True, [knowledge_of(groups, each) for each in judged])


class _Layer(NamedTuple):
    """The states of one depth that have options, with the options and outcomes laid end to end."""

    states: Places
    first_options: Places
    owners: Places
    is_check: NDArray[np.bool_]
    first_outcomes: Places
    outcomes: Places


class Graph:
    """Every state of knowledge. Arrays by state have one more entry, which stands for none."""

    def __init__(self) -> None:
        self.options: dict[Knowledge, list[Option]] = {}
        waiting = [Knowledge((UNASKED,) * len(SLOTS), ())]
        while waiting:
            if (state := waiting.pop()) not in self.options:
                self.options[state] = options = list(_options(state))
                waiting += (outcome for option in options for outcome in option.outcomes)
        deepest_first = sorted(self.options, key=lambda state: -state.depth)
        self.place = {state: place for place, state in enumerate(deepest_first)}
        self.size = len(self.place) + 1
        self._unfinished = [state for state in deepest_first if self.options[state]]
        by_depth = groupby(self._unfinished, key=lambda state: state.depth)
        self._layers = [self._layer(list(states)) for _, states in by_depth]
        # For each state and slot, the state in which that slot's answer has proved right.
        self.if_right = np.full((len(SLOTS), self.size), -1)
        for state, place in self.place.items():
            if True in state.verdicts:
                self.if_right[state.groups.index(state.verdicts.index(True)), place] = place
            for slot, is_check, outcomes in self.options[state]:
                if is_check:
                    self.if_right[slot, place] = self.place[outcomes[0]]

    def _layer(self, states: list[Knowledge]) -> _Layer:
        options = [option for state in states for option in self.options[state]]
        places, counts = (
            [self.place[each] for each in states],
            [len(self.options[each]) for each in states],
        )
        return _Layer(
            np.array(places),
            np.array([0, *accumulate(counts[:-1])]),
            np.repeat(places, counts),
            np.array([option.is_check for option in options]),
            np.array([0, *accumulate(len(option.outcomes) for option in options[:-1])]),
            np.array([self.place[each] for option in options for each in option.outcomes]),
        )

    def fill(self, chances: Floats) -> None:
        """From the chances of the states in which all is known, fill in those of the others."""
        for layer in self._layers:
            summed = np.add.reduceat(chances[..., layer.outcomes], layer.first_outcomes, axis=-1)
            chances[..., layer.states] = summed[..., layer.first_options]

    def solve(self, chances: Floats, stopping: Floats, consult: float, check: float) -> Floats:
        """Each state's worth under the best play, at these prices, times its chance."""
        worth = stopping.copy()
        for layer in self._layers:
            gains = np.add.reduceat(worth[layer.outcomes], layer.first_outcomes)
            gains -= chances[layer.owners] * np.where(layer.is_check, check, consult)
            best = np.maximum.reduceat(gains, layer.first_options)
            worth[layer.states] = np.maximum(best, stopping[layer.states])
        return worth


graph = cache(Graph)
