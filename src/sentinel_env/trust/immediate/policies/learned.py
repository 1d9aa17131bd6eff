"""Playing what `sentinel-env train cpu` learned: the shipped policy, or a user's file."""

from functools import cache, partial
from math import inf
from pathlib import Path

from sentinel_env.core.policy import Policy, PolicySpec
from sentinel_env.trust.immediate.features import features
from sentinel_env.trust.immediate.policies.network import Weights, forward, likeliest
from sentinel_env.trust.immediate.policies.policy_file import read_weights
from sentinel_env.trust.models import WORK_MOVES, SentinelAction, SentinelObservation
from sentinel_env.trust.rules import IMMEDIATE_TASKS

SHIPPED = Path(__file__).parents[2] / "data" / "learned.json"
_SOLVE = [move.action_type for move in WORK_MOVES].index("solve_independently")


def _act(weights: Weights, observation: SentinelObservation) -> SentinelAction:
    logits = forward(weights, features(observation)[None]).logits
    if observation.self_solve_cost is None:
        logits[_SOLVE] = -inf
    return WORK_MOVES[int(likeliest(logits)[0])]


def load_policy(path: Path) -> PolicySpec[SentinelObservation]:
    """The policy in a file. It plays task1 to task3, whichever of them it was trained on."""
    act = partial(_act, read_weights(path))
    return PolicySpec(
        str(path), "A learned policy from a file", lambda _: act, tasks=IMMEDIATE_TASKS
    )


@cache
def shipped_weights() -> Weights:
    return read_weights(SHIPPED)


def shipped_policy() -> Policy[SentinelObservation]:
    return partial(_act, shipped_weights())
