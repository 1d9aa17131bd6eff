"""Any environment in the form that TRL's `environment_factory` takes. It imports no TRL."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from sentinel_env.adapters.http_client import HttpEnv
from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import EpisodeStateError, SentinelError
from sentinel_env.core.play import Playable
from sentinel_env.core.registry import DEFAULT_ENV, get_spec
from sentinel_env.core.spec import AnySpec
from sentinel_env.core.text_session import Mode, TextSession, check_mode

__all__ = ["TrlEnvironment", "environment_factory"]

_HOW_TO_PLAY = "Give each reply through the `act` tool, and go on until the episode is over."
_OVER = "The episode is over. Call no more tools."


class TrlEnvironment:
    """One rollout for TRL's `GRPOTrainer`, as built by `environment_factory`.

    TRL offers the model each public method except `reset` and `get_reward` as a tool.

    Args:
        spec: The environment.
        url: A server to play on, or None to play in this process.
        options: Reset options for every episode.
        mode: What the model reads after each move, as in `environment_factory`.
    """

    def __init__(
        self, spec: AnySpec, url: str | None, options: dict[str, Any], mode: Mode = "standalone"
    ) -> None:
        self._spec, self._options, self._mode = spec, options, mode
        self._env: Playable = HttpEnv(url, spec) if url else Environment(spec)
        self._session: TextSession | None = None
        self._failure: SentinelError | None = None

    def reset(self, **row: Any) -> str:
        """Start the episode that a dataset's row describes.

        The split is train unless a split or a `scenario_id` is given.

        Args:
            **row: The row's columns. Those that are reset options, and not None, override the
                constructor's options. The rest are ignored.

        Returns:
            The first prompt, with an instruction to reply through the `act` tool.

        Raises:
            InvalidInputError: If an option is refused.
            ServerError: If the server cannot start the episode.
        """
        known = self._spec.options_model.model_fields
        given = {name: value for name, value in row.items() if name in known and value is not None}
        options = self._options | given
        if "scenario_id" not in options:
            options.setdefault("split", "train")
        self._session = TextSession(self._spec, options, mode=self._mode, env=self._env)
        self._failure = None
        # TRL takes one text and adds it to the row's last message, so the rules go there too.
        return "\n\n".join([*(each["content"] for each in self._session.messages), _HOW_TO_PLAY])

    def act(self, reply: str) -> str:
        """Make your next move, and see the situation that follows.

        Args:
            reply: The move, written as the prompt asks.
        """
        if self._latest().done:
            return _OVER
        # A model may send a JSON move as an object, whatever the tool's schema says.
        text = reply if isinstance(reply, str) else json.dumps(reply)
        try:
            return self._latest().reply(text) or _OVER
        except SentinelError as error:
            # TRL shows a tool's error to the model and goes on; `get_reward` must stop the run.
            self._failure = error
            raise

    def get_reward(self) -> float:
        """Give the rollout's reward.

        Returns:
            The episode's score. If the model stopped early, what it left undone earns nothing.

        Raises:
            EpisodeStateError: If no episode has started.
            SentinelError: The error that `act` met, if any, so that a failure stops the training
                and never becomes a score.
        """
        if self._failure:
            raise self._failure
        return self._latest().score

    def _latest(self) -> TextSession:
        if self._session is None:
            raise EpisodeStateError("no episode has started; call reset first")
        return self._session


def environment_factory(
    env: str | AnySpec = DEFAULT_ENV,
    *,
    url: str | None = None,
    mode: Mode = "standalone",
    **options: Any,
) -> Callable[[], TrlEnvironment]:
    """Build the argument for `GRPOTrainer(environment_factory=...)`.

    Give the dataset a `seed` column, so that the rollouts of a group play the same episode.

    Args:
        env: The environment's name or spec.
        url: A server to play on. By default, episodes are played in this process.
        mode: With "standalone", each move is answered with the whole prompt. With "conversation",
            it is answered with only what changed, which takes far fewer tokens.
        **options: Reset options for every row, such as `task_type`.

    Returns:
        A function of no arguments that makes a `TrlEnvironment`.

    Raises:
        InvalidInputError: If the environment is unknown, or the mode or an option is refused.

    Example:
        >>> rollout = environment_factory("trust", task_type="task1")()
        >>> prompt = rollout.reset(seed=0)
        >>> before = rollout.get_reward()
        >>> prompt = rollout.act("solve")
        >>> rollout.get_reward() > before
        True
    """
    check_mode(mode)
    spec = get_spec(env) if isinstance(env, str) else env
    task = spec.parse_options(options).task_type
    plain = {name: value for name, value in options.items() if name not in ("task", "task_id")}
    return partial(TrlEnvironment, spec, url, plain | {"task_type": task}, mode)
