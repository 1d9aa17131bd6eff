"""Sessions in this process: the default, with nothing to set up."""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from math import inf
from time import monotonic
from typing import Any, TypeVar

from sentinel_env.core.spec import AnySpec
from sentinel_env.server.errors import missing_session, no_room
from sentinel_env.server.session import Session
from sentinel_env.server.settings import Settings
from sentinel_env.server.stores.base import LOG_SIZE, SHELF_SIZE, SessionStore

T = TypeVar("T")


def _put_newest(items: OrderedDict[str, T], key: str, value: T, limit: int) -> None:
    items[key] = value
    items.move_to_end(key)
    if len(items) > limit:
        items.popitem(last=False)


def _trimmed(value: bytes) -> bytes:
    """A copy, since what orjson returns holds on to a buffer of 4 KB or more."""
    return bytes(memoryview(value))


@dataclass(slots=True)
class _Held:
    session: Session
    used_at: float
    stepped_at: float = -inf


class MemoryStore(SessionStore):
    """No method awaits, so each is atomic. Idle sessions go when they are next come across."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._held: OrderedDict[str, _Held] = OrderedDict()  # least recently used first
        self._places = 0
        self._finished: OrderedDict[str, None] = OrderedDict()
        self._fates: OrderedDict[str, str] = OrderedDict()
        self._shelves: defaultdict[str, OrderedDict[str, bytes]] = defaultdict(OrderedDict)
        self._logs: defaultdict[str, deque[bytes]] = defaultdict(lambda: deque(maxlen=LOG_SIZE))

    async def add(self, session: Session) -> None:
        self._expire()
        replaced = self._held.get(session.id)
        lacking = self._places + session.places - self.settings.session_max_active
        victims = self._victims(lacking - (replaced.session.places if replaced else 0), session.id)
        if replaced:
            self._drop(session.id)
        for victim in victims:
            self._drop(victim, "evicted")
        self._fates.pop(session.id, None)
        self._held[session.id] = _Held(session, monotonic())
        self._places += session.places

    def _victims(self, lacking: int, spared: str) -> list[str]:
        """Who must go to free that many places: the finished, then the least recently used."""
        cutoff = monotonic() - self.settings.session_protect_seconds
        idle = (
            session_id
            for session_id, held in self._held.items()
            if held.stepped_at <= cutoff and session_id not in self._finished
        )
        candidates = (each for each in chain(self._finished, idle) if each != spared)
        victims = []
        while lacking > 0:
            if (victim := next(candidates, None)) is None:
                raise no_room()
            victims.append(victim)
            lacking -= self._held[victim].session.places
        return victims

    def _expire(self) -> None:
        cutoff = monotonic() - self.settings.session_ttl_seconds
        while self._held and (oldest := next(iter(self._held.values()))).used_at < cutoff:
            self._drop(oldest.session.id, "expired")

    def _drop(self, session_id: str, fate: str | None = None) -> None:
        session = self._held.pop(session_id).session
        self._places -= session.places
        self._ring(session.token)
        self._finished.pop(session_id, None)
        if fate:
            _put_newest(self._fates, session_id, fate, self.tombstones)

    def _use(self, spec: AnySpec, session_id: str) -> _Held:
        held, now = self._held.get(session_id), monotonic()
        if held and now - held.used_at > self.settings.session_ttl_seconds:
            self._drop(session_id, "expired")
            held = None
        if held is None or held.session.env.spec.name != spec.name:
            raise missing_session(self._fates.get(session_id))
        held.used_at = now
        self._held.move_to_end(session_id)
        return held

    async def get(self, spec: AnySpec, session_id: str) -> Session:
        return self._use(spec, session_id).session

    async def step(
        self, spec: AnySpec, session_id: str, action: dict[str, Any], expected_step: int | None
    ) -> tuple[Session, bool]:
        held = self._use(spec, session_id)
        session = held.session
        advanced = session.play(action, expected_step)
        held.stepped_at = held.used_at
        if session.env.done:
            self._finished[session_id] = None
        self._ring(session.token)
        return session, advanced

    async def remove(self, session_id: str) -> None:
        if session_id in self._held:
            self._drop(session_id)

    async def count(self) -> int:
        self._expire()
        return len(self._held)

    async def moves_after(self, session: Session, steps: int) -> tuple[list[bytes], str | None]:
        self._expire()
        held = self._held.get(session.id)
        live = held is not None and held.session is session
        return session.env.moves[steps:], None if live else self._fates.get(session.id, "closed")

    async def change(self, shelf: str, key: str, edit: Callable[[bytes | None], bytes]) -> None:
        items = self._shelves[shelf]
        _put_newest(items, key, _trimmed(edit(items.get(key))), SHELF_SIZE)

    async def read(self, shelf: str, key: str) -> bytes | None:
        return self._shelves[shelf].get(key)

    async def read_all(self, shelf: str) -> list[bytes]:
        return list(self._shelves[shelf].values())

    async def append(self, log: str, entry: bytes) -> None:
        self._logs[log].append(_trimmed(entry))

    async def entries(self, log: str) -> list[bytes]:
        return list(self._logs[log])

    async def close(self) -> None:
        """Nothing is held outside this object."""
