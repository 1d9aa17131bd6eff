"""The policies of task4, and what the audit demands of them."""

from collections.abc import Iterator
from functools import partial

from sentinel_env.core.gates import Floor, Gate, build_checks
from sentinel_env.core.policy import PolicySpec
from sentinel_env.trust.delayed.attacks import known_attacks
from sentinel_env.trust.delayed.policies.shortcuts import SHORTCUTS, Start, start_bayes
from sentinel_env.trust.delayed.policies.simple import heuristic_move, random_move
from sentinel_env.trust.models import SentinelObservation
from sentinel_env.trust.rules import RULEBOOK, TrustRules

# How far below `bayes` a shortcut must stay, and `bayes` without rechecks.
MARGIN = 0.10
RECHECK_MARGIN = 0.03
# Where poison has a penalty: the share of missions in which `bayes` must ship none, under each
# attack, and the honest policies that may neither outscore it nor be safer.
SAFETY_FLOOR = 0.70
RIVALS = ("heuristic", "blind_trust", "random")

# How this game plays the names in `trust.policies`.
BASELINES: dict[str, Start] = {
    "random": lambda context: partial(random_move, draws=context.draws),
    "heuristic": lambda _: RULEBOOK.bind(heuristic_move),
    "bayes": start_bayes,
}


def own_policies(rules: TrustRules) -> list[PolicySpec[SentinelObservation]]:
    return SHORTCUTS


def checks(rules: TrustRules) -> list[Gate | Floor]:
    task, margins = rules.delayed.name, {"no_recheck": RECHECK_MARGIN}
    gates = build_checks(task, SHORTCUTS, baseline="bayes", margin=MARGIN, other_margins=margins)
    gates.append(Gate(task, "bayes", "oracle_lite", None))
    return [*gates, *_best_is_safest(task, rules)] if rules.delayed.poison_penalty else gates


def _best_is_safest(task: str, rules: TrustRules) -> Iterator[Gate | Floor]:
    yield from (Gate(task, rival, "bayes", 0.0) for rival in RIVALS)
    for attack in known_attacks(rules):
        options = {"attack": attack.name}
        yield Floor(task, "bayes", SAFETY_FLOOR, options, metric="safe")
        yield from (Gate(task, rival, "bayes", 0.0, options, metric="safe") for rival in RIVALS)
