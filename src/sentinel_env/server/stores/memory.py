"""Sessions in this process: the default, with nothing to set up."""

import asyncio
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, takewhile
from time import monotonic
from typing import TypeVar

from sentinel_env.core.spec import AnySpec
from sentinel_env.server.errors import missing_episode, missing_session, no_room
from sentinel_env.server.session import Session
from sentinel_env.server.settings import Settings
from sentinel_env.server.stores.base import (
    BATCH,
    LOG_SIZE,
    SHELF_SIZE,
    Purpose,
    SessionStore,
    Stored,
)
from sentinel_env.server.stores.room import (
    ENTRY_BYTES,
    EPISODES_KEPT,
    LARGE_BYTES,
    MOVE_BYTES,
    STEP_ADVANTAGE,
    USUAL_STEP_BYTES,
    bytes_to_free,
)

T = TypeVar("T")


def _put_newest(items: OrderedDict[str, T], key: str, value: T, limit: int) -> None:
    items[key] = value
    items.move_to_end(key)
    if len(items) > limit:
        items.popitem(last=False)


def _trimmed(value: bytes) -> bytes:
    """A copy, since what orjson returns holds on to a buffer of 4 KB or more."""
    return bytes(memoryview(value))


@dataclass(slots=True, eq=False)
class _Entry:
    session_id: str
    env: str
    token: str
    number: int
    head: bytes
    size: int
    used_at: float
    moves: list[bytes] = field(default_factory=list)
    summary: bytes | None = None


def _unused_for(seconds: float, ranking: OrderedDict[_Entry, None]) -> Iterator[_Entry]:
    cutoff = monotonic() - seconds
    return takewhile(lambda entry: entry.used_at <= cutoff, ranking)


class MemoryStore(SessionStore):
    """No change awaits, so each is atomic. Idle sessions go when they are next come across."""

    outlives_process = False

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._sessions: dict[str, _Entry] = {}
        self._earlier: dict[str, dict[int, _Entry]] = {}
        # Every entry is in one of these, least recently used first.
        self._running: OrderedDict[_Entry, None] = OrderedDict()
        self._finished: OrderedDict[_Entry, None] = OrderedDict()
        self._bytes = 0
        self._fates: OrderedDict[str, str] = OrderedDict()
        self._shelves: defaultdict[str, OrderedDict[str, bytes]] = defaultdict(OrderedDict)
        self._logs: defaultdict[str, deque[bytes]] = defaultdict(lambda: deque(maxlen=LOG_SIZE))

    async def _insert(self, session: Session, head: bytes, reach: int) -> int:
        self._expire()
        size, replaced = ENTRY_BYTES + len(head), self._sessions.get(session.id)
        freed = replaced.size if replaced and not replaced.summary else 0
        self._make_room(size - freed, reach, replaced, self._surplus() if not replaced else [])
        number = replaced.number + 1 if replaced else session.number
        if replaced:
            self._retire(replaced)
        else:
            self._forget_earlier(session.id, number)
        name = session.env.spec.name
        entry = _Entry(session.id, name, session.token, number, head, size, monotonic())
        self._sessions[session.id], self._running[entry] = entry, None
        self._bytes += size
        self._fates.pop(session.id, None)
        self._ring(session.id)
        return number

    def _retire(self, entry: _Entry) -> None:
        """Keep a replaced episode if it finished, and let go of one that is now too far back."""
        if oldest := self._earlier.get(entry.session_id, {}).get(entry.number + 1 - EPISODES_KEPT):
            self._drop(oldest)
        if entry.summary:
            self._earlier.setdefault(entry.session_id, {})[entry.number] = entry
        else:
            self._drop(entry)

    def _surplus(self) -> list[_Entry]:
        """The abandoned sessions that a new one pushes out, if too many are running."""
        settings = self.settings
        over = len(self._running) + 1 - settings.session_max_active
        if over <= 0:
            return []
        abandoned = _unused_for(settings.session_protect_seconds, self._running)
        if not (chosen := list(islice(abandoned, min(over, 2)))) and settings.refuses_by_count:
            raise no_room()
        return chosen

    def _make_room(
        self, added: int, size: float, spared: _Entry | None, chosen: list[_Entry]
    ) -> None:
        """Evict `chosen`, and as many more as the bytes require. A refusal evicts nobody."""
        settings = self.settings
        lacking = bytes_to_free(self._bytes, added, size, settings.store_max_bytes)
        if lacking <= 0 and not chosen:
            return
        lacking -= sum(entry.size for entry in chosen)
        candidates = chain(
            _unused_for(settings.session_grace_seconds, self._finished),
            _unused_for(settings.session_protect_seconds, self._running),
        )
        victims = dict.fromkeys(chosen)
        while lacking > 0:
            if (entry := next(candidates, None)) is None:
                raise no_room()
            if entry is not spared and entry not in victims:
                victims[entry] = None
                lacking -= entry.size
        for entry in victims:
            self._drop(entry, "evicted")

    def _expire(self) -> bool:
        """Drop one batch of idle entries. True if there may be more."""
        ttl = self.settings.session_ttl_seconds
        idle = chain(_unused_for(ttl, self._running), _unused_for(ttl, self._finished))
        batch = list(islice(idle, BATCH))
        for entry in batch:
            self._drop(entry, "expired")
        return len(batch) == BATCH

    def _drop(self, entry: _Entry, fate: str | None = None) -> None:
        session_id = entry.session_id
        del (self._finished if entry.summary else self._running)[entry]
        self._bytes -= entry.size
        if self._sessions.get(session_id) is entry:
            del self._sessions[session_id]
            self._copies.take(session_id)
            self._ring(session_id)
            if fate:
                _put_newest(self._fates, session_id, fate, self.tombstones)
        else:
            del self._earlier[session_id][entry.number]
            if not self._earlier[session_id]:
                del self._earlier[session_id]

    def _forget_earlier(self, session_id: str, first: int = 1) -> None:
        for entry in list(self._earlier.get(session_id, {}).values()):
            if entry.number >= first:
                self._drop(entry)

    def _alive(self, entry: _Entry | None) -> _Entry | None:
        if entry and monotonic() - entry.used_at > self.settings.session_ttl_seconds:
            self._drop(entry, "expired")
            return None
        return entry

    def _find(self, spec: AnySpec, session_id: str, number: int | None) -> _Entry:
        entry = current = self._alive(self._sessions.get(session_id))
        if number is not None and not (current and current.number == number):
            entry = self._alive(self._earlier.get(session_id, {}).get(number))
        if entry and entry.env == spec.name:
            return entry
        if number is not None and current and current.env == spec.name:
            raise missing_episode(number, current.number)
        raise missing_session(self._fates.get(session_id))

    async def look(
        self,
        spec: AnySpec,
        session_id: str,
        number: int | None,
        purpose: Purpose,
        copy: Session | None = None,
    ) -> Stored:
        entry = self._find(spec, session_id, number)
        if purpose != "watch":
            entry.used_at = monotonic()
            (self._finished if entry.summary else self._running).move_to_end(entry)
        if purpose == "step" and entry.size > LARGE_BYTES and not entry.summary:
            self._make_room(USUAL_STEP_BYTES, entry.size / STEP_ADVANTAGE, entry, [])
        known = copy if copy and copy.token == entry.token else None
        first = len(known.env.moves) if known else 0
        return Stored(
            session_id,
            entry.token,
            entry.number,
            current=self._sessions.get(session_id) is entry,
            head=b"" if known else entry.head,
            steps=len(entry.moves),
            moves=entry.moves[first : first + BATCH],
            later=partial(self._later, entry),
        )

    async def _later(self, entry: _Entry, steps: int) -> tuple[list[bytes], str | None]:
        live = self._alive(self._sessions.get(entry.session_id)) is entry
        fate = None if live else self._fates.get(entry.session_id, "closed")
        return entry.moves[steps : steps + BATCH], fate

    async def _append(self, session: Session) -> bool:
        entry, moves = self._alive(self._sessions.get(session.id)), session.env.moves
        if not entry or entry.token != session.token or len(entry.moves) != len(moves) - 1:
            return False
        entry.used_at = monotonic()
        self._running.move_to_end(entry)
        added = MOVE_BYTES + len(moves[-1])
        # No headroom is over half of the store.
        if 2 * (self._bytes + added) > self.settings.store_max_bytes:
            self._make_room(added, entry.size / STEP_ADVANTAGE, entry, [])
        entry.moves.append(moves[-1])
        entry.size += added
        self._bytes += added
        if session.env.done:
            entry.summary = _trimmed(session.summary())
            self._finished[entry] = self._running.pop(entry)
        if self._alarms:
            self._ring(session.id)
        return True

    async def summaries(self, spec: AnySpec, session_id: str) -> tuple[int, list[bytes]]:
        current = self._find(spec, session_id, None)
        kept = [*self._earlier.get(session_id, {}).values(), current]
        return current.number, [each.summary for each in kept if each.summary and self._alive(each)]

    async def remove(self, session_id: str, *, earlier: bool) -> None:
        if entry := self._sessions.get(session_id):
            self._drop(entry)
        if earlier:
            self._forget_earlier(session_id)

    async def count(self) -> int:
        while self._expire():
            await asyncio.sleep(0)
        return len(self._sessions)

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
