"""Sessions in Redis, so that any worker can serve any of them. redis.lua does the work."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.errors import (
    StoreUnavailableError,
    missing_episode,
    missing_session,
    no_room,
)
from sentinel_env.server.session import Session
from sentinel_env.server.settings import Settings
from sentinel_env.server.stores import room
from sentinel_env.server.stores.base import (
    BATCH,
    LOG_SIZE,
    MIN_TOMBSTONES,
    SHELF_SIZE,
    Purpose,
    SessionStore,
    Stored,
)

TIMEOUT_SECONDS = 2.0
_CONNECTIONS = 64
_NO_ROOM = b"no room"


def _script(settings: Settings, tombstones: int) -> str:
    """redis.lua with its constants, which then need not travel with every call."""
    constants = {
        "TTL": 1000 * settings.session_ttl_seconds,
        "PROTECT": 1000 * settings.session_protect_seconds,
        "GRACE": 1000 * settings.session_grace_seconds,
        "MAX_RUNNING": settings.session_max_active,
        "REFUSES_BY_COUNT": str(settings.refuses_by_count).lower(),
        "MAX_BYTES": settings.store_max_bytes,
        "TOMBSTONES": tombstones,
        "MIN_TOMBSTONES": MIN_TOMBSTONES,
        "BATCH": BATCH,
        **{name: value for name, value in vars(room).items() if name.isupper()},
    }
    lines = "".join(f"local {name} = {value} " for name, value in constants.items())
    return lines + (files(__package__) / "redis.lua").read_text()


class RedisStore(SessionStore):
    outlives_process = True

    def __init__(self, settings: Settings, url: str) -> None:
        super().__init__(settings)
        try:
            # No retries: an append whose reply was lost must not be sent again blindly.
            pool = BlockingConnectionPool.from_url(
                url, max_connections=_CONNECTIONS, timeout=None, retry=Retry(NoBackoff(), 0)
            )
        except ValueError as error:
            raise InvalidInputError(f"SENTINEL_REDIS_URL: {error}") from None
        self._redis = Redis.from_pool(pool)
        self._script = self._redis.register_script(_script(settings, self.tombstones))
        self._shelf_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._listener: asyncio.Task[None] | None = None

    async def _ask(self, request: Awaitable[Any]) -> Any:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await request
        except (RedisError, OSError):
            raise StoreUnavailableError("Redis is not answering; retry shortly") from None

    async def _run(self, operation: str, *arguments: str | bytes | float) -> Any:
        reply = await self._ask(self._script(args=(operation, *arguments)))
        if reply == _NO_ROOM:
            raise no_room()
        return reply

    async def _insert(self, session: Session, head: bytes, reach: int) -> int:
        entry = (session.id, session.token, session.env.spec.name, head, session.number)
        return int(await self._run("add", *entry, reach))

    async def _append(self, session: Session) -> bool:
        moves, summary = session.env.moves, session.summary() if session.env.done else b""
        place = (session.id, session.token, len(moves) - 1)
        return bool(await self._run("append", *place, moves[-1], summary))

    async def look(
        self,
        spec: AnySpec,
        session_id: str,
        number: int | None,
        purpose: Purpose,
        copy: Session | None = None,
    ) -> Stored:
        if purpose == "watch" and self._listener is None:
            self._listener = asyncio.create_task(self._listen())
        known = (copy.token, len(copy.env.moves)) if copy else ("", 0)
        reply = await self._run("look", session_id, spec.name, number or 0, purpose, *known)
        if len(reply) == 1:
            (cause,) = reply
            if isinstance(cause, int):
                raise missing_episode(number or 0, cause)
            raise missing_session(cause.decode())
        token, found, current, head, steps, moves = reply
        later = partial(self._later, session_id, token)
        return Stored(session_id, token.decode(), found, bool(current), head, steps, moves, later)

    async def _later(
        self, session_id: str, token: bytes, steps: int
    ) -> tuple[list[bytes], str | None]:
        moves, fate = await self._run("later", session_id, token, steps)
        return moves, fate.decode() or None

    async def summaries(self, spec: AnySpec, session_id: str) -> tuple[int, list[bytes]]:
        reply = await self._run("summaries", session_id, spec.name)
        if len(reply) == 1:
            raise missing_session(reply[0].decode())
        current, kept = reply
        # Version 1.0.0 stored no summaries, and for its episodes the script gives the number.
        return current, [
            (await self.get(spec, session_id, each)).summary() if isinstance(each, int) else each
            for each in kept
        ]

    async def remove(self, session_id: str, *, earlier: bool) -> None:
        self._copies.take(session_id)
        await self._run("remove", session_id, int(earlier))

    async def count(self) -> int:
        while (count := await self._run("count")) < 0:
            pass  # more sessions have expired than one call may drop
        return int(count)

    async def _listen(self) -> None:
        while True:
            with suppress(RedisError, OSError):
                async with self._redis.pubsub() as channel:
                    await channel.subscribe("sentinel:changed")
                    async for message in channel.listen():
                        # On subscribing, anything may have been missed.
                        named = message["type"] == "message"
                        for session_id in [message["data"].decode()] if named else self._alarms:
                            self._ring(session_id)
            await asyncio.sleep(0.2)

    async def change(self, shelf: str, key: str, edit: Callable[[bytes | None], bytes]) -> None:
        # One at a time on each worker: rivals that all retried would take quadratic work.
        async with self._shelf_locks[shelf]:
            swapped = False
            while not swapped:
                old = await self.read(shelf, key)
                change = (key, old or b"", edit(old), SHELF_SIZE)
                swapped = await self._run("swap", f"sentinel:{shelf}", *change)

    async def read(self, shelf: str, key: str) -> bytes | None:
        item: bytes | None = await self._ask(self._redis.hget(f"sentinel:{shelf}", key))
        return item

    async def read_all(self, shelf: str) -> list[bytes]:
        return list(await self._ask(self._redis.hvals(f"sentinel:{shelf}")))

    async def append(self, log: str, entry: bytes) -> None:
        await self._run("log", f"sentinel:{log}", entry, LOG_SIZE)

    async def entries(self, log: str) -> list[bytes]:
        return list(await self._ask(self._redis.lrange(f"sentinel:{log}", 0, -1)))

    async def close(self) -> None:
        if self._listener:
            self._listener.cancel()
        await self._redis.aclose()
