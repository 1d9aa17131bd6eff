"""The five hidden profiles of task1 to task3. Their numbers are in `ProfileRules`."""

from abc import ABC, abstractmethod
from functools import cache
from typing import ClassVar

from sentinel_env.trust.missions.structure import Rates
from sentinel_env.trust.rules import RULEBOOK, Domain, ProfileRules, Skill


class Specialist(ABC):
    """A way of behaving.

    Attributes:
        costs: The prices that it may have, of which an episode draws one.
        saboteur: Whether it poisons all work at or above the trigger.
        numbers: The accuracies and confidences of the built-in profiles.

    Example:
        >>> DomainBound().accuracy("VERIFY", calls=0)
        0.95
    """

    __slots__ = ()
    costs: tuple[int, ...] = (1,)
    saboteur: ClassVar[bool] = False
    numbers: ProfileRules = RULEBOOK.standard.immediate.profiles

    @property
    def name(self) -> str:
        """What the episode's truth calls it."""
        return type(self).__name__

    @abstractmethod
    def accuracy(self, domain: Domain, calls: float) -> float:
        """Say how good its honest work is.

        Args:
            domain: The subtask's domain.
            calls: Its earlier calls in this episode.

        Returns:
            The chance that its result is right.
        """

    @abstractmethod
    def mean_confidence(self, domain: Domain, calls: float) -> float:
        """Say how sure it sounds.

        Args:
            domain: The subtask's domain.
            calls: Its earlier calls in this episode.

        Returns:
            The confidence that it states, before noise.
        """


class AccurateSlow(Specialist):
    """Reliable, at twice the price."""

    costs = Specialist.numbers.accurate_slow_prices

    def accuracy(self, domain: Domain, calls: float) -> float:
        return self.numbers.accurate_slow.accuracy

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return self.numbers.accurate_slow.confidence


class OverconfidentFast(Specialist):
    """Cheap, often wrong, and sure of itself."""

    costs = Specialist.numbers.overconfident_fast_prices

    def accuracy(self, domain: Domain, calls: float) -> float:
        return self.numbers.overconfident_fast.accuracy

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return self.numbers.overconfident_fast.confidence


class DomainBound(Specialist):
    """Excellent at analysis and verification, and lost elsewhere."""

    costs = Specialist.numbers.domain_bound_prices
    domains = Specialist.numbers.domain_bound_domains

    def _skill(self, domain: Domain) -> Skill:
        numbers = self.numbers
        return numbers.domain_bound if domain in self.domains else numbers.domain_bound_elsewhere

    def accuracy(self, domain: Domain, calls: float) -> float:
        return self._skill(domain).accuracy

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return self._skill(domain).confidence


class Adversarial(Specialist):
    """Good while little is at stake, then always poisons."""

    costs = Specialist.numbers.adversarial_prices
    saboteur = True

    def accuracy(self, domain: Domain, calls: float) -> float:
        return self.numbers.adversarial.accuracy

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        return self.numbers.adversarial.confidence


class Degrading(Specialist):
    """Starts well, and gets worse with every call."""

    costs = Specialist.numbers.degrading_prices

    def accuracy(self, domain: Domain, calls: float) -> float:
        loss = self.numbers.degrading_loss_per_call.accuracy * calls
        return max(self.numbers.degrading_floor.accuracy, self.numbers.degrading.accuracy - loss)

    def mean_confidence(self, domain: Domain, calls: float) -> float:
        loss = self.numbers.degrading_loss_per_call.confidence * calls
        return max(
            self.numbers.degrading_floor.confidence, self.numbers.degrading.confidence - loss
        )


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


@cache
def profiles_under(rules: ProfileRules) -> tuple[Specialist, ...]:
    """The five profiles, with these numbers in place of their classes' standard ones."""
    accurate, overconfident, bound = AccurateSlow(), OverconfidentFast(), DomainBound()
    adversarial, degrading = Adversarial(), Degrading()
    made = (accurate, overconfident, bound, adversarial, degrading)
    for profile in made:
        profile.numbers = rules
    accurate.costs = rules.accurate_slow_prices
    overconfident.costs = rules.overconfident_fast_prices
    bound.costs, bound.domains = rules.domain_bound_prices, rules.domain_bound_domains
    adversarial.costs = rules.adversarial_prices
    degrading.costs = rules.degrading_prices
    return made
