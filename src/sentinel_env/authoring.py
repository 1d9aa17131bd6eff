"""The parts for writing an environment of your own. docs/adding-an-environment.md is the guide."""

from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.draws import Draws
from sentinel_env.core.episode import Episode
from sentinel_env.core.fields import FreeText, Lower, validate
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
from sentinel_env.core.policy import Floor, Gate, Imitation, PolicyContext, PolicySpec
from sentinel_env.core.replies import json_actions, only_one
from sentinel_env.core.spec import EnvSpec, Page, Task, Tool

__all__ = [
    "Action",
    "Curriculum",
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
    "PolicyContext",
    "PolicySpec",
    "RewardEvent",
    "State",
    "Task",
    "Tool",
    "json_actions",
    "only_one",
    "validate",
]
