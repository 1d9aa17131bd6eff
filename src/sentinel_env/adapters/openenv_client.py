"""A typed client for any of our environments, on OpenEnv's EnvClient."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sentinel_env.core.errors import require_extra
from sentinel_env.core.models import State
from sentinel_env.core.policy import Move
from sentinel_env.core.registry import DEFAULT_ENV, get_spec

require_extra("openenv", "openenv")

from openenv.core.client_types import StepResult  # noqa: E402
from openenv.core.env_client import EnvClient  # noqa: E402


@dataclass
class ClientResult(StepResult):  # type: ignore[misc]
    """OpenEnv's result, with the `info` that its own clients drop."""

    info: dict[str, Any] = field(default_factory=dict)


class SentinelClient(EnvClient):  # type: ignore[misc]
    """An OpenEnv client that plays over /ws, with typed observations and each result's `info`.

    As with OpenEnv's EnvClient, await each call, or use `.sync()`.

    Args:
        base_url: The server's root, or an environment's base URL, which ends in /envs/<name>.
        env: The environment's name. A name in `base_url` overrides it.
        **options: Passed on to EnvClient.

    Raises:
        InvalidInputError: If the environment is unknown.
    """

    def __init__(self, base_url: str | None = None, env: str = DEFAULT_ENV, **options: Any) -> None:
        root, _, named = (base_url or "").rstrip("/").partition("/envs/")
        self.spec = get_spec(named or env)
        super().__init__(base_url=f"{root}/envs/{self.spec.name}" if root else None, **options)

    def _step_payload(self, action: Move) -> dict[str, Any]:
        if isinstance(action, Mapping):
            return dict(action)
        return action.model_dump(mode="json", exclude_none=True)

    def _parse_result(self, payload: dict[str, Any]) -> ClientResult:
        result = ClientResult(
            self.spec.observation_model.model_validate(payload["observation"]),
            payload["reward"],
            payload["done"],
        )
        result.info = payload.get("info", {})
        return result

    def _parse_state(self, payload: dict[str, Any]) -> State:
        return self.spec.state_model.model_validate(payload)
