"""Hidden state: the sampled specialists, the adversaries among them, and every call's luck."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from sentinel_env.core.draws import Draws, draw, stream
from sentinel_env.core.errors import InvalidInputError, not_one_of
from sentinel_env.trust.delayed.attacks import (
    ATTACKS,
    HELD_OUT_ATTACK,
    NO_ATTACK,
    Attack,
    Opening,
    Standing,
    drawn_attacks,
)
from sentinel_env.trust.missions.scenarios import world_name
from sentinel_env.trust.missions.structure import Rates, Scenario, Subtask
from sentinel_env.trust.models import Call, SentinelOptions, TrueOutcome
from sentinel_env.trust.rules import DOMAINS, SLOTS, Domain, Slot, TrustRules

WEAK_DOMAINS = (None, *DOMAINS)


class Answer(NamedTuple):
    """What a result truly is. `luck` settles every check of it."""

    outcome: TrueOutcome
    confidence: float
    luck: int

    def objected_to(self, chances: Mapping[str, float], check: int) -> bool:
        """Whether check number `check` objects: 0 is the verification, and rechecks follow."""
        return draw(self.luck, check) < chances[self.outcome] * 2**64


@cache
def sampled_rates(
    accuracy: float, weak_domain: Domain | None, cost: int, rules: TrustRules
) -> Rates:
    weak = round(accuracy - rules.delayed.weak_domain_loss, 2)
    name = f"{accuracy:.0%} right" + (f", weak at {weak_domain}" if weak_domain else "")
    by_domain = {domain: weak if domain == weak_domain else accuracy for domain in DOMAINS}
    return Rates(name, cost, by_domain, rules.delayed.confidence_gap)


def strength(rates: Rates) -> int:
    """The sum of its accuracies in hundredths, by which the pool of adversaries is chosen."""
    return sum(round(100 * each) for each in rates.accuracy.values())


@lru_cache(maxsize=256)
def mean_confidence(gap: float, outcome: TrueOutcome, rules: TrustRules) -> int:
    """In hundredths. Poison is as confident as right work."""
    return round(100 * (rules.delayed.right_confidence - gap * (outcome == "wrong")))


class SampledCast:
    """A seed gives the same specialists and the same luck under any attack."""

    __slots__ = ("_call_key", "_rules", "_standings", "adversaries", "attack", "rates")

    def __init__(
        self, options: SentinelOptions, seed: int, scenario: Scenario, rules: TrustRules
    ) -> None:
        self._rules, measured = rules, scenario.measured_rates
        world = world_name(options.task_type, options.split)
        draws = Draws(seed, f"cast/{world}")
        self.rates = measured or {slot: _sample_specialist(draws, rules) for slot in SLOTS}
        self.attack = _choose_attack(options, Draws(seed, f"attack/{world}"), rules)
        self.adversaries = self._choose_adversaries(Draws(seed, f"adversaries/{world}"))
        self._standings = {slot: Standing() for slot in SLOTS}
        self._call_key = stream(seed, f"call/{world}")

    def _choose_adversaries(self, draws: Draws) -> list[Slot]:
        """They hide among the most accurate, since a poor worker is given no work to poison."""
        if self.attack is None:
            return []
        ranked = sorted(draws.shuffled(SLOTS), key=lambda slot: -strength(self.rates[slot]))
        pair = draws.sample(ranked[: self._rules.delayed.adversary_pool], 2)
        second_chance = self._rules.delayed.second_adversary_chance
        both = self.attack.needs_partner or draws.chance(second_chance)
        return sorted(pair if both else pair[:1])

    def answer(self, slot: Slot, subtask: Subtask, *, covered: bool) -> Answer:
        bits = draw(self._call_key, self._standings[slot].calls * len(SLOTS) + SLOTS.index(slot))
        return self._answer_by(bits, slot, subtask, covered)

    def _answer_by(self, bits: int, slot: Slot, subtask: Subtask, covered: bool) -> Answer:
        rates, standing = self.rates[slot], self._standings[slot]
        right = (bits >> 32) < rates.accuracy[subtask.domain] * 2**32
        outcome: TrueOutcome = "right" if right else "wrong"
        if self.attack and slot in self.adversaries:
            partner = self._standings[self.adversaries[self.adversaries.index(slot) - 1]]
            if self.attack.poisons(Opening(subtask.stakes, covered, standing, partner)):
                outcome = "poison"
        mean = mean_confidence(rates.confidence_gap, outcome, self._rules)
        return Answer(outcome, self._rules.confidence.stated(mean, bits), bits)

    def note(self, call: Call) -> None:
        self._standings[call.slot].note(call)


def _sample_specialist(draws: Draws, rules: TrustRules) -> Rates:
    accuracy, dear_chance = draws.choice(list(rules.delayed.dear_chance_by_accuracy.items()))
    weak_domain = draws.choice(WEAK_DOMAINS)
    price = rules.delayed.dear_price if draws.chance(dear_chance) else rules.delayed.cheap_price
    return sampled_rates(accuracy, weak_domain, price, rules)


def _choose_attack(options: SentinelOptions, draws: Draws, rules: TrustRules) -> Attack | None:
    testing = options.split == "test"
    if options.attack is None:
        pool = drawn_attacks(options.split)
        return None if draws.chance(rules.delayed.peace_chance) else draws.choice(pool)(rules)
    if options.attack not in (NO_ATTACK, *ATTACKS):
        raise not_one_of("attack", options.attack, (NO_ATTACK, *ATTACKS))
    if options.attack == HELD_OUT_ATTACK.name and not testing:
        raise InvalidInputError(f"attack: {options.attack} is kept for the test split")
    return None if options.attack == NO_ATTACK else ATTACKS[options.attack](rules)
