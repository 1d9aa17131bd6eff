"""The server's settings, read from SENTINEL_* environment variables."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.registry import DEFAULT_ENV

MAX_BODY_BYTES = 2**20
_PREFIX = "SENTINEL_"


def _comma_separated(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    env: str = DEFAULT_ENV
    data: Path | None = None
    api_key: SecretStr | None = None
    cors_origins: Annotated[list[str], NoDecode, BeforeValidator(_comma_separated)] = []
    redis_url: SecretStr | None = None
    session_ttl_seconds: float = Field(1800, gt=0, le=10**8)
    session_max_active: int = Field(10_000, ge=1)
    # A session that was stepped this recently is never evicted.
    session_protect_seconds: float = Field(60, ge=0, le=10**8)
    max_watchers: int = Field(1000, ge=0)
    stream_heartbeat_seconds: float = Field(15, gt=0)
    # 0 turns either off. No pong is demanded by default: a client busy generating cannot send one.
    ws_ping_interval_seconds: float = Field(20, ge=0)
    ws_ping_timeout_seconds: float = Field(0, ge=0)


def load_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        name = f"{_PREFIX}{problem['loc'][0]}".upper()
        raise InvalidInputError(f"{name}: {problem['msg']}") from None
