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
    """An action's fields, or `text`. The environment checks them.

    A validator's error would end the session on OpenEnv's server, and a step's does not.
    """

    model_config = ConfigDict(extra="allow")


@cache
def observation_class(env: str = DEFAULT_ENV) -> type[BaseModel]:
    """The environment's observation, with OpenEnv's `reward`, `done` and `metadata`."""
    model = get_spec(env).observation_model
    return create_model(model.__name__, __base__=(env_server.Observation, model))


class OpenEnvEnvironment(env_server.Environment):  # type: ignore[misc]
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, env: str = DEFAULT_ENV) -> None:
        super().__init__()
        self._env, self._observation = Environment(get_spec(env)), observation_class(env)

    def _convert(self, result: StepResult[Any]) -> BaseModel:
        extra = {"reward": result.reward, "done": result.done, "metadata": result.info}
        return self._observation(**(result.observation.__dict__ | extra))

    def reset(self, seed: int | None = None, episode_id: str | None = None, **options: Any) -> Any:
        return self._convert(self._env.reset(seed=seed, episode_id=episode_id, **options))

    def step(self, action: Any, timeout_s: float | None = None, **_: Any) -> Any:
        move = action.model_extra if isinstance(action, OpenEnvAction) else action
        return self._convert(self._env.step(move or {}))

    # Given these, OpenEnv's server does not hand each call to a thread.

    async def reset_async(
        self, seed: int | None = None, episode_id: str | None = None, **options: Any
    ) -> Any:
        return self.reset(seed, episode_id, **options)

    async def step_async(self, action: Any, timeout_s: float | None = None, **_: Any) -> Any:
        return self.step(action)

    @property
    def state(self) -> Any:
        return env_server.State(**(self._env.state().model_dump() if self._env.started else {}))


def create_stock_app(env: str = DEFAULT_ENV, max_sessions: int = 256) -> Any:
    """OpenEnv's own FastAPI server, running this adapter."""
    return env_server.create_fastapi_app(
        partial(OpenEnvEnvironment, env), OpenEnvAction, observation_class(env), max_sessions
    )
