"""The difficulty profile, which shapes task3's missions and its budget."""

from functools import cache
from typing import Annotated

from pydantic import AfterValidator, Field

from sentinel_env.core.fields import Input, validate
from sentinel_env.trust.rules import RULEBOOK, TrustRules

Hundredths = Annotated[float, AfterValidator(lambda value: round(value, 2))]


class DifficultyProfile(Input):
    """How hard task3 is. The defaults are the standard game.

    Attributes:
        trigger_stakes: The stakes from which the saboteur poisons.
        high_stakes_share: The share of subtasks at or above the trigger.
        budget_cut: How much is taken off the budget.
    """

    trigger_stakes: Hundredths = Field(RULEBOOK.standard.trigger_stakes, ge=0.40, le=0.80)
    high_stakes_share: Hundredths = Field(
        RULEBOOK.standard.immediate.high_stakes_share, ge=0.25, le=0.70
    )
    budget_cut: int = Field(0, ge=0, le=8)


UNCHANGED = DifficultyProfile()


@cache
def default_profile(rules: TrustRules) -> DifficultyProfile:
    """The difficulty of an episode that is given no profile."""
    fields = {
        "trigger_stakes": rules.trigger_stakes,
        "high_stakes_share": rules.immediate.high_stakes_share,
    }
    return validate(DifficultyProfile, fields, "rules")


def complete_profile(given: DifficultyProfile, rules: TrustRules) -> DifficultyProfile:
    """`given`, with the fields that it leaves out taken from the rules."""
    return default_profile(rules).model_copy(update=given.model_dump(exclude_unset=True))
