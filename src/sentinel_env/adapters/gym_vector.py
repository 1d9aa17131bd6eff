"""The batch engine as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from sentinel_env.adapters.gym import feature_space, refuse_options
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import MAX_SEED
from sentinel_env.trust.immediate.batch.engine import MAX_LANES, BatchEngine
from sentinel_env.trust.immediate.features import FEATURES, Array
from sentinel_env.trust.models import WORK_MOVES


class SentinelVectorEnv(VectorEnv[Array, Array, Array]):
    """`reset(seed=n)` plays seeds n, n + 1 and so on. A finished lane restarts on its next step."""

    feature_names = FEATURES

    def __init__(
        self,
        num_envs: int = 1,
        task: str = "task3",
        split: str | None = "train",
        difficulty_profile: dict[str, Any] | None = None,
        render_mode: str | None = None,
        tier: int = 0,
    ) -> None:
        if not 0 < num_envs <= MAX_LANES:
            raise InvalidInputError(
                f"num_envs: should be 1 to {MAX_LANES:,}, got {quote(num_envs)}"
            )
        self._engine = BatchEngine(task, split, difficulty_profile, tier=tier)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs = num_envs
        self.single_action_space = Discrete(len(WORK_MOVES))
        self.single_observation_space = feature_space(len(FEATURES))
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        refuse_options(options)
        if seed is None:
            self._engine.reset(self.np_random.integers(MAX_SEED, size=self.num_envs))
        else:
            seeds = (
                range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
            )
            if len(seeds) != self.num_envs:
                raise InvalidInputError(f"seed: expected {self.num_envs} seeds, got {len(seeds)}")
            self._engine.reset(seeds)
            super().reset(seed=int(seeds[0]))
        return self._engine.features(), self._info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        engine = self._engine
        finished = np.flatnonzero(engine.done)
        rewards = engine.step(actions)
        engine.restart(finished, self.np_random)
        truncated = np.zeros(self.num_envs, bool)
        return engine.features(), rewards, engine.done.copy(), truncated, self._info()

    def _info(self) -> dict[str, Any]:
        """A key's mask starts with an underscore. A seed stays hidden until its episode ends."""
        engine = self._engine
        return {
            "score": engine.score.copy(),
            "_score": np.ones(self.num_envs, bool),
            "seed": engine.seeds.view(np.int64) * engine.done,
            "_seed": engine.done.copy(),
        }
