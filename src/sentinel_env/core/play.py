"""Playing one episode with a policy."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from sentinel_env.core.draws import Draws
from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.models import StepResult
from sentinel_env.core.policy import Move, Policy, PolicyContext, PolicySpec
from sentinel_env.core.record import EpisodeRecord


class Playable(Protocol):
    """An environment in this process, or a client of one on a server."""

    def reset(self, **options: Any) -> StepResult[Any]: ...

    def step(self, action: Move) -> StepResult[Any]: ...

    def record(self, policy: str | None = None) -> EpisodeRecord: ...


@dataclass(slots=True)
class Turn:
    """One step: what the policy saw, what it did, and what came of it."""

    observation: Any
    move: Move
    result: StepResult[Any]


def start_policy(
    env: Playable,
    policy: PolicySpec[Any],
    options: Mapping[str, Any],
    task: str,
    usage: Counter[str] | None = None,
) -> Policy[Any]:
    """Start `policy` on the episode that `env` has just begun with `options`."""
    if not policy.plays(task):
        raise InvalidInputError(f"policy: {policy.name} does not play {task}")
    # Only a seed that the caller chose: one that the environment chose is hidden state.
    draws = Draws(int(options.get("seed") or 0), "policy")
    return policy.start(
        PolicyContext(draws, _truth_for(policy, env), Counter() if usage is None else usage)
    )


def turns(
    env: Playable,
    policy: PolicySpec[Any],
    options: Mapping[str, Any],
    usage: Counter[str] | None = None,
) -> Iterator[Turn]:
    """Reset `env` and play it to the end, yielding each step."""
    result = env.reset(**options)
    act = start_policy(env, policy, options, result.observation.task_type, usage)
    while not result.done:
        observation = result.observation
        move = act(observation)
        result = env.step(move)
        yield Turn(observation, move, result)


def play(env: Playable, policy: PolicySpec[Any], options: Mapping[str, Any]) -> EpisodeRecord:
    """Play one whole episode.

    Args:
        env: An environment in this process, or an `HttpEnv`.
        policy: Who plays.
        options: The reset options.

    Returns:
        The episode's record.

    Raises:
        InvalidInputError: An option is wrong, or the policy cannot play this task or place.

    Example:
        >>> from sentinel_env import make
        >>> env = make("triage")
        >>> play(env, env.spec.policy("reference"), {"seed": 1}).score
        0.99
    """
    usage: Counter[str] = Counter()
    for _ in turns(env, policy, options, usage):
        pass
    record = env.record(policy.name)
    record.usage, record.model = dict(usage), policy.model
    return record


def _truth_for(policy: PolicySpec[Any], env: Playable) -> Mapping[str, Any]:
    if not policy.oracle:
        return {}
    if not isinstance(env, Environment):
        raise InvalidInputError(f"policy: {policy.name} is an oracle, and plays only in process")
    return env.episode.truth()
