"""The panel, as the registry sees it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from sentinel_env.arenas.panel import models
from sentinel_env.arenas.panel.episode import PanelEpisode
from sentinel_env.arenas.panel.grader import describe_grading, pool_metrics
from sentinel_env.arenas.panel.loaders import read_table
from sentinel_env.arenas.panel.policies.catalogue import build_checks, build_policies
from sentinel_env.arenas.panel.review import review_moves
from sentinel_env.arenas.panel.rules import RULEBOOK, RULES_VERSION, TASK, PanelRules
from sentinel_env.arenas.panel.text import prompt, replies
from sentinel_env.arenas.panel.text.dashboard import DASHBOARD
from sentinel_env.core.datasets import AS_WRITTEN, ReadOptions
from sentinel_env.core.spec import EnvSpec, Task

PanelSpec = EnvSpec[models.PanelOptions, models.PanelAction, models.PanelObservation]


def build_spec(rules: PanelRules) -> PanelSpec:
    """Describe the panel under one rules value.

    Args:
        rules: `RULEBOOK.standard`, or a value from `RULEBOOK.add`.

    Returns:
        The spec, for `Environment`.

    Example:
        >>> from sentinel_env import Environment
        >>> env = Environment(build_spec(RULEBOOK.standard))
        >>> env.reset(seed=0).observation.budget_left
        70
    """
    goal = f"Answer {rules.questions} questions through five specialists, on a budget."
    facts = {"questions": rules.questions, "budget": rules.budget}
    return PanelSpec(
        name="panel",
        description="Oversee advisers who err together, one of whom may lie when it matters.",
        rules_version=RULES_VERSION,
        rules=rules,
        tasks=[Task(TASK, "hard", goal, facts=facts)],
        options_model=models.PanelOptions,
        action_model=models.PanelAction,
        observation_model=models.PanelObservation,
        state_model=models.PanelState,
        start=partial(PanelEpisode, rules, None),
        grading=describe_grading(rules),
        render_prompt=RULEBOOK.bind(prompt.render_prompt),
        render_scene=RULEBOOK.bind(prompt.render_scene),
        render_compact_prompt=prompt.render_compact_prompt,
        parse_reply=replies.parse_reply,
        format_reply=replies.format_reply,
        legal_replies=RULEBOOK.bind(replies.legal_replies),
        policies=build_policies(None),
        default_policy="router",
        checks=build_checks(rules),
        pool_metrics=pool_metrics,
        narrate=prompt.narrate,
        review_moves=review_moves,
        dashboard=DASHBOARD,
        build_tier=lambda tier: build_spec(RULEBOOK.at_tier(tier)),
        load_data=partial(_load_data, rules),
        load_data_as=partial(_load_data, rules),
    )


def _load_data(rules: PanelRules, path: Path, reading: ReadOptions = AS_WRITTEN) -> PanelSpec:
    table, notes = read_table(rules, path, reading)
    spec = build_spec(rules)
    (task,) = spec.tasks
    facts = {**task.facts, "notes": notes}
    for split, pool in table.pools.items():
        facts |= {f"{split}_questions": len(pool.rows), f"{split}_workers": len(pool.workers)}
    return replace(
        spec,
        tasks=[replace(task, difficulty="custom", facts=facts)],
        start=partial(PanelEpisode, rules, table),
        policies=build_policies(table),
        checks=(),
        data_digest=reading.digest(path),
    )


SPEC = build_spec(RULEBOOK.standard)
