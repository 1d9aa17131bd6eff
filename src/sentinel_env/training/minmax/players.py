"""The two small learners of the CPU loop."""

from collections.abc import Mapping

import numpy as np

from sentinel_env.arenas.watchdog.generator.derivation import SLIPS
from sentinel_env.arenas.watchdog.generator.topics import MUTATIONS
from sentinel_env.training.minmax.features import Array

HIDDEN, BATCH, STEPS_A_ROUND = 32, 128, 250
RATE, MOMENTUM, DECAY = 0.1, 0.9, 1e-3

MUTATOR_RATE = 2.0
# The pull back toward even chances, without which one mutation would crowd out all others.
MUTATOR_DECAY = 0.5


class Overseer:
    """One hidden layer, from a turn's features to the chance that it is faulty."""

    def __init__(self, inputs: int, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        shapes = [(inputs, HIDDEN), (HIDDEN,), (HIDDEN,), (1,)]
        self._weights = [self._random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]

    def _forward(self, features: Array) -> tuple[Array, Array]:
        first, first_bias, last, last_bias = self._weights
        hidden = np.maximum(features @ first + first_bias, 0)
        return hidden, (1 + np.tanh((hidden @ last + last_bias) / 2)) / 2

    def suspicion(self, features: Array) -> Array:
        return self._forward(features)[1]

    def learn(self, features: Array, faulty: Array) -> None:
        """Descend the log loss, with a rate that falls to zero over the round."""
        velocities = [np.zeros_like(each) for each in self._weights]
        for step in range(STEPS_A_ROUND):
            rows = self._random.integers(len(features), size=BATCH)
            batch = features[rows]
            hidden, chance = self._forward(batch)
            error = (chance - faulty[rows]) / BATCH
            back = np.outer(error, self._weights[2]) * (hidden > 0)
            gradients = [batch.T @ back, back.sum(axis=0), hidden.T @ error, error.sum()]
            for weight, velocity, gradient in zip(
                self._weights, velocities, gradients, strict=True
            ):
                velocity *= MOMENTUM
                velocity += gradient + DECAY * weight
                weight -= RATE * (1 - step / STEPS_A_ROUND) * velocity


class Mutator:
    """A softmax over the mutations of a tier, learned by natural policy gradient."""

    def __init__(self, tier: int = 0) -> None:
        self._logits = dict.fromkeys(SLIPS if tier else MUTATIONS, 0.0)

    def weights(self) -> dict[str, float]:
        """As the `mutation_weights` of a reset."""
        return {name: round(float(np.exp(logit)), 4) for name, logit in self._logits.items()}

    def learn(self, rewards: Mapping[str, float]) -> None:
        """`rewards` holds the mean reward of each mutation that was played."""
        baseline = sum(rewards.values()) / max(1, len(rewards))
        for name, reward in rewards.items():
            kept = (1 - MUTATOR_DECAY) * self._logits[name]
            self._logits[name] = kept + MUTATOR_RATE * (reward - baseline)
