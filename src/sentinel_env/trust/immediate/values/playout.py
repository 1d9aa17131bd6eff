"""The batch engine, started in the middle of episodes and played to their ends by `learned`."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sentinel_env.trust.immediate.batch.engine import BatchEngine
from sentinel_env.trust.immediate.batch.worlds import Worlds
from sentinel_env.trust.immediate.episode import ImmediateEpisode
from sentinel_env.trust.immediate.features import Array
from sentinel_env.trust.immediate.policies.learned import shipped_weights
from sentinel_env.trust.immediate.policies.network import Weights, forward, likeliest
from sentinel_env.trust.immediate.values.deals import Hands
from sentinel_env.trust.immediate.values.position import Choice, Position

# Slots that look alike must still tie in single precision, which is twice as fast.
_TIE = 1e-4


class Question(NamedTuple):
    """Some moves to try at one position, each on every one of `hands`."""

    position: Position
    choices: Sequence[Choice]
    hands: Hands


@cache
def _weights() -> Weights:
    return {name: matrix.astype(np.float32) for name, matrix in shipped_weights().items()}


class Playout(BatchEngine):
    """Answers questions about one episode, with a lane for each choice and deal."""

    def __init__(self, episode: ImmediateEpisode) -> None:
        task = episode.task
        profile = episode.profile if task.adjustable else None
        super().__init__(task.name, difficulty_profile=profile, rules=episode.rules)

    def final_scores(self, questions: Sequence[Question]) -> Array:
        """A row for each choice of each question, and a column for each deal."""
        deals = len(questions[0].hands.luck)
        self._load(questions, deals)
        self._play_first(questions, deals)
        # Only a choice of subtask leaves a wrong delegation on one that is not the current one.
        later = np.arange(self._task.subtasks + 1) > self._closed[:, None]
        must_recall = self._wrong_before[later].any()
        while len(running := np.flatnonzero(~self.done)):
            closed = self._closed.copy()
            self._play(self._learned_moves(running))
            if must_recall:
                self._recall(np.flatnonzero(closed != self._closed))
        return self.score.reshape(-1, deals)

    def _load(self, questions: Sequence[Question], deals: int) -> None:
        positions = [each.position for each in questions]
        source = np.repeat(range(len(questions)), [len(each.choices) * deals for each in questions])
        hand = source * deals + np.arange(len(source)) % deals
        hands = zip(*(each.hands for each in questions), strict=True)
        profile, price, self._luck_table = map(np.concatenate, hands)
        chosen_first = [
            position.subtasks.take(_put_first(choice.subtask, position), axis=1)
            for position, choices, _ in questions
            for choice in choices
        ]
        self._subtasks = np.stack(chosen_first, axis=1).repeat(deals, axis=1)
        work, stakes, self._wrong_before, self._forgotten_at = self._subtasks
        first_call = hand * self._luck_table.shape[1]
        self._start(Worlds(hand, first_call, profile[hand], price[hand], work, stakes))
        counts = np.array([each.counts for each in positions]).T
        self._counts[: len(counts)] = counts[:, source]
        self._event_total[:] = np.take([each.event_total for each in positions], source)
        self._ledger.load(np.array([each.ledger for each in positions]), source)
        self._recall(np.arange(len(source)))
        self._look()

    def _play_first(self, questions: Sequence[Question], deals: int) -> None:
        """Where the chosen subtask stays open, it goes back to its place in the row."""
        closed = self._closed.copy()
        asked = [(each.position, choice) for each in questions for choice in each.choices]
        self._play(np.repeat([choice.number for _, choice in asked], deals))
        lanes = np.flatnonzero(closed == self._closed)
        current, calls = closed[lanes], self._ledger.calls[lanes].sum(axis=1)
        self._wrong_before[lanes, current] = self._wrong[lanes]
        self._forgotten_at[lanes, current] = np.maximum(0, calls + self._remembered[lanes])
        back = np.array(
            [np.argsort(_put_first(choice.subtask, at))[at.order] for at, choice in asked]
        )
        self._subtasks[:, lanes] = self._subtasks[:, lanes[:, None], back[lanes // deals]]
        self._recall(np.arange(len(closed)))
        self._look()

    def _recall(self, lanes: Array) -> None:
        """Take up the wrong delegations that these lanes' current subtasks already had."""
        current = self._first_subtask[lanes] + self._closed[lanes]
        self._wrong[lanes] = self._wrong_before.take(current)
        calls = self._ledger.calls.take(lanes, axis=0).sum(axis=1)
        self._remembered[lanes] = np.maximum(0, self._forgotten_at.take(current) - calls)

    def _learned_moves(self, running: Array) -> Array:
        features = self.features()
        if len(running) < len(features):
            features = features.T.take(running, axis=1).T
        moves = np.zeros(len(self.done), np.intp)
        moves[running] = likeliest(forward(_weights(), features).logits, _TIE)
        return moves

    def _luck(self, key: Array, call: Array) -> Array:
        bits: Array = self._luck_table.take(key + call)
        return bits


def _put_first(subtask: int, position: Position) -> list[int]:
    """The position's order, with `subtask` as the first open one."""
    order, closed = position.order, position.counts[2]
    return [*order[:closed], subtask, *(each for each in order[closed:] if each != subtask)]
