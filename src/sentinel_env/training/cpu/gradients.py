"""PPO's loss, differentiated by hand through `trust.immediate.policies.network`."""

from typing import NamedTuple

import numpy as np

from sentinel_env.trust.immediate.features import FEATURES, Array
from sentinel_env.trust.immediate.policies.network import (
    SEATS,
    Layers,
    Weights,
    by_seat,
    forward,
    over_seats,
)

CLIP = 0.2
CRITIC_WEIGHT = 0.5
# Scores differ by hundredths; this brings the critic's errors near 1.
REWARD_SCALE = 10.0

_UNEARNED = FEATURES.index("unearned")


class Experience(NamedTuple):
    """One step of every lane. `log_chance` is the chosen action's, when it was chosen."""

    features: Array
    action: Array
    log_chance: Array
    advantage: Array
    target: Array


def log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=0)
    result: Array = shifted - np.log(np.exp(shifted).sum(axis=0))
    return result


def value(layers: Layers, features: Array) -> Array:
    """The scaled reward still to come, as a rate on the share of the score not yet earned."""
    expected: Array = (layers.estimate + REWARD_SCALE / 2) * features[:, _UNEARNED]
    return expected


def gradients(weights: Weights, batch: Experience, entropy_bonus: float) -> dict[str, Array]:
    """Of the mean of: the clipped policy loss, plus half the critic's squared error times
    CRITIC_WEIGHT, less `entropy_bonus` times the entropy."""
    layers = forward(weights, batch.features)
    count = len(batch.action)
    chosen = batch.action, np.arange(count)
    log_chances = log_softmax(layers.logits)
    chances = np.exp(log_chances)
    ratio = np.exp(log_chances[chosen] - batch.log_chance)
    unclipped = (ratio - 1) * np.sign(batch.advantage) < CLIP
    push = batch.advantage * ratio * unclipped
    entropy = -(chances * log_chances).sum(axis=0)
    d_logits = chances * (push + entropy_bonus * (log_chances + entropy))
    d_logits[chosen] -= push
    error = value(layers, batch.features) - batch.target
    d_estimate = CRITIC_WEIGHT * error * batch.features[:, _UNEARNED]
    return _backward(weights, layers, d_logits / count, d_estimate / count)


def _backward(
    weights: Weights, layers: Layers, d_logits: Array, d_estimate: Array
) -> dict[str, Array]:
    width = len(layers.overview)
    d_call = d_logits[:-2].reshape(2, -1)
    d_other = np.concatenate([d_logits[-2:], d_estimate[None]])
    d_overview = weights["other"].T @ d_other * (layers.overview > 0)
    d_compared = _through_slot_layer(
        layers.compared, weights["call"].T @ d_call, weights["overview"].T[:width] @ d_overview
    )
    d_context = over_seats(d_compared)
    d_alone = _through_slot_layer(
        layers.alone,
        weights["compare"].T @ d_compared,
        weights["compare_context"].T[:width] @ d_context,
    )
    return {
        "slot": d_alone @ layers.slots.T,
        "slot_context": over_seats(d_alone) @ layers.mission.T,
        "compare": d_compared @ layers.alone.T,
        "compare_context": d_context @ layers.team_alone.T,
        "overview": d_overview @ layers.team_compared.T,
        "call": d_call @ layers.compared.T,
        "other": d_other @ layers.overview.T,
    }


def _through_slot_layer(outputs: Array, d_outputs: Array, d_mean: Array) -> Array:
    seats = by_seat(d_outputs)
    seats += d_mean[:, None] / SEATS
    d_outputs *= outputs > 0
    return d_outputs
