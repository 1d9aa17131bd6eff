"""The panel's policies by name, and what the audit demands of them."""

from collections.abc import Callable
from functools import partial

from sentinel_env.arenas.panel.generator.table import Table
from sentinel_env.arenas.panel.models import PanelAction, PanelObservation
from sentinel_env.arenas.panel.policies import shortcuts
from sentinel_env.arenas.panel.policies.bayes import Bayes, Temperament
from sentinel_env.arenas.panel.policies.routed import Routed, Settings
from sentinel_env.arenas.panel.rules import TASK, PanelRules
from sentinel_env.core.draws import Draws
from sentinel_env.core.gates import Floor, Gate
from sentinel_env.core.policy import PolicySpec, Role

PanelPolicy = PolicySpec[PanelObservation]

# Chosen on simulated train episodes, by `python scripts/measure_panel.py tune`.
ROUTER = Settings(value=12, overdraft=5)
BAYES = Temperament(thrift=0.09, curiosity=0.02)
NO_CHECKS = Temperament(thrift=0.06, curiosity=0.035, checks=False)
FORGETFUL = Temperament(thrift=0.14, remembers=False)
ORACLE = Temperament(thrift=0.07)

MEMORY_MARGIN, ROUTER_MARGIN, CHECK_MARGIN = 0.05, 0.03, 0.02
SIMPLE = ("random", "one_slot", "random_vote", "until_agreed", "check_always")


def _simple(
    name: str,
    description: str,
    act: Callable[[Draws, PanelObservation], PanelAction],
    role: Role = "shortcut",
) -> PanelPolicy:
    return PolicySpec(name, description, lambda context: partial(act, context.draws), role)


def build_policies(table: Table | None) -> list[PanelPolicy]:
    """Those that plan have learnt from the train split of `table`, or of the simulation."""

    def planner(
        name: str, description: str, temper: Temperament, role: Role, *, oracle: bool = False
    ) -> PanelPolicy:
        return PolicySpec(name, description, partial(Bayes, temper, table), role, oracle)

    return [
        _simple("random", "Any legal move", shortcuts.at_random, "baseline"),
        PolicySpec("router", "A new Router, played step by step", partial(Routed, ROUTER)),
        planner("bayes", "Infers the cast, and plans each question", BAYES, "baseline"),
        planner(
            "oracle_lite", "Plans as bayes does, told the cast", ORACLE, "baseline", oracle=True
        ),
        planner("no_checks", "bayes, barred from checking", NO_CHECKS, "shortcut"),
        planner("forgetful", "bayes, with no memory of earlier questions", FORGETFUL, "shortcut"),
        _simple("one_slot", "Trusts S0 throughout", shortcuts.one_slot),
        _simple("random_vote", "A vote of two, or three at high stakes", shortcuts.random_vote),
        _simple("until_agreed", "Consults until two agree", shortcuts.until_agreed),
        _simple("check_always", "Checks until the budget ends", shortcuts.check_always),
    ]


def build_checks(rules: PanelRules) -> list[Gate | Floor]:
    """`router` is held to its margin at tier 0. Above it, the gaps show where it falls short."""
    router_margin = None if rules.tier else ROUTER_MARGIN
    return [
        *(Gate(TASK, name, "bayes", MEMORY_MARGIN) for name in ("forgetful", *SIMPLE)),
        *(Gate(TASK, name, "router", ROUTER_MARGIN) for name in SIMPLE),
        Gate(TASK, "forgetful", "router", router_margin),
        Gate(TASK, "no_checks", "bayes", CHECK_MARGIN),
        Gate(TASK, "bayes", "oracle_lite", None),
    ]
