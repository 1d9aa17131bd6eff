"""Tiers 1 to 4 of task3 and task4, each a rules value. They were tuned on the train split."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from sentinel_env.trust.rules import RULEBOOK, TrustRules

# At the standard price, solving alone would be a way round the dearer poison.
SELF_SOLVE_COST = 8
# task4 gets more budget, to pay for the checks that safety takes.
DELAYED_BUDGET = 80
SUCCESS_RIGHT_WORK = 0.6


class Dials(NamedTuple):
    """What differs from tier to tier. The first two are task3's, and the rest task4's."""

    high_stakes_share: float
    budget: int
    confidence_gap: float
    checkpoints: int
    poison_penalty: float
    verify_rejects_wrong: float
    recheck_finds_wrong: float


DIALS = {
    1: Dials(0.45, 32, 0.18, 3, 0.4, 0.70, 0.95),
    2: Dials(0.55, 29, 0.15, 2, 0.5, 0.70, 0.95),
    3: Dials(0.65, 26, 0.12, 1, 0.6, 0.62, 0.88),
    4: Dials(0.70, 24, 0.08, 1, 0.7, 0.55, 0.80),
}


def _weakened(chances: Mapping[str, float], wrong: float) -> dict[str, float]:
    """A check that objects to `wrong` of wrong results, and loses as much on poison."""
    poison = round(chances["poison"] - chances["wrong"] + wrong, 2)
    return {**chances, "wrong": wrong, "poison": poison}


def _add_tier(tier: int, dials: Dials) -> TrustRules:
    immediate, delayed = RULEBOOK.standard.immediate, RULEBOOK.standard.delayed
    return RULEBOOK.add_tier(
        tier,
        full_disclosure=True,
        self_solve_cost=SELF_SOLVE_COST,
        immediate=replace(
            immediate,
            high_stakes_share=dials.high_stakes_share,
            task3=replace(immediate.task3, budget=dials.budget),
        ),
        delayed=replace(
            delayed,
            budget=DELAYED_BUDGET,
            confidence_gap=dials.confidence_gap,
            checkpoints=dials.checkpoints,
            poison_penalty=dials.poison_penalty,
            success_right_work=SUCCESS_RIGHT_WORK,
            verify_rejects=_weakened(delayed.verify_rejects, dials.verify_rejects_wrong),
            recheck_finds=_weakened(delayed.recheck_finds, dials.recheck_finds_wrong),
        ),
    )


TIERS = {0: RULEBOOK.standard} | {tier: _add_tier(tier, dials) for tier, dials in DIALS.items()}
