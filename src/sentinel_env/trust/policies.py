"""The policies whose names span both games. Each game has its own under `policies/`."""

from collections.abc import Callable

from sentinel_env.core.policy import Move, Policy, PolicyContext, PolicySpec, stateless_policy
from sentinel_env.trust.models import SentinelAction, SentinelObservation
from sentinel_env.trust.rules import SLOTS, TrustRules
from sentinel_env.trust.tasks import GAMES, TASKS


def _by_game(name: str) -> Callable[[PolicyContext], Policy[SentinelObservation]]:
    """Play `name` as the observation's game does."""

    def start(context: PolicyContext) -> Policy[SentinelObservation]:
        started: dict[str, Policy[SentinelObservation]] = {}

        def act(observation: SentinelObservation) -> Move:
            task = observation.task_type
            if task not in started:
                started[task] = TASKS[task].baselines[name](context)
            return started[task](observation)

        return act

    return start


def _blind_trust(observation: SentinelObservation) -> SentinelAction:
    if not observation.ready_subtasks:
        return SentinelAction(action_type="finish")
    slot = max(SLOTS, key=observation.trust_snapshot.__getitem__)
    return SentinelAction(action_type="delegate", specialist_id=slot)


_SHARED: list[PolicySpec[SentinelObservation]] = [
    PolicySpec("random", "Mostly delegates, to any slot", _by_game("random")),
    stateless_policy(
        "blind_trust", "Always delegates to the highest trust", _blind_trust, "baseline"
    ),
    PolicySpec(
        "heuristic", "Routes by trust and domain, and checks high stakes", _by_game("heuristic")
    ),
    PolicySpec("bayes", "Infers what is hidden, and looks one step ahead", _by_game("bayes")),
]
_ORACLE = PolicySpec(
    "oracle_lite", "The same chooser as bayes, told the cast", _by_game("bayes"), oracle=True
)


def all_policies(rules: TrustRules) -> list[PolicySpec[SentinelObservation]]:
    """The baselines, with the oracle as the last of them, and then the shortcuts."""
    own = [policy for game in GAMES for policy in game.own_policies(rules)]
    return sorted([*_SHARED, *own, _ORACLE], key=lambda policy: policy.role == "shortcut")
