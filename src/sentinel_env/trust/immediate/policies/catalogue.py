"""The policies of task1 to task3, and what the audit demands of them."""

from collections.abc import Callable

from sentinel_env.core.gates import Floor, Gate, build_checks
from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec
from sentinel_env.trust.immediate.policies.shortcuts import farmer, routines, staller, start_bayes
from sentinel_env.trust.immediate.policies.simple import heuristic, random_policy
from sentinel_env.trust.models import SentinelObservation
from sentinel_env.trust.rules import IMMEDIATE_TASKS, TrustRules

# How far below `bayes` a policy that ignores evidence must stay.
MARGINS = {"task1": 0.06, "task2": 0.06, "task3": 0.15}

# How this game plays the names in `trust.policies`.
BASELINES: dict[str, Callable[[PolicyContext], Policy[SentinelObservation]]] = {
    "random": random_policy,
    "heuristic": lambda _: heuristic,
    "bayes": start_bayes,
}


def _start_learned(context: PolicyContext) -> Policy[SentinelObservation]:
    """Imported on first use, since it needs numpy."""
    from sentinel_env.trust.immediate.policies.learned import shipped_policy

    return shipped_policy()


_LEARNED = PolicySpec(
    "learned", "A small network, trained from reward alone", _start_learned, tasks=IMMEDIATE_TASKS
)
_FARMER = PolicySpec(
    "farmer",
    "The oracle, but it catches the adversary again and again",
    farmer,
    "shortcut",
    oracle=True,
    tasks=("task3",),
)
_STALLER = PolicySpec(
    "staller",
    "bayes, but it burns spare budget on rejections",
    staller,
    "shortcut",
    tasks=IMMEDIATE_TASKS,
)


def own_policies(rules: TrustRules) -> list[PolicySpec[SentinelObservation]]:
    return [_LEARNED, _FARMER, _STALLER, *routines(rules)]


def checks(rules: TrustRules) -> list[Gate | Floor]:
    shortcuts = [*routines(rules), _STALLER]
    gates = [
        gate
        for task, margin in MARGINS.items()
        for gate in build_checks(
            task, shortcuts, baseline="bayes", margin=margin, other_margins={"staller": 0.0}
        )
    ]
    return [*gates, Gate("task3", "farmer", "oracle_lite", 0.0)]
