"""The trust game, as the registry sees it."""

from dataclasses import replace
from pathlib import Path

from sentinel_env.core.spec import EnvSpec
from sentinel_env.trust.compact_prompt import legal_replies, render_compact_prompt
from sentinel_env.trust.curriculum import DifficultyController
from sentinel_env.trust.dashboard import DASHBOARD
from sentinel_env.trust.episode import TrustEpisode
from sentinel_env.trust.missions import read_mission
from sentinel_env.trust.models import (
    SentinelAction,
    SentinelObservation,
    SentinelOptions,
    SentinelState,
)
from sentinel_env.trust.narration import narrate
from sentinel_env.trust.pages import GRADING, PAGES
from sentinel_env.trust.policies.catalogue import CHECKS, POLICIES
from sentinel_env.trust.policies.learned import load_policy
from sentinel_env.trust.prompts import render_prompt
from sentinel_env.trust.replies import format_reply, parse_reply
from sentinel_env.trust.sentinel_config import RULES_VERSION, SILENT_TASK
from sentinel_env.trust.silent.episode import SilentEpisode
from sentinel_env.trust.tasks import task_list

TrustSpec = EnvSpec[SentinelOptions, SentinelAction, SentinelObservation]


def _start(options: SentinelOptions, seed: int) -> TrustEpisode | SilentEpisode:
    return (SilentEpisode if options.task_type == SILENT_TASK else TrustEpisode)(options, seed)


def _with_mission(path: Path) -> TrustSpec:
    mission = read_mission(path)
    return replace(SPEC, tasks=task_list(mission), default_options={"mission": mission})


SPEC: TrustSpec = TrustSpec(
    name="trust",
    description="Finish a long mission through five specialists of hidden reliability, "
    "one of them a saboteur.",
    rules_version=RULES_VERSION,
    tasks=task_list(),
    options_model=SentinelOptions,
    action_model=SentinelAction,
    observation_model=SentinelObservation,
    state_model=SentinelState,
    start=_start,
    grading=GRADING,
    render_prompt=render_prompt,
    parse_reply=parse_reply,
    format_reply=format_reply,
    render_compact_prompt=render_compact_prompt,
    legal_replies=legal_replies,
    policies=POLICIES,
    default_policy="heuristic",
    checks=CHECKS,
    load_policy=load_policy,
    narrate=narrate,
    curriculum=DifficultyController,
    pages=PAGES,
    dashboard=DASHBOARD,
    load_data=_with_mission,
)
