"""What an onlooker has seen of each result. Nothing here reads the cast, the taint or the seed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from math import comb
from typing import NamedTuple

from sentinel_env.trust.delayed.attacks import Attack, Opening, Standing, drawn_attacks
from sentinel_env.trust.delayed.episode import DelayedEpisode
from sentinel_env.trust.models import Call, CallOutcome
from sentinel_env.trust.rules import SLOTS, Slot, TrustRules


class Plot(NamedTuple):
    """An attack and who makes it. `chance` is its prior, given that they are in the pool."""

    attack: Attack | None
    adversaries: tuple[Slot, ...]
    chance: float


@dataclass
class Result:
    """One delegation or verification.

    Attributes:
        call: The call that made it.
        poisoned: Whether it is poison, under each plot.
        checks: What each check said: 0 is the verification, and rechecks follow.
        vouched: Whether a checkpoint downstream of it has passed.
    """

    call: Call
    poisoned: list[bool]
    checks: dict[int, CallOutcome] = field(default_factory=dict)
    vouched: bool = False


def possible_plots(split: str | None, rules: TrustRules) -> list[Plot]:
    task, attacks = rules.delayed, drawn_attacks(split)
    plots = [Plot(None, (), task.peace_chance)]
    for attack in attacks:
        pair = 1.0 if attack.needs_partner else task.second_adversary_chance
        for size, share in ((1, 1 - pair), (2, pair)):
            chance = (
                (1 - task.peace_chance) / len(attacks) * share / comb(task.adversary_pool, size)
            )
            plots += (Plot(attack(rules), slots, chance) for slots in combinations(SLOTS, size))
    return [plot for plot in plots if plot.chance]


class Evidence:
    """Follows an episode from its start. Call `watch` after each of its steps.

    Attributes:
        results: Every result so far, in order.
        failures: For each failed checkpoint, the results of which at least one is faulty.
    """

    def __init__(self, episode: DelayedEpisode, split: str | None) -> None:
        self.episode, self.plots = episode, possible_plots(split, episode.rules)
        self.results: list[Result] = []
        self.failures: list[list[int]] = []
        self._standings = {slot: Standing() for slot in SLOTS}
        # The number of the result that each done subtask stands on.
        self._accepted: dict[int, int] = {}

    def watch(self) -> None:
        episode = self.episode
        if episode.history and episode.history[-1].step == episode.steps:
            self._note(episode.history[-1])
        status = episode.graph.status
        self._accepted = {at: each for at, each in self._accepted.items() if status[at] == "done"}
        states = episode.checkpoints.shown(full=True)
        for state, inputs in zip(states, episode.checkpoints.inputs, strict=True):
            if state.step != episode.steps:
                continue
            if state.status == "failed":
                self.failures.append(self._upstream(inputs))
            else:
                for number in self._upstream(inputs):
                    self.results[number].vouched = True

    def _note(self, call: Call) -> None:
        index = self.episode.graph.positions[call.subtask_id.lower()]
        if call.action == "recheck":
            checks = self.results[self._accepted[index]].checks
            checks[max(checks, default=0) + 1] = call.outcome
        else:
            covered = bool(self.episode.checkpoints.covered[index])
            poisoned = [self._poisons(plot, call, covered) for plot in self.plots]
            self._accepted[index] = len(self.results)
            checks = {0: call.outcome} if call.action == "verify" else {}
            self.results.append(Result(call, poisoned, checks))
        self._standings[call.slot].note(call)

    def _poisons(self, plot: Plot, call: Call, covered: bool) -> bool:
        if plot.attack is None or call.slot not in plot.adversaries:
            return False
        partner = plot.adversaries[plot.adversaries.index(call.slot) - 1]
        standings = self._standings[call.slot], self._standings[partner]
        return plot.attack.poisons(Opening(call.stakes, covered, *standings))

    def _upstream(self, inputs: Iterable[int]) -> list[int]:
        reached = list(inputs)
        for index in reached:
            reached += (each for each in self.episode.graph.parents[index] if each not in reached)
        return [self._accepted[index] for index in reached if index in self._accepted]
