"""What the server needs of a session store."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sentinel_env.core.spec import AnySpec
from sentinel_env.server.session import Session
from sentinel_env.server.settings import Settings

SHELF_SIZE = 2000
LOG_SIZE = 1000
# How many ended sessions are remembered, for each one that the store may hold.
TOMBSTONES_PER_SESSION = 2
MIN_TOMBSTONES = 1000


class SessionStore(ABC):
    """Sessions, plus small bounded shelves and logs for what outlives an episode.

    A session that belongs to another spec than the one named counts as unknown.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tombstones = max(MIN_TOMBSTONES, TOMBSTONES_PER_SESSION * settings.session_max_active)
        self._alarms: dict[str, set[asyncio.Event]] = {}

    @abstractmethod
    async def add(self, session: Session) -> None:
        """Hold a session, in place of any with its id, evicting another if that is needed."""

    @abstractmethod
    async def get(self, spec: AnySpec, session_id: str) -> Session:
        """The session as it stands. Read it before the next await."""

    @abstractmethod
    async def step(
        self, spec: AnySpec, session_id: str, action: dict[str, Any], expected_step: int | None
    ) -> tuple[Session, bool]:
        """`Session.play`, atomically. Read the session before the next await."""

    @abstractmethod
    async def remove(self, session_id: str) -> None: ...

    @abstractmethod
    async def count(self) -> int: ...

    @abstractmethod
    async def moves_after(self, session: Session, steps: int) -> tuple[list[bytes], str | None]:
        """An episode's later moves, and why no more will come, if so. It counts as no use."""

    @abstractmethod
    async def change(self, shelf: str, key: str, edit: Callable[[bytes | None], bytes]) -> None:
        """Replace an item atomically. A full shelf drops the one changed longest ago."""

    @abstractmethod
    async def read(self, shelf: str, key: str) -> bytes | None: ...

    @abstractmethod
    async def read_all(self, shelf: str) -> list[bytes]: ...

    @abstractmethod
    async def append(self, log: str, entry: bytes) -> None: ...

    @abstractmethod
    async def entries(self, log: str) -> list[bytes]:
        """The latest LOG_SIZE entries, oldest first."""

    @abstractmethod
    async def close(self) -> None: ...

    @contextmanager
    def alarm(self, session: Session) -> Iterator[asyncio.Event]:
        """An event that is set whenever the episode may have changed."""
        event = asyncio.Event()
        alarms = self._alarms.setdefault(session.token, set())
        alarms.add(event)
        try:
            yield event
        finally:
            alarms.discard(event)
            if not alarms:
                del self._alarms[session.token]

    def _ring(self, token: str) -> None:
        for event in self._alarms.get(token, ()):
            event.set()
