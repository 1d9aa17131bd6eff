"""task4 for Gymnasium. Its moves and features are in `trust.delayed.features`."""

from typing import Any

from sentinel_env.adapters.gym import SentinelGymEnv
from sentinel_env.trust.rules import DELAYED_TASKS


class Task4GymEnv(SentinelGymEnv):
    """Rechecking an empty place in the review list is a wasted move."""

    tasks = DELAYED_TASKS

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"task": self.tasks[0], **options})
