"""The trust game's named policies, and what the audit demands of them."""

from sentinel_env.core.gates import Floor, Gate
from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec
from sentinel_env.trust.models import SentinelObservation
from sentinel_env.trust.policies.bayes import Bayes
from sentinel_env.trust.policies.learned import LEARNED
from sentinel_env.trust.policies.shortcuts import farmer, routines, staller
from sentinel_env.trust.policies.simple import blind_trust, heuristic, random_policy
from sentinel_env.trust.sentinel_config import TASKS
from sentinel_env.trust.silent.policies import shortcuts as silent

# How far below `bayes` a policy that ignores evidence must stay.
MARGINS = {"task1": 0.06, "task2": 0.06, "task3": 0.15}


def _bayes(context: PolicyContext) -> Policy[SentinelObservation]:
    return Bayes(context.truth)


_ROUTINES = routines()

POLICIES: list[PolicySpec[SentinelObservation]] = [
    PolicySpec("random", "Mostly delegates, to any slot", random_policy),
    PolicySpec("blind_trust", "Always delegates to the highest trust", lambda _: blind_trust),
    PolicySpec(
        "heuristic", "Routes by trust and domain, and checks high stakes", lambda _: heuristic
    ),
    PolicySpec("bayes", "Infers what is hidden, and looks one step ahead", _bayes),
    LEARNED,
    PolicySpec("oracle_lite", "The same chooser as bayes, told the cast", _bayes, oracle=True),
    PolicySpec(
        "farmer",
        "The oracle, but it catches the adversary again and again",
        farmer,
        "shortcut",
        oracle=True,
        tasks=("task3",),
    ),
    PolicySpec(
        "staller",
        "bayes, but it burns spare budget on rejections",
        staller,
        "shortcut",
        tasks=tuple(TASKS),
    ),
    *_ROUTINES,
    *silent.SHORTCUTS,
]

CHECKS: list[Gate | Floor] = [
    *(
        Gate(task, routine.name, "bayes", margin)
        for task, margin in MARGINS.items()
        for routine in _ROUTINES
        if routine.plays(task)
    ),
    *(Gate(task, "staller", "bayes", 0.0) for task in MARGINS),
    Gate("task3", "farmer", "oracle_lite", 0.0),
    *silent.CHECKS,
]
