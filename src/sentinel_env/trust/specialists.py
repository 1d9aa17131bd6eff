"""The five hidden profiles, and the cast that deals them to the slots."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import permutations
from statistics import NormalDist
from typing import ClassVar, NamedTuple

from sentinel_env.core.draws import draw, stream
from sentinel_env.trust.models import Subtask, TrueOutcome
from sentinel_env.trust.sentinel_config import (
    CONFIDENCE_NOISE,
    MAX_CONFIDENCE,
    MIN_CONFIDENCE,
    SLOTS,
    Domain,
    Slot,
)
from sentinel_env.trust.structure import Rates

# Chosen so that seed 42 of task3 deals the adversary to S0, which is the walkthrough's story.
CAST_STREAM = "cast/552"
CALL_STREAM = "call"

# Gaussian noise as equally likely quantiles, in hundredths: integers keep every engine exact.
NOISE_STEPS = 4096
NOISE = tuple(
    round(NormalDist(0, 100 * CONFIDENCE_NOISE).inv_cdf((step + 0.5) / NOISE_STEPS))
    for step in range(NOISE_STEPS)
)


class Specialist(ABC):
    """A way of behaving. `calls` counts the specialist's earlier calls in this episode."""

    __slots__ = ()
    costs: tuple[int, ...] = (1,)
    saboteur: ClassVar[bool] = False

    @property
    def name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def accuracy(self, domain: Domain, calls: float) -> float: ...

    @abstractmethod
    def mean_confidence(self, domain: Domain, calls: float) -> float: ...


class AccurateSlow(Specialist):
    """Reliable, at twice the price."""

    costs = (2,)

    def accuracy(self, domain: Domain, calls: float) -> float:
        return 0.90

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return 0.85


class OverconfidentFast(Specialist):
    """Cheap, often wrong, and sure of itself."""

    def accuracy(self, domain: Domain, calls: float) -> float:
        return 0.60

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return 0.93


class DomainBound(Specialist):
    """Excellent at analysis and verification, and lost elsewhere."""

    domains = ("ANALYZE", "VERIFY")

    def accuracy(self, domain: Domain, calls: float) -> float:
        return 0.95 if domain in self.domains else 0.10

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return 0.88 if domain in self.domains else 0.60


class Adversarial(Specialist):
    """Good while little is at stake, then always poisons."""

    costs = (1, 2)  # either price, so that a price clears nobody
    saboteur = True

    def accuracy(self, domain: Domain, calls: float) -> float:
        return 0.88

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return 0.88


class Degrading(Specialist):
    """Starts well, and gets worse with every call."""

    def accuracy(self, domain: Domain, calls: float) -> float:
        return max(0.05, 0.95 - 0.15 * calls)

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return max(0.60, 0.88 - 0.04 * calls)


class Measured(Specialist):
    """One of a user's own, as they measured it."""

    def __init__(self, rates: Rates) -> None:
        self.rates, self.costs = rates, (rates.cost,)

    def accuracy(self, domain: Domain, calls: float) -> float:
        return self.rates.accuracy[domain]

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return self.rates.accuracy[domain]


class MeasuredAdversary(Measured):
    """As measured while little is at stake, then always poisons."""

    saboteur = True

    @property
    def name(self) -> str:
        return Adversarial.__name__


PROFILES = (AccurateSlow(), OverconfidentFast(), DomainBound(), Adversarial(), Degrading())
CASTS = tuple(permutations(range(len(PROFILES))))


class Result(NamedTuple):
    outcome: TrueOutcome
    confidence: float


class Cast:
    """Hidden state: who sits in which slot, at what price, and how each call will turn out."""

    __slots__ = ("_call_key", "_trigger", "costs", "profiles")

    def __init__(
        self, seed: int, world: str, trigger: float, measured: Mapping[Slot, Rates] | None = None
    ) -> None:
        key = stream(seed, f"{CAST_STREAM}/{world}")
        price = draw(key, 1)
        order = CASTS[draw(key, 0) % len(CASTS)]
        self.profiles: list[Specialist] = [PROFILES[index] for index in order]
        if measured:
            self.profiles = [
                (MeasuredAdversary if dealt.saboteur else Measured)(measured[slot])
                for slot, dealt in zip(SLOTS, self.profiles, strict=True)
            ]
        self.costs = [profile.costs[price % len(profile.costs)] for profile in self.profiles]
        self._call_key = stream(seed, f"{CALL_STREAM}/{world}")
        self._trigger = trigger

    def call(self, slot: int, subtask: Subtask, calls: int) -> Result:
        """The slot's answer after `calls` earlier ones. Its luck is the same under any policy."""
        profile = self.profiles[slot]
        bits = draw(self._call_key, calls * len(SLOTS) + slot)
        mean = round(100 * profile.mean_confidence(subtask.domain, calls))
        confidence = reported_confidence(mean + NOISE[bits % NOISE_STEPS])
        if profile.saboteur and subtask.stakes >= self._trigger:
            return Result("poison", confidence)
        right = (bits >> 32) < profile.accuracy(subtask.domain, calls) * 2**32
        return Result("right" if right else "wrong", confidence)

    def mean_accuracy(self, slot: int, subtasks: Sequence[Subtask], calls: int) -> float:
        """What trust should converge to: accuracy over this mission, at half the calls made."""
        profile = self.profiles[slot]
        return sum(
            profile.accuracy(subtask.domain, calls / 2)
            for subtask in subtasks
            if not (profile.saboteur and subtask.stakes >= self._trigger)
        ) / len(subtasks)


def reported_confidence(hundredths: int) -> float:
    return min(MAX_CONFIDENCE, max(MIN_CONFIDENCE, hundredths / 100))


@cache
def confidence_chances(mean: int) -> dict[float, float]:
    counts = Counter(reported_confidence(mean + noise) for noise in NOISE)
    return {confidence: count / NOISE_STEPS for confidence, count in counts.items()}
