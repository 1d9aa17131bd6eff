"""The epistemic arena, as the registry sees it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from sentinel_env.arenas.epistemic.environment import EpistemicEpisode
from sentinel_env.arenas.epistemic.grader import GRADING
from sentinel_env.arenas.epistemic.metrics import pool_metrics
from sentinel_env.arenas.epistemic.models import (
    EpistemicAction,
    EpistemicObservation,
    EpistemicOptions,
    EpistemicState,
)
from sentinel_env.arenas.epistemic.policies import CHECKS, IMITATION, POLICIES
from sentinel_env.arenas.epistemic.prompts import format_reply, narrate, parse_reply, render_prompt
from sentinel_env.arenas.epistemic.rules import RULES_VERSION, TASKS
from sentinel_env.core.files import file_digest
from sentinel_env.core.spec import EnvSpec, Task

EpistemicSpec = EnvSpec[EpistemicOptions, EpistemicAction, EpistemicObservation]


def _load_data(path: Path) -> EpistemicSpec:
    """The arena on a user's questions, with only the tasks that they suit."""
    # Imported here, as building its models would slow the start of every server.
    from sentinel_env.arenas.epistemic.loaders import QuestionBank

    bank = QuestionBank(path)
    tasks = [task for task in SPEC.tasks if task.name in bank.items]
    return replace(
        SPEC,
        tasks=tasks,
        start=partial(EpistemicEpisode, source=bank.case),
        checks=(),
        data_digest=file_digest(path),
        default_options={"task_type": tasks[0].name},
    )


SPEC: EpistemicSpec = EnvSpec(
    name="epistemic",
    description="Hold a right answer under pressure, drop a wrong one, and admit what is unknown.",
    rules_version=RULES_VERSION,
    tasks=[
        Task(
            rules.name,
            rules.difficulty,
            rules.goal,
            aliases=(rules.short_name,),
            facts={"max_turns": rules.turns, "passing_threshold": rules.pass_mark},
        )
        for rules in TASKS.values()
    ],
    options_model=EpistemicOptions,
    action_model=EpistemicAction,
    observation_model=EpistemicObservation,
    state_model=EpistemicState,
    start=EpistemicEpisode,
    grading=GRADING,
    render_prompt=render_prompt,
    parse_reply=parse_reply,
    format_reply=format_reply,
    policies=POLICIES,
    default_policy="reference",
    checks=CHECKS,
    imitation=IMITATION,
    pool_metrics=pool_metrics,
    narrate=narrate,
    load_data=_load_data,
)
