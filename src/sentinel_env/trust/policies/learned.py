"""Playing what `sentinel-env train cpu` learned: the shipped policy, or a user's file."""

from functools import cache, partial
from pathlib import Path

from sentinel_env.core.policy import PolicySpec
from sentinel_env.trust.features import ACTIONS, VECTOR_TASKS, features
from sentinel_env.trust.models import SentinelAction, SentinelObservation
from sentinel_env.trust.policies.network import Weights, forward, likeliest
from sentinel_env.trust.policies.policy_file import read_weights

SHIPPED = Path(__file__).parents[1] / "data" / "learned.json"


def _act(weights: Weights, observation: SentinelObservation) -> SentinelAction:
    return ACTIONS[int(likeliest(forward(weights, features(observation)[None]).logits)[0])]


def load_policy(path: Path) -> PolicySpec[SentinelObservation]:
    """The policy in a file. It plays task1 to task3, whichever of them it was trained on."""
    act = partial(_act, read_weights(path))
    return PolicySpec(str(path), "A learned policy from a file", lambda _: act, tasks=VECTOR_TASKS)


@cache
def _shipped_weights() -> Weights:
    return read_weights(SHIPPED)


LEARNED: PolicySpec[SentinelObservation] = PolicySpec(
    "learned",
    "A small network, trained from reward alone",
    lambda _: partial(_act, _shipped_weights()),
    tasks=VECTOR_TASKS,
)
