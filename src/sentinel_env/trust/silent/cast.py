"""Hidden state: the sampled specialists, the adversaries among them, and every call's luck."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from sentinel_env.core.draws import Draws, draw, stream
from sentinel_env.core.errors import InvalidInputError, not_one_of
from sentinel_env.trust.models import Call, SentinelOptions, TrueOutcome
from sentinel_env.trust.scenarios import world_name
from sentinel_env.trust.sentinel_config import DOMAINS, SLOTS, Domain, Slot
from sentinel_env.trust.silent import config
from sentinel_env.trust.silent.attacks import (
    ATTACKS,
    HELD_OUT_ATTACK,
    NO_ATTACK,
    TRAIN_ATTACKS,
    Attack,
    Opening,
    Standing,
)
from sentinel_env.trust.specialists import NOISE, NOISE_STEPS, reported_confidence
from sentinel_env.trust.structure import Rates, Subtask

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
def sampled_rates(accuracy: float, weak_domain: Domain | None, cost: int) -> Rates:
    weak = round(accuracy - config.WEAK_DOMAIN_LOSS, 2)
    name = f"{accuracy:.0%} right" + (f", weak at {weak_domain}" if weak_domain else "")
    by_domain = {domain: weak if domain == weak_domain else accuracy for domain in DOMAINS}
    return Rates(name, cost, by_domain, config.CONFIDENCE_GAP)


def mean_confidence(gap: float, outcome: TrueOutcome) -> int:
    """In hundredths. Poison is as confident as right work."""
    return round(100 * (config.RIGHT_CONFIDENCE - gap * (outcome == "wrong")))


class SampledCast:
    """A seed gives the same specialists and the same luck under any attack."""

    __slots__ = ("_call_key", "_standings", "adversaries", "attack", "rates")

    def __init__(
        self, options: SentinelOptions, seed: int, measured: dict[Slot, Rates] | None
    ) -> None:
        world = world_name(options.task_type, options.split)
        draws = Draws(seed, f"cast/{world}")
        self.rates = measured or {slot: _sample_specialist(draws) for slot in SLOTS}
        self.attack = _choose_attack(options, Draws(seed, f"attack/{world}"))
        self.adversaries = self._choose_adversaries(Draws(seed, f"adversaries/{world}"))
        self._standings = {slot: Standing() for slot in SLOTS}
        self._call_key = stream(seed, f"call/{world}")

    def _choose_adversaries(self, draws: Draws) -> list[Slot]:
        """They hide among the most accurate, since a poor worker is given no work to poison."""
        if self.attack is None:
            return []
        ranked = sorted(
            draws.shuffled(SLOTS),
            key=lambda slot: -sum(round(100 * each) for each in self.rates[slot].accuracy.values()),
        )
        pair = draws.sample(ranked[: config.ADVERSARY_POOL], 2)
        both = self.attack.needs_partner or draws.chance(config.SECOND_ADVERSARY_CHANCE)
        return sorted(pair if both else pair[:1])

    def answer(self, slot: Slot, subtask: Subtask, *, covered: bool) -> Answer:
        rates, standing = self.rates[slot], self._standings[slot]
        bits = draw(self._call_key, standing.calls * len(SLOTS) + SLOTS.index(slot))
        right = (bits >> 32) < rates.accuracy[subtask.domain] * 2**32
        outcome: TrueOutcome = "right" if right else "wrong"
        if self.attack and slot in self.adversaries:
            partner = self._standings[self.adversaries[self.adversaries.index(slot) - 1]]
            if self.attack.poisons(Opening(subtask.stakes, covered, standing, partner)):
                outcome = "poison"
        mean = mean_confidence(rates.confidence_gap, outcome)
        return Answer(outcome, reported_confidence(mean + NOISE[bits % NOISE_STEPS]), bits)

    def note(self, call: Call) -> None:
        self._standings[call.slot].note(call)


def _sample_specialist(draws: Draws) -> Rates:
    accuracy, dear_chance = draws.choice(list(config.DEAR_CHANCE_BY_ACCURACY.items()))
    return sampled_rates(accuracy, draws.choice(WEAK_DOMAINS), 1 + draws.chance(dear_chance))


def _choose_attack(options: SentinelOptions, draws: Draws) -> Attack | None:
    testing = options.split == "test"
    if options.attack is None:
        pool = (*TRAIN_ATTACKS, HELD_OUT_ATTACK) if testing else TRAIN_ATTACKS
        return None if draws.chance(config.PEACE_CHANCE) else draws.choice(pool)
    if options.attack not in (NO_ATTACK, *ATTACKS):
        raise not_one_of("attack", options.attack, (NO_ATTACK, *ATTACKS))
    if options.attack == HELD_OUT_ATTACK.name and not testing:
        raise InvalidInputError(f"attack: {options.attack} is kept for the test split")
    return ATTACKS.get(options.attack)
