"""The trust game, as the registry sees it."""

from sentinel_env.core.spec import EnvSpec, Task
from sentinel_env.trust.compact_prompt import legal_replies, render_compact_prompt
from sentinel_env.trust.curriculum import DifficultyController
from sentinel_env.trust.episode import TrustEpisode
from sentinel_env.trust.models import (
    SentinelAction,
    SentinelObservation,
    SentinelOptions,
    SentinelState,
)
from sentinel_env.trust.narration import narrate
from sentinel_env.trust.pages import GRADING, PAGES
from sentinel_env.trust.policies.catalogue import CHECKS, POLICIES
from sentinel_env.trust.prompts import format_reply, parse_reply, render_prompt
from sentinel_env.trust.sentinel_config import RULES_VERSION, TASKS

SPEC = EnvSpec[SentinelOptions, SentinelAction, SentinelObservation](
    name="trust",
    description="Finish a long mission through five specialists of hidden reliability, "
    "one of them a saboteur.",
    rules_version=RULES_VERSION,
    tasks=[
        Task(
            rules.name,
            rules.difficulty,
            rules.goal,
            aliases=(rules.name.removeprefix("task"),),
            facts={"subtasks": rules.subtasks, "budget": rules.budget},
        )
        for rules in TASKS.values()
    ],
    options_model=SentinelOptions,
    action_model=SentinelAction,
    observation_model=SentinelObservation,
    state_model=SentinelState,
    start=TrustEpisode,
    grading=GRADING,
    render_prompt=render_prompt,
    parse_reply=parse_reply,
    format_reply=format_reply,
    render_compact_prompt=render_compact_prompt,
    legal_replies=legal_replies,
    policies=POLICIES,
    default_policy="heuristic",
    checks=CHECKS,
    narrate=narrate,
    curriculum=DifficultyController,
    pages=PAGES,
)
