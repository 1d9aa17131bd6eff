"""/stream: an episode's steps as server-sent events.

A watcher is a cursor and a private replay of the episode. Nothing is queued for it, so a slow
one neither holds up a step nor grows memory, and it can resume from any step.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Header, Query
from sse_starlette import EventSourceResponse

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.server.connections import ConnectionLimit
from sentinel_env.server.errors import NoRoomError, StoreUnavailableError
from sentinel_env.server.http import SessionId
from sentinel_env.server.service import EnvService
from sentinel_env.server.session import Session
from sentinel_env.server.wire import encode

_SEND_TIMEOUT_SECONDS = 60


def _event(name: str, twin: AnyEnvironment) -> dict[str, Any]:
    action = orjson.loads(twin.moves[-1]) if twin.moves else None
    data = encode({"action": action, **twin.result(full=True).__dict__})
    return {"event": name, "id": str(len(twin.moves)), "data": data.decode()}


async def _follow(
    service: EnvService, session: Session, twin: AnyEnvironment
) -> AsyncIterator[Any]:
    fate = None
    with service.store.alarm(session) as changed:
        while not twin.done and fate is None:
            changed.clear()
            moves, fate = await service.store.moves_after(session, len(twin.moves))
            for move in moves:
                twin.advance(orjson.loads(move))
                yield _event("step", twin)
            if not moves and fate is None:
                # Nothing announces an expiry, so look again at each heartbeat.
                with suppress(TimeoutError):
                    await asyncio.wait_for(
                        changed.wait(), service.settings.stream_heartbeat_seconds
                    )
    yield {"event": "end", "data": encode({"reason": "done" if twin.done else fate}).decode()}


def stream_routes(service: EnvService, watchers: ConnectionLimit) -> APIRouter:
    router = APIRouter(tags=["Episodes"])

    @router.get("/stream", response_class=EventSourceResponse)
    async def stream(
        session_id: SessionId,
        step: Annotated[
            int | None, Query(ge=0, description="Start from this step's state.")
        ] = None,
        last_event_id: Annotated[int | None, Header(ge=0)] = None,
    ) -> EventSourceResponse:
        """Server-sent events: the `state` now, a `step` for each later step, then `end`."""
        session = await service.session(session_id)
        watchers.check()
        played = len(session.env.moves)
        start = next(each for each in (last_event_id, step, played) if each is not None)
        if start > played:
            field = "step" if last_event_id is None else "Last-Event-ID"
            raise InvalidInputError(f"{field}: the episode has only {played} steps so far")
        twin = session.env.rewound(start)

        async def events() -> AsyncIterator[Any]:
            # A stream that stops with no `end` tells its client to reconnect and resume.
            with suppress(NoRoomError, StoreUnavailableError), watchers.take():
                if last_event_id is None:
                    yield _event("state", twin)
                async for event in _follow(service, session, twin):
                    yield event

        heartbeat = service.settings.stream_heartbeat_seconds
        return EventSourceResponse(events(), ping=heartbeat, send_timeout=_SEND_TIMEOUT_SECONDS)

    return router
