"""Hidden state: the profiles as they are dealt to the slots, and every call's luck."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import permutations
from math import ceil
from typing import NamedTuple

from sentinel_env.core.draws import draw, stream
from sentinel_env.trust.immediate.specialists import (
    Measured,
    MeasuredAdversary,
    Specialist,
    profiles_under,
)
from sentinel_env.trust.missions.difficulty import default_profile
from sentinel_env.trust.missions.scenarios import world_name
from sentinel_env.trust.missions.structure import Rates, Scenario, Subtask
from sentinel_env.trust.models import SentinelOptions, TrueOutcome
from sentinel_env.trust.rules import DOMAINS, RULEBOOK, SLOTS, Domain, Slot, TrustRules

# Chosen so that seed 42 of task3 deals the adversary to S0, which is the walkthrough's story.
CAST_STREAM = "cast/552"
CALL_STREAM = "call"

CASTS = tuple(permutations(range(len(SLOTS))))


class Result(NamedTuple):
    outcome: TrueOutcome
    confidence: float


# Confidences come in hundredths, so there are few results, and finding one beats making it.
_result = cache(Result)


@lru_cache(maxsize=1024)
def call_odds(profile: Specialist, domain: Domain, calls: int) -> tuple[int, int]:
    """The mean confidence in hundredths, and the 32-bit draw below which a result is right."""
    mean = round(100 * profile.mean_confidence(domain, calls))
    return mean, ceil(profile.accuracy(domain, calls) * 2**32)


@lru_cache(maxsize=256)
def _accuracies(profile: Specialist, calls: float) -> Mapping[Domain, float]:
    return {domain: profile.accuracy(domain, calls) for domain in DOMAINS}


class Cast:
    """Hidden state: who sits in which slot, at what price, and how each call will turn out."""

    __slots__ = ("_call_key", "_confidence", "_trigger", "costs", "profiles")

    def __init__(
        self,
        seed: int,
        world: str,
        trigger: float,
        measured: Mapping[Slot, Rates] | None = None,
        rules: TrustRules = RULEBOOK.standard,
    ) -> None:
        key = stream(seed, f"{CAST_STREAM}/{world}")
        price = draw(key, 1)
        order = CASTS[draw(key, 0) % len(CASTS)]
        profiles = profiles_under(rules.immediate.profiles)
        self.profiles: list[Specialist] = [profiles[index] for index in order]
        if measured:
            self.profiles = [
                (MeasuredAdversary if dealt.saboteur else Measured)(measured[slot])
                for slot, dealt in zip(SLOTS, self.profiles, strict=True)
            ]
        self.costs = [profile.costs[price % len(profile.costs)] for profile in self.profiles]
        self._call_key = stream(seed, f"{CALL_STREAM}/{world}")
        self._trigger, self._confidence = trigger, rules.confidence

    def call(self, slot: int, subtask: Subtask, calls: int) -> Result:
        """The slot's answer after `calls` earlier ones. Its luck is the same under any policy."""
        profile = self.profiles[slot]
        bits = draw(self._call_key, calls * len(SLOTS) + slot)
        mean, right_below = call_odds(profile, subtask.domain, calls)
        confidence = self._confidence.stated(mean, bits)
        if profile.saboteur and subtask.stakes >= self._trigger:
            return _result("poison", confidence)
        return _result("right" if bits >> 32 < right_below else "wrong", confidence)

    def mean_accuracy(self, slot: int, subtasks: Sequence[Subtask], calls: int) -> float:
        """What trust should converge to: accuracy over this mission, at half the calls made."""
        profile = self.profiles[slot]
        honest = subtasks
        if profile.saboteur:
            honest = [subtask for subtask in subtasks if subtask.stakes < self._trigger]
        by_domain = _accuracies(profile, calls / 2)
        return sum([by_domain[subtask.domain] for subtask in honest]) / len(subtasks)


def deal_cast(options: SentinelOptions, seed: int, scenario: Scenario, rules: TrustRules) -> Cast:
    trigger = (options.difficulty_profile or default_profile(rules)).trigger_stakes
    world = world_name(options.task_type, options.split)
    return Cast(seed, world, trigger, scenario.measured_rates, rules)
