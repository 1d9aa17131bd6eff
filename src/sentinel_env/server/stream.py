"""/stream: an episode's steps as server-sent events, or those of every episode of a session.

A watcher is a cursor and a private replay of the episode. Nothing is queued for it, so a slow
one neither holds up a step nor grows memory, and it can resume from any step.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Header, Query
from sse_starlette import EventSourceResponse, ServerSentEvent

from sentinel_env.core.errors import InvalidInputError, SentinelError, quote
from sentinel_env.server.connections import ConnectionLimit
from sentinel_env.server.errors import (
    EpisodeGoneError,
    SessionEvictedError,
    SessionExpiredError,
    UnknownSessionError,
)
from sentinel_env.server.http import EpisodeNumber, SessionId
from sentinel_env.server.pacing import breathe
from sentinel_env.server.service import EnvService, checked_id
from sentinel_env.server.session import Session
from sentinel_env.server.stores.base import Stored
from sentinel_env.server.wire import encode

# A follower that is more episodes behind than this jumps to the newest.
MAX_EPISODES_BEHIND = 8

_EVENT_ID = re.compile(r"\s*(?:([1-9][0-9]{0,8}):)?([0-9]{1,18})\s*")
_FATES = {
    UnknownSessionError: "closed",
    SessionExpiredError: "expired",
    SessionEvictedError: "evicted",
}


def _event(name: str, data: dict[str, Any], event_id: str | None = None) -> ServerSentEvent:
    return ServerSentEvent(encode(data).decode(), event=name, id=event_id)


class _Watcher:
    def __init__(self, service: EnvService, session_id: str, *, follows: bool) -> None:
        self._spec, self._store = service.spec, service.store
        self._session_id, self._follows = session_id, follows
        self._seconds = service.settings.stream_heartbeat_seconds
        # Why the latest episode stopped.
        self._reason: str | None = None

    def heartbeat(self) -> ServerSentEvent:
        """A named event, since a browser hides comments from the page's script."""
        return _event("heartbeat", {"seconds": self._seconds})

    async def look(self, number: int | None) -> Stored:
        return await self._store.look(self._spec, self._session_id, number, "watch")

    async def first_from(self, number: int, newest: Stored) -> Stored:
        """The episode with this number, or else the next that is worth showing."""
        if newest.number - number > MAX_EPISODES_BEHIND:
            return newest
        for each in range(number, newest.number):
            with suppress(EpisodeGoneError):
                return await self.look(each)
        return newest

    async def one_episode(
        self, stored: Stored, twin: Session, start: int, *, with_state: bool
    ) -> AsyncIterator[ServerSentEvent]:
        with self._store.alarm(self._session_id) as changed:
            await self._store.caught_up(twin, stored, start)
            if with_state:
                yield self._frame("state", twin)
            async for event in self._steps(stored, twin, changed):
                yield event
        if self._follows:
            reason = "done" if twin.env.done else "replaced"
            if twin.env.done or await self._has_successor(stored):
                yield _event("episode_end", {"episode": stored.number, "reason": reason})
        else:
            yield _event("end", {"reason": "done" if twin.env.done else self._reason})

    async def _has_successor(self, stored: Stored) -> bool:
        return (await self.look(None)).token != stored.token

    async def _steps(
        self, stored: Stored, twin: Session, changed: asyncio.Event
    ) -> AsyncIterator[ServerSentEvent]:
        env = twin.env
        while not env.done:
            changed.clear()
            moves, self._reason = await stored.later(len(env.moves))
            for move in moves:
                await breathe()
                env.advance(orjson.loads(move))
                yield self._frame("step", twin)
            if not moves:
                if self._reason:
                    return
                await self._wait(changed)

    def _frame(self, name: str, twin: Session) -> ServerSentEvent:
        env = twin.env
        action = orjson.loads(env.moves[-1]) if env.moves else None
        place = f"{twin.number}:{len(env.moves)}" if self._follows else str(len(env.moves))
        return _event(name, {"action": action, **env.result(full=True).__dict__}, place)

    async def _wait(self, changed: asyncio.Event) -> None:
        # Nothing announces an expiry, so look again at each heartbeat.
        with suppress(TimeoutError):
            await asyncio.wait_for(changed.wait(), self._seconds)

    async def every_episode(
        self, stored: Stored, twin: Session, start: int, passed_over: int, *, with_state: bool
    ) -> AsyncIterator[ServerSentEvent]:
        yield self.heartbeat()
        try:
            while True:
                yield _event("episode", {"episode": stored.number, "passed_over": passed_over})
                async for event in self.one_episode(stored, twin, start, with_state=with_state):
                    yield event
                wanted = stored.number + 1
                stored = await self._next_after(stored)
                await breathe()
                twin = await self._store.at_start(self._spec, stored)
                start, passed_over, with_state = 0, max(0, stored.number - wanted), True
        except tuple(_FATES) as error:
            yield _event("end", {"reason": _FATES[type(error)]})

    async def _next_after(self, stored: Stored) -> Stored:
        try:
            with self._store.alarm(self._session_id) as changed:
                while (newest := await self.look(None)).token == stored.token:
                    await self._wait(changed)
                    changed.clear()
        except UnknownSessionError:
            # A socket that left in mid-episode has freed its session, but not what it finished.
            return await self.look(stored.number + 1)
        return await self.first_from(stored.number + 1, newest)


def _resumed_at(last_event_id: str) -> tuple[int | None, int]:
    if not (match := _EVENT_ID.fullmatch(last_event_id)):
        raise InvalidInputError(f"Last-Event-ID: {quote(last_event_id)} is no id of this stream")
    return int(match[1]) if match[1] else None, int(match[2])


def stream_routes(service: EnvService, watchers: ConnectionLimit) -> APIRouter:
    router = APIRouter(tags=["Episodes"])

    @router.get("/stream", response_class=EventSourceResponse)
    async def stream(
        session_id: SessionId,
        step: Annotated[
            int | None, Query(ge=0, description="Start from this step's state.")
        ] = None,
        last_event_id: Annotated[str | None, Header()] = None,
        episode: EpisodeNumber = None,
        follow: Annotated[bool, Query(description="Go on with the later episodes.")] = False,
    ) -> EventSourceResponse:
        """Server-sent events: the `state` now, a `step` for each later step, then `end`."""
        watcher = _Watcher(service, checked_id(session_id), follows=follow)
        if last_event_id is not None:
            resumed, step = _resumed_at(last_event_id)
            episode = resumed or episode
        passed_over = 0
        try:
            stored = await watcher.look(episode)
        except EpisodeGoneError:
            if not (follow and episode):
                raise
            stored = await watcher.first_from(episode, await watcher.look(None))
            step, passed_over = 0, stored.number - episode
        watchers.check()
        start = stored.steps if step is None else step
        if start > stored.steps:
            field = "step" if last_event_id is None else "Last-Event-ID"
            raise InvalidInputError(f"{field}: the episode has only {stored.steps} steps so far")
        twin = await service.store.at_start(service.spec, stored)
        with_state = last_event_id is None or passed_over > 0
        shown = (
            watcher.every_episode(stored, twin, start, passed_over, with_state=with_state)
            if follow
            else watcher.one_episode(stored, twin, start, with_state=with_state)
        )

        async def events() -> AsyncIterator[ServerSentEvent]:
            # A stream that stops with no `end` tells its client to reconnect and resume.
            with suppress(SentinelError), watchers.take():
                async for event in shown:
                    yield event

        return EventSourceResponse(
            events(),
            ping=service.settings.stream_heartbeat_seconds,
            ping_message_factory=watcher.heartbeat if follow else None,
            # `serve` drops a stalled reader sooner. This is for other ways of starting the app.
            send_timeout=3 * service.settings.send_timeout_seconds,
        )

    return router
