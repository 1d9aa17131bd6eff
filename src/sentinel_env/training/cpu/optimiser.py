"""Muon: momentum, with each matrix's step orthogonalised so that rare directions move too."""

import numpy as np

from sentinel_env.trust.immediate.features import Array
from sentinel_env.trust.immediate.policies.network import Weights

MOMENTUM = 0.9


class Muon:
    """Changes `weights` in place."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._velocity = {name: np.zeros_like(matrix) for name, matrix in weights.items()}

    def step(self, gradients: Weights, rate: float) -> None:
        for name, matrix in self._weights.items():
            velocity = self._velocity[name]
            velocity *= MOMENTUM
            velocity += gradients[name]
            matrix -= rate * _orthogonalised(gradients[name] + MOMENTUM * velocity)


def _orthogonalised(matrix: Array) -> Array:
    """The matrix with its singular values moved near 1, by Newton-Schulz iteration."""
    matrix = matrix / (float(np.linalg.norm(matrix)) + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
