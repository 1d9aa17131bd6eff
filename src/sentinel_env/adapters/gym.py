"""The trust game as a Gymnasium environment: numbered actions, features and delta rewards."""

from collections.abc import Mapping
from operator import index
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.fields import MAX_SEED
from sentinel_env.trust.environment import SentinelEnv
from sentinel_env.trust.immediate.features import Array
from sentinel_env.trust.models import SentinelObservation
from sentinel_env.trust.rules import IMMEDIATE_TASKS, RULEBOOK
from sentinel_env.trust.tasks import TASKS


def feature_space(size: int) -> Box:
    return Box(-1.0, 1.0, (size,), np.float32)


class SentinelGymEnv(gymnasium.Env[Array, Any]):
    """`reset(seed=n)` plays the episode that seed n gives everywhere else.

    `game` is the ordinary environment underneath, for its observation and its record.
    """

    tasks: tuple[str, ...] = IMMEDIATE_TASKS

    def __init__(
        self,
        task: str = "task3",
        split: str | None = "train",
        difficulty_profile: Mapping[str, Any] | None = None,
        attack: str | None = None,
        render_mode: str | None = None,  # trainers pass one; Gymnasium warns that there are none
        tier: int = 0,
    ) -> None:
        self.game = SentinelEnv()
        self._options = {
            "task_type": task,
            "split": split,
            "difficulty_profile": difficulty_profile,
            "attack": attack,
            "tier": tier,
            "reward_mode": "delta",
        }
        name = self.game.spec.parse_options(self._options).task_type
        if name not in self.tasks:
            raise not_one_of("task", task, self.tasks)
        self._encoding = TASKS[name].encoding(RULEBOOK.standard)
        self.action_count = self._encoding.move_count
        self.feature_names = self._encoding.feature_names
        self._seen: SentinelObservation | None = None
        self.action_space = Discrete(self.action_count)
        self.observation_space = feature_space(len(self.feature_names))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        refuse_options(options)
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(MAX_SEED))
        result = self.game.reset(**self._options, seed=seed)
        return self._features(result.observation), {"score": result.info["score"]}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if isinstance(action, bool) or not 0 <= _whole(action) < self.action_count:
            raise InvalidInputError(
                f"action: should be a whole number, 0 to {self.action_count - 1}, "
                f"got {quote(action)}"
            )
        seen = self._seen or self.game.result().observation  # before a reset, this refuses
        result = self.game.step(self._encoding.move(int(action), seen))
        info = result.info | ({"is_success": result.info["success"]} if result.done else {})
        return self._features(result.observation), result.reward or 0.0, result.done, False, info

    def _features(self, observation: SentinelObservation) -> Array:
        self._seen = observation
        features: Array = self._encoding.features(observation)
        return features


def _whole(action: Any) -> int:
    """The action as an int, or -1 if it is anything else."""
    try:
        return index(action)
    except TypeError:
        return -1


def refuse_options(options: Mapping[str, Any] | None) -> None:
    if options:
        raise InvalidInputError(
            "options: reset takes none; give split, tier and difficulty_profile to gymnasium.make"
        )
