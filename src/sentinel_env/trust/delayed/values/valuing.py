"""The values of moves in a running episode, and the losses of a finished one's."""

from collections.abc import Sequence
from statistics import fmean
from typing import cast

import orjson

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.values import Deals, Valuation
from sentinel_env.trust.delayed.attacks import NO_ATTACK, drawn_attacks
from sentinel_env.trust.delayed.episode import DelayedEpisode
from sentinel_env.trust.delayed.policies.bayes import DelayedBayes
from sentinel_env.trust.delayed.values.deals import Hand, deal_again
from sentinel_env.trust.delayed.values.evidence import Evidence
from sentinel_env.trust.delayed.values.playout import DealtCast, final_score, observe, play
from sentinel_env.trust.models import SentinelAction, oversight_of
from sentinel_env.trust.rules import SLOTS
from sentinel_env.trust.valuing import Comparison, Odds, TrustTurn, Valuing, refuse_own_mission


class Onlooker:
    """Plays an episode again from its start, and values moves on the way.

    Attributes:
        reference: What `bayes` would play now.
    """

    def __init__(self, env: AnyEnvironment) -> None:
        refuse_own_mission(env)
        self._options = options = env.options
        drawn = [attack.name for attack in drawn_attacks(options.split)]
        if options.attack not in (None, NO_ATTACK, *drawn):
            raise InvalidInputError(
                f"attack: moves under {options.attack} cannot be valued, since it is never drawn"
            )
        self._episode = cast(DelayedEpisode, env.rewound().episode)
        self.evidence, self._bayes = Evidence(self._episode, options.split), DelayedBayes()
        self._actions: list[SentinelAction | None] = []
        self._look()

    def _look(self) -> None:
        self._seen = observe(self._episode)
        self.reference = self._bayes(self._seen)

    def advance(self, action: SentinelAction | None) -> None:
        play(self._episode, action)
        self._actions.append(action)
        self.evidence.watch()
        if not self._episode.done:
            self._look()

    def final_scores(self, action: SentinelAction | None, hands: Sequence[Hand]) -> list[float]:
        scenario, rules, actions = (
            self._episode.scenario,
            self._episode.rules,
            [*self._actions, action],
        )
        casts = (DealtCast(hand, self.evidence.results, rules) for hand in hands)
        episodes = (DelayedEpisode(self._options, scenario, each, rules) for each in casts)
        return [final_score(episode, actions, self._bayes.fork()) for episode in episodes]

    def spelled_out(self, action: SentinelAction | None) -> SentinelAction | None:
        """The move with its subtask named and nothing needless, so that equal moves are equal."""
        if action is None or action.task_type not in (None, self._seen.task_type):
            return None
        kind, review = action.action_type, oversight_of(self._seen).review
        first = self._seen.subtask_id
        if kind == "recheck":
            first = review[0].subtask_id if review else None
        return SentinelAction(
            action_type=kind,
            specialist_id=action.specialist_id if kind in ("delegate", "verify") else None,
            subtask_id=None if kind == "finish" else action.subtask_id or first,
        )

    def odds(self, action: SentinelAction | None) -> Odds | None:
        """As `bayes` sees them, for a move that has been spelled out."""
        plan = self._bayes.plan(self._seen)
        index = self._episode.graph.positions.get(str(action and action.subtask_id).strip().lower())
        if action is None or index is None:
            return None
        if action.action_type == "recheck":
            return Odds(float(plan.wrong[index]), float(plan.poison[index]))
        if action.specialist_id is None:
            return None
        subtask, covered = plan.tracker.subtasks[index], plan.tracker.covered[index]
        forecasts = plan.tracker.belief.forecasts(subtask.domain, subtask.stakes, covered=covered)
        forecast = forecasts[SLOTS.index(action.specialist_id)]
        return Odds(forecast.wrong, forecast.poison)


def catch_up(env: AnyEnvironment) -> Onlooker:
    """An onlooker that has seen all of an episode so far."""
    onlooker = Onlooker(env)
    for move in map(orjson.loads, env.moves):
        onlooker.advance(None if "text" in move else SentinelAction(**move))
    return onlooker


def value_actions(
    env: AnyEnvironment, actions: Sequence[SentinelAction | None], deals: Deals
) -> Valuation[SentinelAction]:
    onlooker = catch_up(env)
    hands = deal_again(onlooker.evidence, deals)
    moves = [onlooker.spelled_out(action) for action in (*actions, onlooker.reference)]
    means = {move: fmean(onlooker.final_scores(move, hands)) for move in set(moves)}
    *values, reference_value = (means[move] for move in moves)
    return Valuation(values, onlooker.reference, reference_value)


def compare_moves(
    env: AnyEnvironment, turns: Sequence[TrustTurn], deals: Deals
) -> list[Comparison]:
    onlooker, comparisons = Onlooker(env), []
    for turn in turns:
        played, reference = map(onlooker.spelled_out, (turn.action, onlooker.reference))
        losses = []
        if played != reference:
            hands = deal_again(onlooker.evidence, deals)
            scores = (onlooker.final_scores(move, hands) for move in (reference, played))
            losses = [theirs - own for theirs, own in zip(*scores, strict=True)]
        odds = map(onlooker.odds, (played, reference))
        comparisons.append(Comparison(onlooker.reference, losses, *odds))
        onlooker.advance(turn.action)
    return comparisons


VALUING = Valuing("bayes", 16, value_actions, compare_moves)
