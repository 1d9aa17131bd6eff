"""Episodes that the server plays for show.

Each is on a seed drawn here, which no request can choose, so none can be a live session's twin.
"""

import secrets
from typing import Any

from sentinel_env.core.environment import AnyEnvironment, Environment
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.models import Outcome, StepResult
from sentinel_env.core.play import play, turns
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.dashboard.advice import adviser, move_fields
from sentinel_env.server.dashboard.limits import check_length

STORY_TRIES = 60
DEALS = 3
# The trust game draws one of 40 scenarios, which this many seeds miss once in 10^11 times.
SWAP_TRIES = 1000

_COMMON_FIELDS = ("step_count", "score", "last_action_error")


def _fresh_options(spec: AnySpec, task: str | None, tier: int = 0) -> dict[str, Any]:
    task_type = spec.parse_options({"task_type": task, "tier": tier}).task_type
    return {"task_type": task_type, "tier": tier, "seed": secrets.randbits(63)}


def _dealt(env: AnyEnvironment) -> dict[str, Any]:
    truth = env.episode.truth()
    return {key: truth.get(key) for key in env.spec.dashboard.dealt_truth}


def _lane(spec: AnySpec, policy: PolicySpec[Any], options: dict[str, Any]) -> dict[str, Any]:
    kept = (*_COMMON_FIELDS, *spec.dashboard.lane_fields)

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
        **_dealt(env),
    }


def comparison(spec: AnySpec, task: str | None, tier: int) -> dict[str, Any]:
    """Every baseline on one episode."""
    options = _fresh_options(spec, task, tier)
    players = [policy for policy in spec.baselines if policy.plays(options["task_type"])]
    lanes = [_lane(spec, policy, options) for policy in players]
    return {
        "task": options["task_type"],
        "tier": tier,
        "seed": str(options["seed"]),
        "lanes": lanes,
    }


def story(spec: AnySpec) -> dict[str, Any] | None:
    """An episode picked because the naive policy loses it and the adviser wins it."""
    wanted = spec.dashboard.story
    # A user's own data may be long, and need not hold such a case.
    if wanted is None or spec.default_options or not (careful := adviser(spec, wanted.task)):
        return None
    naive = spec.policy(wanted.naive_policy)

    def outcome(policy: PolicySpec[Any], options: dict[str, Any]) -> Outcome:
        env = Environment(spec)
        play(env, policy, options)
        return env.outcome()

    for _ in range(STORY_TRIES):
        options = _fresh_options(spec, wanted.task)
        if wanted.naive_loses(outcome(naive, options)) and wanted.adviser_wins(
            outcome(careful, options)
        ):
            lanes = [_lane(spec, policy, options) for policy in (naive, careful)]
            return {"task": wanted.task, "lanes": lanes}
    return None


def deals(spec: AnySpec, task: str | None) -> list[dict[str, Any]]:
    """What a few throwaway seeds deal."""
    dealt = []
    for _ in range(DEALS):
        env = Environment(spec)
        env.reset(**_fresh_options(spec, task))
        dealt.append({"seed": str(env.seed), **_dealt(env)})
    return dealt


def seed_that_draws(spec: AnySpec, fields: dict[str, Any], keep: str) -> int:
    """A new seed on which the observation's `kept_on_swap` field is `keep`."""
    options = spec.parse_options(fields)
    env, field = Environment(spec), spec.dashboard.kept_on_swap
    # Only the task and the tier are passed on, since other options can make a reset costly.
    for _ in range(SWAP_TRIES if field else 0):
        opening = env.reset(**_fresh_options(spec, options.task_type, options.tier)).observation
        if getattr(opening, str(field)) == keep:
            return env.seed
    raise InvalidInputError(f"keep: no seed was found that draws {quote(keep)}")
