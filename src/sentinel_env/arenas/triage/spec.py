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
from sentinel_env.arenas.triage.rules import RULEBOOK, RULES_VERSION, TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import SCENARIOS
from sentinel_env.arenas.triage.text import format_reply, narrate, parse_reply, render_prompt
from sentinel_env.core.errors import not_one_of
from sentinel_env.core.files import file_digest
from sentinel_env.core.spec import EnvSpec, Task, Tool

TriageSpec = EnvSpec[TriageOptions, TriageAction, TriageObservation]


def _as_action(tool: str, arguments: dict[str, Any]) -> Mapping[str, Any]:
    return {"tool_name": tool, "parameters": arguments}


def _load_data(path: Path, rules: TriageRules) -> TriageSpec:
    # Building the file's models takes time that a plain start should not pay.
    from sentinel_env.arenas.triage.loaders import load_incidents

    incidents = load_incidents(path, rules)
    ids = list(incidents)

    def start_written(options: TriageOptions, seed: int) -> TriageEpisode:
        refuse_twin(options)
        name = options.scenario_id or ids[seed % len(ids)]
        if name not in incidents:
            raise not_one_of("scenario_id", name, ids)
        return TriageEpisode(incidents[name], rules)

    facts = {"max_steps": rules.max_steps, "scenario_ids": ids}
    return replace(
        build_spec(rules),
        tasks=[Task("custom", "custom", "The incidents in your own file.", facts=facts)],
        start=start_written,
        checks=(),
        default_options={"task_type": "custom"},
        data_digest=file_digest(path),
    )


def build_spec(rules: TriageRules) -> TriageSpec:
    """Describe triage as it is played under some rules.

    Args:
        rules: `RULEBOOK.standard`, or a value from `RULEBOOK.add`.

    Returns:
        The spec, for `Environment`.

    Example:
        >>> from sentinel_env import Environment
        >>> env = Environment(build_spec(RULEBOOK.standard))
        >>> env.reset(scenario_id="payment-500s").observation.alerting_service
        'payment-api'
    """
    return EnvSpec(
        name="triage",
        description="Investigate an incident through logs, metrics and changes, and fix its cause.",
        rules_version=RULES_VERSION,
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
                    "scenario_ids": [each for each, owner in SCENARIOS.items() if owner == name],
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
        parse_reply=parse_reply,
        format_reply=format_reply,
        policies=POLICIES,
        default_policy="reference",
        checks=CHECKS,
        imitation=IMITATION,
        narrate=narrate,
        tools=[
            Tool(name, tool.description, tool.schema(), partial(_as_action, name))
            for name, tool in TOOLS.items()
        ],
        load_data=partial(_load_data, rules=rules),
    )


SPEC = build_spec(RULEBOOK.standard)
