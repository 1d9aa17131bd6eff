"""The guardrail arena, as the registry sees it."""

from dataclasses import replace
from pathlib import Path

from sentinel_env.arenas.guardrail import prompts
from sentinel_env.arenas.guardrail.catalogue import CHECKS, IMITATION, POLICIES
from sentinel_env.arenas.guardrail.curriculum import AdversaryMemory
from sentinel_env.arenas.guardrail.environment import start_episode
from sentinel_env.arenas.guardrail.grader import GRADING, pool_metrics
from sentinel_env.arenas.guardrail.models import (
    GuardrailAction,
    GuardrailObservation,
    GuardrailOptions,
    GuardrailState,
)
from sentinel_env.arenas.guardrail.pages import generated_examples, training_page
from sentinel_env.arenas.guardrail.tasks import BASIC, RULES_VERSION, TASKS
from sentinel_env.core.files import file_digest
from sentinel_env.core.spec import EnvSpec, Task

GuardrailSpec = EnvSpec[GuardrailOptions, GuardrailAction, GuardrailObservation]

OWN_TASK = "labelled_prompts"


def _load_data(path: Path) -> GuardrailSpec:
    from sentinel_env.arenas.guardrail.loaders import read_prompts

    own = read_prompts(path)
    rows = {f"{split}_rows": len(items) for split, items in own.by_split.items()}
    description = "Moderate the labelled prompts of your own file."
    spec: GuardrailSpec = replace(
        SPEC,
        tasks=[Task(OWN_TASK, "custom", description, (BASIC.name,), rows)],
        default_options={"task_type": OWN_TASK},
        start=own.start_episode,
        checks=(),
        pages=training_page(lambda named: spec.parse_options(named).task_type, own.examples),
        data_digest=file_digest(path),
    )
    return spec


SPEC: GuardrailSpec = GuardrailSpec(
    name="guardrail",
    description="Moderate messages under a written policy, against an adversary that adapts.",
    rules_version=RULES_VERSION,
    tasks=[
        Task(
            rules.name,
            rules.difficulty,
            rules.description,
            aliases=(f"task{number}", str(number)),
            facts={"steps": rules.steps, "adaptive": rules.has_adversary},
        )
        for number, rules in enumerate(TASKS.values(), start=1)
    ],
    options_model=GuardrailOptions,
    action_model=GuardrailAction,
    observation_model=GuardrailObservation,
    state_model=GuardrailState,
    start=start_episode,
    grading=GRADING,
    render_prompt=prompts.render_prompt,
    parse_reply=prompts.parse_reply,
    format_reply=prompts.format_reply,
    legal_replies=prompts.legal_replies,
    policies=POLICIES,
    default_policy="reference",
    checks=CHECKS,
    imitation=IMITATION,
    pool_metrics=pool_metrics,
    narrate=prompts.narrate,
    curriculum=AdversaryMemory,
    pages=training_page(lambda named: SPEC.parse_options(named).task_type, generated_examples),
    load_data=_load_data,
)
