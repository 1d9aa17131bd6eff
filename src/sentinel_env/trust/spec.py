"""The trust game, as the registry sees it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.spec import EnvSpec
from sentinel_env.core.values import Deals, Valuation
from sentinel_env.trust.curriculum import controller_model
from sentinel_env.trust.missions.format import read_mission
from sentinel_env.trust.models import (
    SentinelAction,
    SentinelObservation,
    SentinelOptions,
    SentinelState,
    options_model,
)
from sentinel_env.trust.policies import all_policies
from sentinel_env.trust.review import review_moves
from sentinel_env.trust.rules import RULEBOOK, RULES_VERSION, TrustRules
from sentinel_env.trust.tasks import GAMES, TASKS, named_scenario, start_episode, task_list
from sentinel_env.trust.text.dashboard import DASHBOARD
from sentinel_env.trust.text.pages import build_pages
from sentinel_env.trust.text.replies import format_reply, parse_reply
from sentinel_env.trust.tiers import TIERS

TrustSpec = EnvSpec[SentinelOptions, SentinelAction, SentinelObservation]


def _load_policy(path: Path) -> PolicySpec[SentinelObservation]:
    """Imported on first use, since it needs numpy."""
    from sentinel_env.trust.immediate.policies.learned import load_policy

    return load_policy(path)


def _value_moves(
    env: AnyEnvironment, actions: Sequence[SentinelAction | None], deals: Deals
) -> Valuation[SentinelAction]:
    return TASKS[env.options.task_type].valuing().value_actions(env, actions, deals)


@cache
def build_spec(rules: TrustRules) -> TrustSpec:
    """The trust game under `rules`, which are the standard ones or come from `RULEBOOK.add`."""

    def with_mission(path: Path) -> TrustSpec:
        mission = read_mission(path)
        tasks, options = task_list(rules, mission), {"mission": mission}
        return replace(spec, tasks=tasks, default_options=options, build_tier=None)

    spec: TrustSpec = TrustSpec(
        name="trust",
        description="Finish a long mission through five specialists of hidden reliability, "
        "one of them a saboteur.",
        rules_version=RULES_VERSION,
        rules=rules,
        tasks=task_list(rules),
        options_model=options_model(rules),
        action_model=SentinelAction,
        observation_model=SentinelObservation,
        state_model=SentinelState,
        start=partial(start_episode, rules=rules),
        grading={key: part for game in GAMES for key, part in game.grading(rules).items()},
        render_prompt=lambda seen: TASKS[seen.task_type].prompt(seen, RULEBOOK.of(seen)),
        render_scene=lambda seen: TASKS[seen.task_type].scene(seen, RULEBOOK.of(seen)),
        parse_reply=parse_reply,
        format_reply=format_reply,
        render_compact_prompt=lambda seen: TASKS[seen.task_type].compact_prompt(seen),
        render_terse_prompt=lambda seen: TASKS[seen.task_type].terse_prompt(seen),
        legal_replies=lambda seen: TASKS[seen.task_type].legal_replies(seen),
        policies=all_policies(rules),
        default_policy="heuristic",
        checks=[
            check for game in GAMES for check in game.checks(rules) if rules.offers(check.task)
        ],
        load_policy=_load_policy,
        narrate=lambda before, after: TASKS[after.task_type].narrate(before, after),
        value_moves=_value_moves,
        review_moves=review_moves,
        curriculum=controller_model(rules),
        pages=build_pages(
            rules,
            formula=lambda task: TASKS[task].terminal_formula(task, rules),
            example=partial(named_scenario, number=0, rules=rules),
        ),
        build_tier=lambda tier: build_spec(TIERS[tier]),
        dashboard=DASHBOARD,
        load_data=with_mission,
    )
    return spec


SPEC = build_spec(RULEBOOK.standard)
