"""An episode as an onlooker knows it. Nothing here reads the cast or the seed."""

from typing import NamedTuple

import numpy as np

from sentinel_env.core.draws import draw, stream
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.trust.immediate.batch.ledger import SEATS, slot_totals
from sentinel_env.trust.immediate.batch.tables import WASTE, tables_under
from sentinel_env.trust.immediate.cast import CASTS
from sentinel_env.trust.immediate.episode import ImmediateEpisode
from sentinel_env.trust.immediate.features import NO_DOMAIN, Array
from sentinel_env.trust.immediate.policies.belief import chance_of
from sentinel_env.trust.immediate.specialists import profiles_under
from sentinel_env.trust.models import WORK_MOVES, Call, SentinelAction
from sentinel_env.trust.rules import DOMAINS, SLOTS
from sentinel_env.trust.valuing import Odds

PROFILES = np.array(CASTS, np.uint8)
_NUMBERS = {(move.action_type, move.specialist_id): n for n, move in enumerate(WORK_MOVES)}


class Choice(NamedTuple):
    """A move as the engine numbers it, and the index of its subtask."""

    number: int
    subtask: int


class Position(NamedTuple):
    """One turn's public state, in the batch engine's terms.

    Attributes:
        subtasks: A column for each, then a blank. The rows are its work, its stakes, its wrong
            delegations, and the count of calls at which the last of them leaves the history.
        order: The subtasks' indices: the closed ones, the open ones, and the blank.
        counts: Budget spent, steps, subtasks closed, done, and done at high stakes, first
            catches and poisonings.
        event_total: The sum of the rewards so far.
        ledger: Each seat's totals.
        chances: The posterior, by cast and by the episode's draw of prices.
        key: A digest of the public history, from which the deals are drawn.
    """

    subtasks: Array
    order: list[int]
    counts: tuple[int, ...]
    event_total: float
    ledger: list[list[float]]
    chances: Array
    key: int


class Onlooker:
    """Follows an episode from its start. Call `watch` after each of its steps."""

    def __init__(self, episode: ImmediateEpisode) -> None:
        self.episode, self._trigger = episode, episode.profile.trigger_stakes
        self._profiles = profiles_under(episode.rules.immediate.profiles)
        self._likelihood = np.ones((SEATS, len(self._profiles)))
        self._calls = 0
        subtasks = episode.graph.subtasks
        work = [
            2 * DOMAINS.index(each.domain) + (each.stakes >= self._trigger) for each in subtasks
        ]
        self._subtasks = np.zeros((4, len(subtasks) + 1), np.uint8)
        self._subtasks[0] = [*work, 2 * NO_DOMAIN]
        self._subtasks[1, :-1] = [round(100 * each.stakes) for each in subtasks]
        self._key = stream(0, self._subtasks[:2].tobytes().hex())

    def watch(self) -> None:
        episode = self.episode
        if episode.history and episode.history[-1].step == episode.steps:
            self._learn(episode.history[-1])

    def _learn(self, call: Call) -> None:
        episode, seat = self.episode, SLOTS.index(call.slot)
        earlier, high = episode.ledger.records[call.slot].calls - 1, call.stakes >= self._trigger
        self._likelihood[seat] *= [
            chance_of(call, each, earlier, episode.rules, high=high) for each in self._profiles
        ]
        self._calls += 1
        self._key = draw(self._key, SEATS * round(100 * call.confidence) + seat)
        if call.action == "delegate" and call.outcome != "right":
            index = episode.graph.positions[call.subtask_id.lower()]
            forgotten_at = self._calls + episode.rules.history_length
            self._subtasks[2:, index] = episode.wrong_delegations[index], forgotten_at

    def chances(self) -> Array:
        """The exact posterior: a row for each cast, and a column for each draw of prices."""
        prices = tables_under(self.episode.rules).prices
        likelihood = np.repeat(self._likelihood[:, :, None], len(prices), axis=2)
        for seat, record in enumerate(self.episode.ledger.records.values()):
            if record.calls:
                likelihood[seat] *= record.cost // record.calls == prices.T
        weights: Array = likelihood[np.arange(SEATS), PROFILES].prod(axis=1)
        weights /= weights.sum()
        return weights

    def position(self) -> Position:
        episode = self.episode
        graph = episode.graph
        is_open = [status not in ("done", "lost") for status in graph.status]
        done = [
            subtask.stakes >= self._trigger
            for subtask, status in zip(graph.subtasks, graph.status, strict=True)
            if status == "done"
        ]
        progress = (len(is_open) - graph.open, len(done), sum(done))
        poison = (episode.first_catches, episode.poisonings)
        return Position(
            self._subtasks.copy(),
            [*sorted(range(len(is_open)), key=is_open.__getitem__), len(is_open)],
            (episode.budget_used, episode.steps, *progress, *poison),
            episode.event_total,
            [slot_totals(record) for record in episode.ledger.records.values()],
            self.chances(),
            draw(self._key, episode.steps),
        )

    def choice(self, action: SentinelAction | None) -> Choice:
        """What `action` would do now. None, and what the episode would refuse, are wasted."""
        graph = self.episode.graph
        wasted = Choice(WASTE, graph.ready[0])
        if action is None or action.task_type not in (None, self.episode.task.name):
            return wasted
        slot = action.specialist_id if action.action_type in ("delegate", "verify") else None
        try:
            return Choice(_NUMBERS[action.action_type, slot], graph.pick(action.subtask_id))
        except (KeyError, InvalidInputError):
            return wasted

    def odds(self, choice: Choice, position: Position) -> Odds | None:
        """What to expect of the specialist that `choice` calls now, if it calls one."""
        slot = None if choice.number == WASTE else WORK_MOVES[choice.number].specialist_id
        if slot is None:
            return None
        subtask = self.episode.graph.subtasks[choice.subtask]
        calls, wrong, poison = self.episode.ledger.records[slot].calls, 0.0, 0.0
        chances = np.bincount(PROFILES[:, SLOTS.index(slot)], position.chances.sum(axis=1))
        for profile, chance in zip(self._profiles, chances.tolist(), strict=True):
            if profile.saboteur and subtask.stakes >= self._trigger:
                poison += chance
            else:
                wrong += chance * (1 - profile.accuracy(subtask.domain, calls))
        return Odds(wrong, poison)
