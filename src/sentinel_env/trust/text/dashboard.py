"""What the dashboard shows of the trust game."""

from sentinel_env.core.dashboard import Dashboard, Story

DASHBOARD = Dashboard(
    view="trust",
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
)
