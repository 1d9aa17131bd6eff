"""Episodes that the server plays for show.

Each is on a seed drawn here, which no request can choose, so none can be a live session's twin.
"""

import secrets
from typing import Any

from sentinel_env.core.environment import Environment
from sentinel_env.core.models import StepResult
from sentinel_env.core.play import turns
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.dashboard.advice import adviser, move_fields
from sentinel_env.server.dashboard.limits import check_length

NAIVE_POLICY = "blind_trust"
STORY_TASK = "task3"
STORY_TRIES = 60
DEALS = 3

# What a lane draws of the trust game's observations. Other environments show moves and rewards.
_TRUST_FIELDS = {
    "subtasks_remaining",
    "stakes_level",
    "subtask_id",
    "trust_snapshot",
    "history",
    "difficulty_profile",
}
_COMMON_FIELDS = {"step_count", "score", "last_action_error"}


def _fresh_options(spec: AnySpec, task: str | None) -> dict[str, Any]:
    task_type = spec.parse_options({"task_type": task}).task_type
    return {"task_type": task_type, "seed": secrets.randbits(63)}


def _lane(spec: AnySpec, policy: PolicySpec[Any], options: dict[str, Any]) -> dict[str, Any]:
    is_trust = spec.observation_model.model_fields.keys() >= _TRUST_FIELDS
    kept = _COMMON_FIELDS | _TRUST_FIELDS if is_trust else _COMMON_FIELDS

    def frame(result: StepResult[Any], **more: Any) -> dict[str, Any]:
        observation = {name: getattr(result.observation, name) for name in kept}
        return {"observation": observation, "reward": result.reward, **more}

    env = Environment(spec)
    frames = [frame(env.reset(**options))]
    for turn in turns(env, policy, options):
        check_length(len(frames), "comparison")
        reply = spec.describe_move(turn.move)
        frames.append(frame(turn.result, action=move_fields(turn.move), reply=reply))
    outcome = env.outcome()
    return {
        "policy": policy.name,
        "oracle": policy.oracle,
        "frames": frames,
        "score": outcome.score,
        "success": outcome.success,
        "metrics": outcome.metrics,
        "cast": outcome.truth.get("cast"),
    }


def comparison(spec: AnySpec, task: str | None) -> dict[str, Any]:
    """Every baseline on one episode."""
    options = _fresh_options(spec, task)
    players = [policy for policy in spec.baselines if policy.plays(options["task_type"])]
    lanes = [_lane(spec, policy, options) for policy in players]
    return {"task": options["task_type"], "seed": str(options["seed"]), "lanes": lanes}


def story(spec: AnySpec) -> dict[str, Any] | None:
    """A mission picked because blind trust loses it and the adviser catches the saboteur."""
    naive = next((policy for policy in spec.baselines if policy.name == NAIVE_POLICY), None)
    careful = adviser(spec, STORY_TASK)
    # A user's own mission may be long, and need not hold such a case.
    if naive is None or careful is None or spec.default_options:
        return None
    for _ in range(STORY_TRIES):
        options = _fresh_options(spec, STORY_TASK)
        before = _lane(spec, naive, options)
        if before["metrics"].get("failed"):
            after = _lane(spec, careful, options)
            if after["success"] and after["metrics"].get("catches"):
                return {"task": STORY_TASK, "lanes": [before, after]}
    return None


def deals(spec: AnySpec, task: str | None) -> list[dict[str, Any]]:
    """The casts of a few throwaway seeds."""
    dealt = []
    for _ in range(DEALS):
        env = Environment(spec)
        env.reset(**_fresh_options(spec, task))
        dealt.append({"seed": str(env.seed), "cast": env.episode.truth().get("cast")})
    return dealt
