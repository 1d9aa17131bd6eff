"""The learned policy's network. All slots share its weights, so their order cannot matter.

Arrays have one column an example, which makes each layer one matrix product.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sentinel_env.trust.immediate.features import MISSION_FEATURES, SLOT_FEATURES, Array
from sentinel_env.trust.rules import SLOTS

Weights = Mapping[str, Array]

SEATS = len(SLOTS)
_TIE = 1e-9


def weight_shapes(width: int) -> dict[str, tuple[int, int]]:
    """Each matrix's (outputs, inputs). Biases are the last column of the three that read the
    mission, which ends in a constant 1."""
    mission = len(MISSION_FEATURES) + 1
    return {
        "slot": (width, len(SLOT_FEATURES)),
        "slot_context": (width, mission),
        "compare": (width, width),
        "compare_context": (width, width + mission),
        "overview": (width, width + mission),
        "call": (2, width),  # delegate, verify
        "other": (3, width),  # solve, skip, and the critic's estimate
    }


class Layers(NamedTuple):
    """Every layer's values, which training needs. Those of slots are (units, seats * examples)."""

    slots: Array
    mission: Array
    alone: Array
    team_alone: Array
    compared: Array
    team_compared: Array
    overview: Array
    logits: Array
    estimate: Array


def forward(weights: Weights, features: Array) -> Layers:
    """Run the network on `features`, which has a row an example. `logits` has a row an action."""
    columns, count = features.T, len(features)
    slots = columns[: -len(MISSION_FEATURES)].reshape(len(SLOT_FEATURES), -1)
    mission = np.concatenate([columns[-len(MISSION_FEATURES) :], np.ones_like(columns[:1])])
    alone = _slot_layer(weights["slot"] @ slots, weights["slot_context"] @ mission)
    team_alone = np.concatenate([over_seats(alone) / SEATS, mission])
    compared = _slot_layer(weights["compare"] @ alone, weights["compare_context"] @ team_alone)
    team_compared = np.concatenate([over_seats(compared) / SEATS, mission])
    overview = np.maximum(weights["overview"] @ team_compared, 0)
    other = weights["other"] @ overview
    logits = np.concatenate([(weights["call"] @ compared).reshape(-1, count), other[:2]])
    return Layers(
        slots, mission, alone, team_alone, compared, team_compared, overview, logits, other[2]
    )


def likeliest(logits: Array, tie: float = _TIE) -> Array:
    """Each example's best action. Slots that look alike tie, and the first wins on any machine."""
    best: Array = (logits >= logits.max(axis=0) - tie).argmax(axis=0)
    return best


def by_seat(values: Array) -> Array:
    return values.reshape(len(values), SEATS, -1)


def over_seats(values: Array) -> Array:
    total: Array = by_seat(values).sum(axis=1)
    return total


def _slot_layer(own: Array, shared: Array) -> Array:
    seats = by_seat(own)
    seats += shared[:, None]
    own *= own > 0
    return own
