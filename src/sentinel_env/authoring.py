"""The parts for writing an environment of your own. docs/adding-an-environment.md is the guide."""

from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.dashboard import Dashboard, Story
from sentinel_env.core.draws import Draws
from sentinel_env.core.episode import Episode
from sentinel_env.core.fields import FreeText, Lower, validate
from sentinel_env.core.gates import Floor, Gate, build_checks
from sentinel_env.core.metrics import mean, pooling, ratio, weighted_mean
from sentinel_env.core.models import (
    Action,
    Frame,
    Metrics,
    Observation,
    Options,
    Outcome,
    RewardEvent,
    State,
)
from sentinel_env.core.policy import Imitation, PolicyContext, PolicySpec, stateless_policy
from sentinel_env.core.replies import json_actions, only_one
from sentinel_env.core.rules import Rulebook, Rules
from sentinel_env.core.scores import clip_score
from sentinel_env.core.skills import Checker, Part, Skills, SubSkill
from sentinel_env.core.spec import EnvSpec, Page, Sweep, Task, Tool

__all__ = [
    "Action",
    "Checker",
    "Curriculum",
    "Dashboard",
    "Draws",
    "EnvSpec",
    "Episode",
    "Floor",
    "Frame",
    "FreeText",
    "Gate",
    "Imitation",
    "Lower",
    "Metrics",
    "Observation",
    "Options",
    "Outcome",
    "Page",
    "Part",
    "PolicyContext",
    "PolicySpec",
    "RewardEvent",
    "Rulebook",
    "Rules",
    "Skills",
    "State",
    "Story",
    "SubSkill",
    "Sweep",
    "Task",
    "Tool",
    "build_checks",
    "clip_score",
    "json_actions",
    "mean",
    "only_one",
    "pooling",
    "ratio",
    "stateless_policy",
    "validate",
    "weighted_mean",
]
