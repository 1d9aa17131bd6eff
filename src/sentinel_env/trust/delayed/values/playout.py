"""An episode's history played again on another deal, and then on to its end by `bayes`."""

from collections import Counter
from collections.abc import Mapping, Sequence

from sentinel_env.core.draws import draw, stream
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.models import Frame
from sentinel_env.trust.delayed.attacks import Standing
from sentinel_env.trust.delayed.cast import Answer, SampledCast
from sentinel_env.trust.delayed.episode import DelayedEpisode
from sentinel_env.trust.delayed.policies.bayes import DelayedBayes
from sentinel_env.trust.delayed.values.deals import Hand
from sentinel_env.trust.delayed.values.evidence import Result
from sentinel_env.trust.missions.structure import Subtask
from sentinel_env.trust.models import CallOutcome, SentinelAction, SentinelObservation
from sentinel_env.trust.rules import SLOTS, Slot, TrustRules


class _PastAnswer(Answer):
    """The checks that were made say what they said, and later ones are left to luck."""

    checks: Mapping[int, CallOutcome]

    def objected_to(self, chances: Mapping[str, float], check: int) -> bool:
        if check in self.checks:
            return self.checks[check] != "passed"
        return super().objected_to(chances, check)


class DealtCast(SampledCast):
    """Luck goes with the subtask, not the slot, so that two lines of play share most of theirs."""

    def __init__(self, hand: Hand, past: Sequence[Result], rules: TrustRules) -> None:
        self._rules, self._call_key, self.rates = rules, hand.luck, hand.rates
        self.attack, self.adversaries = hand.plot.attack, list(hand.plot.adversaries)
        self._standings = {slot: Standing() for slot in SLOTS}
        self._past = zip(past, hand.outcomes, strict=True)
        self._attempts = Counter[str]()

    def answer(self, slot: Slot, subtask: Subtask, *, covered: bool) -> Answer:
        self._attempts[subtask.id] += 1
        bits = draw(stream(self._call_key, subtask.id), self._attempts[subtask.id])
        for result, outcome in self._past:
            answer = _PastAnswer(outcome, result.call.confidence, bits)
            answer.checks = result.checks
            return answer
        return self._answer_by(bits, slot, subtask, covered)


def play(episode: DelayedEpisode, action: SentinelAction | None) -> None:
    """None, and what the episode refuses, are wasted moves."""
    if action is None:
        episode.waste()
        return
    try:
        episode.act(action)
    except InvalidInputError:
        episode.waste()


def observe(episode: DelayedEpisode) -> SentinelObservation:
    frame: Frame = {
        "task_type": episode.task.name,
        "step_count": episode.steps,
        "score": episode.score(),
        "reward_breakdown": {},
        "last_action_error": None,
        "rules_name": episode.rules.name,
        "tier": episode.rules.tier,
    }
    return episode.observe(frame, full=not episode.steps)


def final_score(
    episode: DelayedEpisode, actions: Sequence[SentinelAction | None], bayes: DelayedBayes
) -> float:
    """Play `actions` in a new episode, and let `bayes`, which saw all but the last, finish it."""
    for action in actions:
        play(episode, action)
    while not episode.done:
        episode.act(bayes(observe(episode)))
    return episode.score()
