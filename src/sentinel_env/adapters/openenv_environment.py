"""Any of our environments as an OpenEnv `Environment`, for OpenEnv's own server and tools."""

from functools import cache, partial
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import require_extra
from sentinel_env.core.models import StepResult
from sentinel_env.core.registry import DEFAULT_ENV, get_spec

require_extra("openenv", "openenv")

from openenv.core import env_server  # noqa: E402

__all__ = ["OpenEnvAction", "OpenEnvEnvironment", "create_stock_app", "observation_class"]


class OpenEnvAction(env_server.Action):  # type: ignore[misc]
    """An OpenEnv action that takes any keywords: an action's fields, or `text` for a raw reply.

    The fields are checked by `step`, because a validator's error would end the session on
    OpenEnv's server, and a step's error does not.
    """

    model_config = ConfigDict(extra="allow")


@cache
def observation_class(env: str = DEFAULT_ENV) -> type[BaseModel]:
    """Build the observation model that OpenEnv's server needs.

    Args:
        env: The environment's name.

    Returns:
        Its observation model, extended with OpenEnv's `reward`, `done` and `metadata`.

    Raises:
        InvalidInputError: If the environment is unknown.
    """
    model = get_spec(env).observation_model
    return create_model(model.__name__, __base__=(env_server.Observation, model))


class OpenEnvEnvironment(env_server.Environment):  # type: ignore[misc]
    """Any SENTINEL environment as an OpenEnv `Environment`.

    Args:
        env: The environment's name.

    Attributes:
        SUPPORTS_CONCURRENT_SESSIONS: True, since instances share no episode state.

    Raises:
        InvalidInputError: If the environment is unknown.
    """

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, env: str = DEFAULT_ENV) -> None:
        super().__init__()
        self._env, self._observation = Environment(get_spec(env)), observation_class(env)

    def _convert(self, result: StepResult[Any]) -> BaseModel:
        extra = {"reward": result.reward, "done": result.done, "metadata": result.info}
        return self._observation(**(result.observation.__dict__ | extra))

    def reset(self, seed: int | None = None, episode_id: str | None = None, **options: Any) -> Any:
        """Start an episode.

        Args:
            seed: The episode's seed. If None, one is drawn and hidden until the end.
            episode_id: Your own label, which the state repeats.
            **options: Other reset options, such as `task_type`.

        Returns:
            The first observation, with `info` as its `metadata`.

        Raises:
            InvalidInputError: If an option is refused.
        """
        return self._convert(self._env.reset(seed=seed, episode_id=episode_id, **options))

    def step(self, action: Any, timeout_s: float | None = None, **_: Any) -> Any:
        """Play one move.

        Args:
            action: An `OpenEnvAction`, a typed action, its fields, or `{"text": reply}`.
            timeout_s: Ignored, as are any other keywords.

        Returns:
            The next observation, with `reward`, `done`, and `info` as its `metadata`.

        Raises:
            InvalidInputError: If the action is refused. The episode is unchanged.
            EpisodeStateError: If no episode has started, or it has ended.
        """
        move = action.model_extra if isinstance(action, OpenEnvAction) else action
        return self._convert(self._env.step(move or {}))

    # Given these, OpenEnv's server does not hand each call to a thread.

    async def reset_async(
        self, seed: int | None = None, episode_id: str | None = None, **options: Any
    ) -> Any:
        """Run `reset` on the event loop, with the same arguments, result and errors."""
        return self.reset(seed, episode_id, **options)

    async def step_async(self, action: Any, timeout_s: float | None = None, **_: Any) -> Any:
        """Run `step` on the event loop, with the same arguments, result and errors."""
        return self.step(action)

    @property
    def state(self) -> Any:
        """The full observation as an OpenEnv `State`, which is blank before the first reset."""
        return env_server.State(**(self._env.state().model_dump() if self._env.started else {}))


def create_stock_app(env: str = DEFAULT_ENV, max_sessions: int = 256) -> Any:
    """Build OpenEnv's own server around one environment.

    Args:
        env: The environment's name.
        max_sessions: How many sessions may be open at once.

    Returns:
        A FastAPI application.

    Raises:
        InvalidInputError: If the environment is unknown.
    """
    return env_server.create_fastapi_app(
        partial(OpenEnvEnvironment, env), OpenEnvAction, observation_class(env), max_sessions
    )
