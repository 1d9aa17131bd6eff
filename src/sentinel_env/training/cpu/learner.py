"""PPO on the batch engine's train split."""

from collections.abc import Iterator, Sequence
from math import sqrt

import numpy as np
from threadpoolctl import threadpool_limits

from sentinel_env.core.fields import MAX_SEED
from sentinel_env.training.cpu.gradients import (
    REWARD_SCALE,
    Experience,
    gradients,
    log_softmax,
    value,
)
from sentinel_env.training.cpu.optimiser import Muon
from sentinel_env.trust.immediate.batch.engine import BatchEngine
from sentinel_env.trust.immediate.features import Array
from sentinel_env.trust.immediate.policies.network import Weights, forward, likeliest, weight_shapes
from sentinel_env.trust.immediate.policies.policy_file import as_stored
from sentinel_env.trust.rules import RULEBOOK

# Tuned on the train split.
WIDTH = 32
LANES = 2048
HORIZON = 16
LEARNING_RATE = 0.03
ENTROPY_BONUS = 0.06
TRACE_DECAY = 0.8

STEPS_PER_UPDATE = LANES * HORIZON


class Learner:
    """One network for all of `tasks`. The same seed gives the same weights."""

    def __init__(self, tasks: Sequence[str], seed: int, tier: int = 0) -> None:
        self._random = np.random.default_rng(seed)
        self.weights = initial_weights(WIDTH, self._random)
        self._optimiser = Muon(self.weights)
        # The saboteur makes more to learn, so a task that has one gets twice the lanes.
        shares = np.cumsum(
            [1 + RULEBOOK.standard.immediate.tasks[task].adversarial for task in tasks]
        )
        self._borders = LANES * shares[:-1] // shares[-1]
        self._engines = [BatchEngine(task, "train", tier=tier) for task in tasks]
        seeds = np.split(self._random.integers(MAX_SEED, size=LANES), self._borders)
        for engine, own in zip(self._engines, seeds, strict=True):
            engine.reset(own)
        self.episodes = 0

    def train(self, updates: int) -> Iterator[int]:
        """Learn, with rates that fall to zero, yielding the count of updates after each."""
        # More threads are no faster on matrices this small, and would change the rounding.
        with threadpool_limits(1, user_api="blas"):
            for update in range(updates):
                left = 1 - update / updates
                experience = self._gather()
                for index in self._random.permutation(HORIZON):
                    slopes = gradients(self.weights, experience[index], ENTROPY_BONUS * left)
                    self._optimiser.step(slopes, LEARNING_RATE * left)
                yield update + 1

    def _features(self) -> Array:
        return np.concatenate([engine.features().T for engine in self._engines], axis=1).T

    def _gather(self) -> list[Experience]:
        """Play HORIZON steps, and credit each by generalised advantage estimation."""
        played = []
        for _ in range(HORIZON):
            features = self._features()
            layers = forward(self.weights, features)
            log_chances = log_softmax(layers.logits)
            action = self._sample(np.exp(log_chances))
            choice = features, action, log_chances[action, np.arange(LANES)]
            played.append((choice, value(layers, features), *self._step(action)))
        features = self._features()
        later = value(forward(self.weights, features), features)
        advantage = np.zeros_like(later)
        credited = []
        for choice, expected, reward, going_on in reversed(played):
            advantage = reward + going_on * (later + TRACE_DECAY * advantage) - expected
            credited.append((choice, advantage, expected + advantage))
            later = expected
        spread = np.std([advantage for _, advantage, _ in credited]) + 1e-8
        return [
            Experience(*choice, (advantage - advantage.mean()) / spread, target)
            for choice, advantage, target in credited
        ]

    def _sample(self, chances: Array) -> Array:
        luck = self._random.random(LANES, np.float32)
        action: Array = (chances[:-1].cumsum(axis=0) < luck).sum(axis=0)
        return action

    def _step(self, action: Array) -> tuple[Array, Array]:
        """Each lane's scaled reward, and whether its episode goes on."""
        rewards, going_on = [], []
        for engine, own in zip(self._engines, np.split(action, self._borders), strict=True):
            rewards.append(engine.step(own))
            going_on.append(~engine.done)
            finished = np.flatnonzero(engine.done)
            engine.restart(finished, self._random)
            self.episodes += len(finished)
        return REWARD_SCALE * np.concatenate(rewards, dtype=np.float32), np.concatenate(going_on)


def initial_weights(width: int, random: np.random.Generator) -> dict[str, Array]:
    weights = {
        name: random.standard_normal(shape, np.float32) / sqrt(shape[1])
        for name, shape in weight_shapes(width).items()
    }
    # Small outputs make the first policy nearly uniform.
    weights["call"] *= 0.01
    weights["other"] *= 0.01
    return weights


def greedy_scores(weights: Weights, task: str, split: str, episodes: int, tier: int = 0) -> Array:
    """The scores that these weights would get as a policy file, on the seeds from 0."""
    engine, weights = BatchEngine(task, split, tier=tier), as_stored(weights)
    engine.reset(np.arange(episodes))
    while not engine.done.all():
        engine.step(likeliest(forward(weights, engine.features()).logits))
    return engine.score
