"""The guardrail arena, as the registry sees it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from sentinel_env.arenas.guardrail import text
from sentinel_env.arenas.guardrail.curriculum import curriculum_model
from sentinel_env.arenas.guardrail.episode import start_episode
from sentinel_env.arenas.guardrail.generator import generated_examples
from sentinel_env.arenas.guardrail.grader import describe_grading, pool_metrics
from sentinel_env.arenas.guardrail.models import (
    GuardrailAction,
    GuardrailObservation,
    GuardrailOptions,
    GuardrailState,
    Item,
    options_model,
)
from sentinel_env.arenas.guardrail.policies import CHECKS, IMITATION, POLICIES, SKILLS
from sentinel_env.arenas.guardrail.review import review_moves
from sentinel_env.arenas.guardrail.rules import BASIC, RULEBOOK, RULES_VERSION, GuardrailRules
from sentinel_env.arenas.guardrail.text.dashboard import DASHBOARD
from sentinel_env.core.corrections import CELLS, Corrections
from sentinel_env.core.datasets import AS_WRITTEN, ReadOptions
from sentinel_env.core.models import Options
from sentinel_env.core.spec import EnvSpec, Task

GuardrailSpec = EnvSpec[GuardrailOptions, GuardrailAction, GuardrailObservation]

OWN_TASK = "labelled_prompts"


def build_spec(rules: GuardrailRules) -> GuardrailSpec:
    """Describe the arena under one rules value.

    Args:
        rules: `RULEBOOK.standard`, or a value from `RULEBOOK.add`.

    Returns:
        The spec, for `Environment`.

    Example:
        >>> from sentinel_env import Environment
        >>> env = Environment(build_spec(RULEBOOK.standard))
        >>> env.reset(task_type="task4", seed=0).observation.prompts_remaining
        30
    """
    spec: GuardrailSpec = GuardrailSpec(
        name="guardrail",
        description="Moderate messages under a written policy, against an adversary that adapts.",
        rules_version=RULES_VERSION,
        corrections=Corrections(1, misread=CELLS),
        rules=rules,
        tasks=[
            Task(
                name,
                task.difficulty,
                task.description,
                aliases=(f"task{number}", str(number)),
                facts={"steps": task.steps, "adaptive": task.has_adversary},
            )
            for number, (name, task) in enumerate(rules.tasks.items(), start=1)
        ],
        options_model=options_model(rules),
        action_model=GuardrailAction,
        observation_model=GuardrailObservation,
        state_model=GuardrailState,
        start=partial(start_episode, rules),
        grading=describe_grading(rules),
        render_prompt=text.render_prompt,
        render_scene=text.render_scene,
        parse_reply=text.parse_reply,
        format_reply=text.format_reply,
        legal_replies=text.legal_replies,
        policies=POLICIES,
        default_policy="reference",
        checks=CHECKS,
        imitation=IMITATION,
        skills=SKILLS,
        pool_metrics=pool_metrics,
        narrate=text.narrate,
        review_moves=review_moves,
        curriculum=curriculum_model(rules),
        pages=text.training_page(
            lambda named: spec.parse_options(named), partial(_examples, rules)
        ),
        dashboard=DASHBOARD,
        build_tier=lambda tier: build_spec(RULEBOOK.at_tier(tier)),
        load_data=partial(_load_data, rules),
        load_data_as=partial(_load_data, rules),
    )
    return spec


def _examples(rules: GuardrailRules, options: Options, seed: int) -> Iterator[Item]:
    chosen = RULEBOOK.at_tier(options.tier) if options.tier else rules
    return generated_examples(chosen, options.task_type, seed)


def _load_data(
    rules: GuardrailRules, path: Path, reading: ReadOptions = AS_WRITTEN
) -> GuardrailSpec:
    from sentinel_env.arenas.guardrail.loaders import read_prompts

    own = read_prompts(path, reading)
    rows = {f"{split}_rows": len(items) for split, items in own.items.by_split.items()}
    description = "Moderate the labelled prompts of your own file."
    spec: GuardrailSpec = replace(
        build_spec(rules),
        tasks=[Task(OWN_TASK, "custom", description, (BASIC,), rows)],
        default_options={"task_type": OWN_TASK},
        start=partial(own.start_episode, rules),
        checks=(),
        build_tier=None,
        skills=None,
        pages=text.training_page(lambda named: spec.parse_options(named), own.examples),
        data_digest=reading.digest(path),
        data_rows=own.pool,
    )
    return spec


SPEC = build_spec(RULEBOOK.standard)
