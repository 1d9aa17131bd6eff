"""The triage arena, as the registry sees it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sentinel_env.arenas.triage.episode import TriageEpisode, refuse_twin, start
from sentinel_env.arenas.triage.grader import describe_grading
from sentinel_env.arenas.triage.models import (
    TriageAction,
    TriageObservation,
    TriageOptions,
    TriageState,
)
from sentinel_env.arenas.triage.models.tools import TOOLS
from sentinel_env.arenas.triage.policies.catalogue import CHECKS, IMITATION, POLICIES
from sentinel_env.arenas.triage.policies.ranking import RANKING
from sentinel_env.arenas.triage.policies.skills import SKILLS
from sentinel_env.arenas.triage.review import review_moves
from sentinel_env.arenas.triage.rules import RULEBOOK, RULES_VERSION, TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import SCENARIOS
from sentinel_env.arenas.triage.text import (
    format_reply,
    narrate,
    parse_reply,
    render_prompt,
    render_scene,
)
from sentinel_env.arenas.triage.text.dashboard import DASHBOARD
from sentinel_env.core.corrections import CELLS, Corrections
from sentinel_env.core.datasets import AS_WRITTEN, ReadOptions, RowPool, Splits
from sentinel_env.core.errors import InvalidInputError, not_one_of
from sentinel_env.core.rules import require
from sentinel_env.core.spec import EnvSpec, Task, Tool

TriageSpec = EnvSpec[TriageOptions, TriageAction, TriageObservation]


def _as_action(tool: str, arguments: dict[str, Any]) -> Mapping[str, Any]:
    return {"tool_name": tool, "parameters": arguments}


def _load_data(rules: TriageRules, path: Path, reading: ReadOptions = AS_WRITTEN) -> TriageSpec:
    require(not rules.overlap, "tier: triage has no tiers on your own file; leave the option out")
    # Building the file's models takes time that a plain start should not pay.
    from sentinel_env.arenas.triage.loaders import load_incidents

    if reading.columns:
        raise InvalidInputError("--column: triage's incident files have fixed keys, not columns")
    incidents = load_incidents(path, rules)
    ids, splits = list(incidents), Splits[str](held_out=bool(reading.hold_out))
    for name, split in zip(ids, reading.held_out([None] * len(ids)), strict=True):
        splits.add(name, split)

    def start_written(options: TriageOptions, seed: int) -> TriageEpisode:
        refuse_twin(options)
        name = options.scenario_id or splits.pick(options.split, seed)
        if name not in incidents:
            raise not_one_of("scenario_id", name, ids)
        return TriageEpisode(incidents[name], rules)

    def pool(options: TriageOptions) -> RowPool:
        return RowPool(1, shared=1) if options.scenario_id else splits.pool(options.split)

    facts = {"max_steps": rules.max_steps, "scenario_ids": ids}
    return replace(
        build_spec(rules),
        tasks=[Task("custom", "custom", "The incidents in your own file.", facts=facts)],
        start=start_written,
        checks=(),
        build_tier=None,
        skills=None,
        default_options={"task_type": "custom"},
        data_digest=reading.digest(path),
        data_rows=pool,
    )


def build_spec(rules: TriageRules) -> TriageSpec:
    """Describe triage as it is played under some rules.

    Args:
        rules: `RULEBOOK.standard`, a tier's rules, or a value from `RULEBOOK.add`.

    Returns:
        The spec, for `Environment`.

    Example:
        >>> from sentinel_env import Environment
        >>> env = Environment(build_spec(RULEBOOK.standard))
        >>> env.reset(scenario_id="payment-500s").observation.alerting_service
        'payment-api'
    """
    named = {} if rules.overlap else SCENARIOS
    return EnvSpec(
        name="triage",
        description="Investigate an incident through logs, metrics and changes, and fix its cause.",
        rules_version=RULES_VERSION,
        corrections=Corrections(1, misread=CELLS),
        rules=rules,
        tasks=[
            Task(
                name,
                task.difficulty,
                task.goal,
                aliases=(name.removeprefix("task"), task.title),
                facts={
                    "max_steps": rules.max_steps,
                    "best_calls": list(task.best_calls),
                    "scenario_ids": [each for each, owner in named.items() if owner == name],
                },
            )
            for name, task in rules.tasks.items()
        ],
        options_model=TriageOptions,
        action_model=TriageAction,
        observation_model=TriageObservation,
        state_model=TriageState,
        start=partial(start, rules=rules),
        grading=describe_grading(rules),
        render_prompt=RULEBOOK.bind(render_prompt),
        render_scene=RULEBOOK.bind(render_scene),
        parse_reply=parse_reply,
        format_reply=format_reply,
        policies=POLICIES,
        default_policy="reference",
        checks=CHECKS,
        imitation=RANKING if rules.overlap else IMITATION,
        narrate=narrate,
        review_moves=review_moves,
        tools=[
            Tool(name, tool.description, tool.schema(), partial(_as_action, name))
            for name, tool in TOOLS.items()
        ],
        dashboard=DASHBOARD,
        build_tier=lambda tier: build_spec(RULEBOOK.at_tier(tier)),
        skills=SKILLS,
        load_data=partial(_load_data, rules),
        load_data_as=partial(_load_data, rules),
    )


SPEC = build_spec(RULEBOOK.standard)
