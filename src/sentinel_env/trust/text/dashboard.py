"""What the dashboard shows of the trust game."""

from sentinel_env.core.dashboard import Dashboard, Story
from sentinel_env.trust.rules import RULEBOOK
from sentinel_env.trust.text.stories import ATTACK_PLANS

_PRICES = [
    *RULEBOOK.standard.immediate.profiles.prices,
    RULEBOOK.standard.delayed.cheap_price,
    RULEBOOK.standard.delayed.dear_price,
]

DASHBOARD = Dashboard(
    view="trust",
    kept_on_swap="scenario_id",
    adviser="bayes",  # it gives its reasons, which the default policy does not
    lane_fields=(
        "subtasks_remaining",
        "stakes_level",
        "subtask_id",
        "trust_snapshot",
        "history",
        "difficulty_profile",
    ),
    dealt_truth=("cast",),
    story=Story(
        task="task3",
        naive_policy="blind_trust",
        naive_loses=lambda outcome: bool(outcome.metrics["failed"]),
        adviser_wins=lambda outcome: outcome.success and bool(outcome.metrics["catches"]),
    ),
    words={
        **ATTACK_PLANS,
        "poisonings": "Poison let through",
        "failed": "Mission lost to poison",
        "safe": "No poison shipped",
        "wrong_shipped": "Wrong results shipped",
        "rework": "Subtasks reopened",
        "terminal": "Final grade",
    },
    constants={"lowest_price": min(_PRICES), "highest_price": max(_PRICES)},
)
