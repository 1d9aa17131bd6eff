"""inference.py: episodes in the strict log format of OpenEnv's hackathon graders."""

import os
from functools import partial
from typing import Annotated, Any

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import printable
from sentinel_env.core.play import Playable, turns
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.registry import DEFAULT_ENV, get_spec
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.endpoint import EndpointError
from sentinel_env.evaluation.policies import resolve_policy

_TRUST_TASKS = ["task1", "task2", "task3"]
_ACTION_WIDTH = 120


def inference(
    env: flags.EnvFlag = DEFAULT_ENV,
    task: Annotated[str | None, typer.Option(help="A task, or all. Trust: task1 to task3.")] = None,
    episodes: flags.EpisodesFlag = 10,
) -> None:
    """Play seeds 0 to 9 of each task, and print only [START], [STEP] and [END] lines.

    With ENV_URL set it plays over HTTP. With MODEL_NAME or API_BASE_URL set, an LLM plays.
    """
    spec = get_spec(env)
    standard = task is None and spec.name == DEFAULT_ENV
    tasks = _TRUST_TASKS if standard else flags.task_names(spec, task or "all")
    if os.environ.get("MODEL_NAME") or os.environ.get("API_BASE_URL"):
        policy = resolve_policy(spec, "llm")
        model = policy.description
    else:
        policy, model = spec.policy(spec.default_policy), f"{spec.default_policy}-baseline"
    game = flags.connector(os.environ.get("ENV_URL"))(spec)
    for name in tasks:
        for seed in range(episodes):
            _log_episode(spec, game, policy, model, {"task_type": name, "seed": seed})


def _log_episode(
    spec: AnySpec, game: Playable, policy: PolicySpec[Any], model: str, options: dict[str, Any]
) -> None:
    # From a local reset, so that the line is printed even when the server is down.
    opening = flags.connector(None)(spec).reset(**options).observation
    title = getattr(opening, "scenario_id", None) or options["task_type"]
    # [END] must hold a score, and a failed call has none. So a model's episode is printed once it
    # is over, and not at all if its endpoint fails.
    held: list[str] = []
    log = held.append if policy.model else partial(print, flush=True)
    log(f"[START] task={title} env=sentinel-env model={_token(model)}")
    rewards: list[str] = []
    info: dict[str, Any] = {"success": False, "score": 0.0}
    scored = True
    try:
        for turn in turns(game, policy, options):
            result = turn.result
            rewards.append(f"{result.reward:.2f}")
            log(
                f"[STEP] step={len(rewards)} action={_token(spec.describe_move(turn.move))} "
                f"reward={rewards[-1]} done={str(result.done).lower()} "
                f"error={printable(result.observation.last_action_error or 'null')}"
            )
            info = result.info if result.done else info
    except EndpointError:
        scored = False
        raise
    finally:
        if scored:
            end = (
                f"[END] success={str(info['success']).lower()} steps={len(rewards)} "
                f"score={info['score']:.3f} rewards={','.join(rewards)}"
            )
            print(*held, end, sep="\n", flush=True)


def _token(text: str) -> str:
    """Text as one word, so that a model's reply cannot forge a field or a line."""
    return ":".join(printable(text[:_ACTION_WIDTH]).split()) or "null"
