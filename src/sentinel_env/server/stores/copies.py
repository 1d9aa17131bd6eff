"""A worker's playable copies of stored episodes. One that is dropped is replayed when needed."""

import asyncio
from collections import OrderedDict

from sentinel_env.server.session import Session

# A finished episode is usually read at once or never, so these get a small share of the cache.
_FINISHED_SHARE = 1 / 16


class _Recent:
    """The latest sessions that fit a weight, and always the very latest."""

    def __init__(self, limit: float) -> None:
        self._limit, self._weight = limit, 0
        self._sessions: OrderedDict[str, Session] = OrderedDict()

    def take(self, session_id: str) -> Session | None:
        if session := self._sessions.pop(session_id, None):
            self._weight -= session.weight
        return session

    def put(self, session: Session) -> None:
        self._weight += session.weight
        while self._weight > self._limit and self._sessions:
            self._weight -= self._sessions.popitem(last=False)[1].weight
        self._sessions[session.id] = session


class Copies:
    """A request locks its session, takes the copy out, and keeps it again only if it is sound.

    So a copy with a move that the store did not accept is never seen again.
    """

    def __init__(self, max_bytes: int) -> None:
        self._finished = _Recent(max_bytes * _FINISHED_SHARE)
        self._running = _Recent(max_bytes * (1 - _FINISHED_SHARE))
        # The event is made only if someone waits, which keeps the usual step cheap.
        self._locked: dict[str, asyncio.Event | None] = {}

    async def lock(self, session_id: str) -> None:
        while session_id in self._locked:
            freed = self._locked[session_id] = self._locked[session_id] or asyncio.Event()
            await freed.wait()
        self._locked[session_id] = None

    def unlock(self, session_id: str) -> None:
        if freed := self._locked.pop(session_id):
            freed.set()

    def take(self, session_id: str) -> Session | None:
        return self._running.take(session_id) or self._finished.take(session_id)

    def keep(self, session: Session) -> Session:
        (self._finished if session.env.done else self._running).put(session)
        return session
