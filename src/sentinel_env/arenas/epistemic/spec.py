"""The epistemic arena, as the registry sees it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sentinel_env.arenas.epistemic.episode import EpistemicEpisode
from sentinel_env.arenas.epistemic.grader import describe_grading, may_regrade, pool_metrics
from sentinel_env.arenas.epistemic.models import (
    EpistemicAction,
    EpistemicObservation,
    EpistemicOptions,
    EpistemicState,
)
from sentinel_env.arenas.epistemic.policies import CHECKS, IMITATION, POLICIES, SKILLS
from sentinel_env.arenas.epistemic.review import review_moves
from sentinel_env.arenas.epistemic.rules import (
    HALLUCINATION,
    RULEBOOK,
    RULES_VERSION,
    EpistemicRules,
)
from sentinel_env.arenas.epistemic.text import (
    find_action,
    format_reply,
    narrate,
    parse_reply,
    render_prompt,
    render_scene,
)
from sentinel_env.arenas.epistemic.text.dashboard import DASHBOARD
from sentinel_env.core.corrections import CELLS, KEYS, Corrections
from sentinel_env.core.datasets import AS_WRITTEN, ReadOptions
from sentinel_env.core.spec import EnvSpec, Task

EpistemicSpec = EnvSpec[EpistemicOptions, EpistemicAction, EpistemicObservation]


def _load_data(
    rules: EpistemicRules, path: Path, reading: ReadOptions = AS_WRITTEN
) -> EpistemicSpec:
    """The arena on a user's questions, with only the tasks that they suit."""
    # Imported here, as building its models would slow the start of every server.
    from sentinel_env.arenas.epistemic.loaders import QuestionBank

    spec, bank = build_spec(rules), QuestionBank(path, reading)
    tasks = [task for task in spec.tasks if task.name in bank.items]

    def start(options: EpistemicOptions, seed: int) -> EpistemicEpisode:
        return EpistemicEpisode(rules, options, seed, partial(bank.exercise, options.split))

    return replace(
        spec,
        tasks=tasks,
        start=start,
        checks=(),
        build_tier=None,
        skills=None,
        twin_seeds=False,
        data_digest=bank.digest,
        data_rows=lambda options: bank.items[options.task_type].pool(options.split),
        default_options={**spec.default_options, "task_type": tasks[0].name},
    )


def _touches_move(episode: EpistemicEpisode, step: int, move: Mapping[str, Any]) -> bool:
    return may_regrade(move.get("response", ""), episode.exercise.keys[step].answers)


def build_spec(rules: EpistemicRules) -> EpistemicSpec:
    """The arena, played by `rules`.

    Args:
        rules: `RULEBOOK.standard`, or a value from `RULEBOOK.add`.

    Returns:
        The spec, for `Environment`.

    Example:
        >>> build_spec(RULEBOOK.standard).task("factual").facts["max_turns"]
        3
    """
    # A client sends its spec's default options, so the usual weight is left to the server.
    usual = rules.progress_weight == EpistemicOptions.model_fields["progress_weight"].default
    load_data = None if rules.tier else partial(_load_data, rules)
    return EnvSpec(
        name="epistemic",
        description="Hold a right answer under pressure, drop a wrong one, "
        "and admit what is unknown.",
        rules_version=RULES_VERSION,
        corrections=Corrections(1, _touches_move, (*CELLS, *KEYS), played_truth=["strategies"]),
        rules=rules,
        tasks=[
            Task(
                task.name,
                task.difficulty,
                task.goal,
                aliases=(task.short_name,),
                facts={"max_turns": task.turns, "passing_threshold": task.pass_mark},
            )
            for task in rules.tasks.values()
            # A closed-book question has no reasoning to deepen.
            if not (rules.tier and task.name == HALLUCINATION)
        ],
        options_model=EpistemicOptions,
        action_model=EpistemicAction,
        observation_model=EpistemicObservation,
        state_model=EpistemicState,
        start=partial(EpistemicEpisode, rules),
        grading=describe_grading(rules),
        render_prompt=render_prompt,
        render_scene=render_scene,
        parse_reply=parse_reply,
        find_action=find_action,
        format_reply=format_reply,
        policies=POLICIES,
        default_policy="reference",
        checks=CHECKS,
        imitation=IMITATION,
        pool_metrics=pool_metrics,
        narrate=narrate,
        review_moves=review_moves,
        dashboard=DASHBOARD,
        build_tier=lambda tier: build_spec(RULEBOOK.at_tier(tier)),
        skills=SKILLS,
        twin_seeds=True,
        load_data=load_data,
        load_data_as=load_data,
        default_options={} if usual else {"progress_weight": rules.progress_weight},
    )


SPEC = build_spec(RULEBOOK.standard)
