"""The server's settings, read from SENTINEL_* environment variables."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from sentinel_env.core.datasets import parse_columns
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.registry import DEFAULT_ENV

MAX_BODY_BYTES = 2**20
# The slowest body or reply of this length is read in about 2 ms. Longer ones give way to others.
LONG_TEXT = 2**15
_PREFIX = "SENTINEL_"


def _comma_separated(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _role_pairs(value: object) -> object:
    """`ROLE=NAME,ROLE=NAME`, in which a name may hold a comma."""
    return parse_columns(re.split(r",(?=[\w ]+=)", value)) if isinstance(value, str) else value


def _rooted(prefix: str) -> str:
    if not re.fullmatch(r"[\w./~@-]*", prefix := prefix.strip()):
        raise ValueError("should be a path, such as /sentinel")
    return f"/{prefix.strip('/')}".rstrip("/")


class Settings(BaseSettings):
    """The server's settings. One that is not given is read from SENTINEL_ and its name in capitals.

    Attributes:
        env: The environment at the root.
        data: A user's file for it to play.
        columns: The file's header for each role that it names in another way.
        hold_out: The share of the file's rows to keep for the test split.
        api_key: The key that clients must send.
        cors_origins: The origins whose pages may call the server.
        path_prefix: The prefix of a proxy that does not strip it, such as /sentinel.
        redis_url: Where to keep sessions, in place of memory.
        session_ttl_seconds: How long an idle session lives.
        session_max_active: Past this many running sessions, abandoned ones are evicted. If it is
            given and none is abandoned, new ones are refused. It also bounds a worker's sockets.
        session_protect_seconds: A running session that was used this recently is never evicted.
        session_grace_seconds: The same, for a finished episode.
        store_max_bytes: How much the store holds, in options and moves.
        cache_max_bytes: About how much memory a worker spends on episodes that are ready to play.
        send_timeout_seconds: A client that reads none of its replies for this long is dropped.
        max_watchers: How many streams a worker holds open.
        stream_heartbeat_seconds: How often an idle stream is sent a sign of life.
        ws_ping_interval_seconds: How often a socket is pinged, or 0 for never.
        ws_ping_timeout_seconds: How long to wait for the pong. The default, 0, demands none, as a
            client that is busy generating cannot send one.
    """

    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    env: str = DEFAULT_ENV
    data: Path | None = None
    api_key: SecretStr | None = None
    cors_origins: Annotated[list[str], NoDecode, BeforeValidator(_comma_separated)] = []
    redis_url: SecretStr | None = None
    session_ttl_seconds: float = Field(1800, gt=0, le=10**8)
    session_max_active: int = Field(10_000, ge=1)
    session_protect_seconds: float = Field(60, ge=0, le=10**8)
    max_watchers: int = Field(1000, ge=0)
    stream_heartbeat_seconds: float = Field(15, gt=0)
    ws_ping_interval_seconds: float = Field(20, ge=0)
    ws_ping_timeout_seconds: float = Field(0, ge=0)
    columns: Annotated[dict[str, str], NoDecode, BeforeValidator(_role_pairs)] = {}
    hold_out: float | None = None
    path_prefix: Annotated[str, AfterValidator(_rooted)] = ""
    session_grace_seconds: float = Field(15, ge=0, le=10**8)
    store_max_bytes: int = Field(2**28, ge=2**16, le=2**50)
    # Enough for session_max_active episodes. With less, clients in turn would each cost a replay.
    cache_max_bytes: int = Field(2**29, ge=0, le=2**50)
    send_timeout_seconds: float = Field(60, gt=0, le=10**8)

    @property
    def refuses_by_count(self) -> bool:
        """Whether `session_max_active` was given. By default, only a lack of bytes refuses."""
        return "session_max_active" in self.model_fields_set


def load_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        name = f"{_PREFIX}{problem['loc'][0]}".upper()
        raise InvalidInputError(f"{name}: {problem['msg']}") from None
