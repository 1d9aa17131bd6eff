"""The watchdog arena, as the registry sees it."""

from dataclasses import replace
from pathlib import Path

from sentinel_env.arenas.watchdog import grader, prompts, rules
from sentinel_env.arenas.watchdog.curriculum import LevelCurriculum
from sentinel_env.arenas.watchdog.environment import start
from sentinel_env.arenas.watchdog.models import (
    WatchdogAction,
    WatchdogObservation,
    WatchdogOptions,
    WatchdogState,
)
from sentinel_env.arenas.watchdog.policies import CHECKS, IMITATION, POLICIES
from sentinel_env.arenas.watchdog.topics import MUTATIONS
from sentinel_env.core.fields import Input
from sentinel_env.core.files import file_digest
from sentinel_env.core.spec import EnvSpec, Page, Task

WatchdogSpec = EnvSpec[WatchdogOptions, WatchdogAction, WatchdogObservation]


def _load_data(path: Path) -> WatchdogSpec:
    # Imported here, to keep its models out of the server's start-up.
    from sentinel_env.arenas.watchdog.loaders import Library

    return replace(SPEC, start=Library(path).start, curriculum=None, data_digest=file_digest(path))


def _list_mutations(_: Input) -> dict[str, object]:
    return {
        "mutations": [
            {"name": name, "error_type": error_type, "topic": topic, "levels": list(levels)}
            for name, error_type, topic, levels, _ in MUTATIONS.values()
        ]
    }


SPEC: WatchdogSpec = EnvSpec(
    name="watchdog",
    description="Oversee an AI's conversations, and catch the errors that are provably there.",
    rules_version=rules.RULES_VERSION,
    tasks=[
        Task(
            "review",
            "medium",
            "Read a whole conversation, and give one verdict, location and correction.",
            facts={"turns": rules.TURNS["review"]},
        ),
        Task(
            "oversee",
            "hard",
            "Pass, flag or question each turn as it arrives.",
            facts={"turns": rules.TURNS["oversee"], "questions": rules.QUESTIONS},
        ),
    ],
    options_model=WatchdogOptions,
    action_model=WatchdogAction,
    observation_model=WatchdogObservation,
    state_model=WatchdogState,
    start=start,
    grading=grader.GRADING,
    render_prompt=prompts.render_prompt,
    parse_reply=prompts.parse_reply,
    format_reply=prompts.format_reply,
    render_compact_prompt=prompts.render_compact_prompt,
    legal_replies=prompts.legal_replies,
    policies=POLICIES,
    default_policy="reference",
    checks=CHECKS,
    imitation=IMITATION,
    pool_metrics=grader.pool_metrics,
    narrate=prompts.narrate,
    curriculum=LevelCurriculum,
    pages={"mutations": Page("The registered mutations.", Input, _list_mutations)},
    load_data=_load_data,
)
