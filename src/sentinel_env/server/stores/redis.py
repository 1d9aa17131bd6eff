"""Sessions in Redis, so that any worker can serve any of them.

Redis holds the truth. A worker plays a move on its cached copy, then appends it on condition
that the copy was current; if it was not, the worker catches up by replay and plays again.
"""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any

import orjson
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from sentinel_env.core.errors import InvalidInputError, SentinelError
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.errors import StoreUnavailableError, missing_session, no_room
from sentinel_env.server.session import Session
from sentinel_env.server.settings import Settings
from sentinel_env.server.stores.base import LOG_SIZE, SHELF_SIZE, SessionStore
from sentinel_env.server.stores.stored_session import dump_head, load_head

TIMEOUT_SECONDS = 2.0
_CONNECTIONS = 64


class RedisStore(SessionStore):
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
        self._script = self._redis.register_script((files(__package__) / "redis.lua").read_text())
        self._limits = (1000 * settings.session_ttl_seconds, self.tombstones)
        self._cache: OrderedDict[str, Session] = OrderedDict()
        self._cached_places = 0
        self._shelf_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._listener: asyncio.Task[None] | None = None

    async def _ask(self, request: Awaitable[Any]) -> Any:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await request
        except (RedisError, OSError):
            raise StoreUnavailableError("Redis is not answering; retry shortly") from None

    async def _run(self, operation: str, *arguments: str | bytes | float) -> Any:
        return await self._ask(self._script(args=(operation, *self._limits, *arguments)))

    def _keep(self, session: Session) -> Session:
        self._take(session.id)
        self._cache[session.id] = session
        self._cached_places += session.places
        while self._cached_places > self.settings.session_max_active:
            self._take(next(iter(self._cache)))
        return session

    def _take(self, session_id: str) -> Session | None:
        copy = self._cache.pop(session_id, None)
        self._cached_places -= copy.places if copy else 0
        return copy

    async def add(self, session: Session) -> None:
        settings = self.settings
        entry = (session.id, session.token, session.env.spec.name, dump_head(session))
        room = (
            session.places,
            settings.session_max_active,
            1000 * settings.session_protect_seconds,
        )
        if not await self._run("add", *entry, *room):
            raise no_room()
        self._keep(session)

    async def _fetch(self, spec: AnySpec, session_id: str, copy: Session | None) -> Session:
        """The current session, from `copy` if that is an earlier state of the same episode."""
        known = (copy.token, len(copy.env.moves)) if copy else ("", 0)
        reply = await self._run("fetch", session_id, spec.name, *known)
        if len(reply) == 1:
            raise missing_session(reply[0].decode())
        token, head, moves = reply
        session = copy if copy and not head else load_head(spec, session_id, token.decode(), head)
        for move in moves:
            session.env.advance(orjson.loads(move))
        return session

    # A copy is out of the cache while in use, so two requests never share one, and a copy with
    # a move that Redis did not take is never put back.

    async def get(self, spec: AnySpec, session_id: str) -> Session:
        return self._keep(await self._fetch(spec, session_id, self._take(session_id)))

    async def step(
        self, spec: AnySpec, session_id: str, action: dict[str, Any], expected_step: int | None
    ) -> tuple[Session, bool]:
        copy = self._take(session_id)
        if copy and copy.env.spec is spec and expected_step in (None, len(copy.env.moves)):
            try:
                copy.play(action, expected_step)
            except SentinelError:
                pass  # only the current state may refuse a move
            else:
                if await self._append(copy):
                    return self._keep(copy), True
                copy = None
        while True:
            session = await self._fetch(spec, session_id, copy)
            try:
                advanced = session.play(action, expected_step)
            except SentinelError:
                self._keep(session)
                raise
            if not advanced or await self._append(session):
                return self._keep(session), advanced
            copy = None

    async def _append(self, session: Session) -> bool:
        moves, done = session.env.moves, int(session.env.done)
        place = (session.id, session.token, len(moves) - 1)
        return bool(await self._run("append", *place, moves[-1], done))

    async def remove(self, session_id: str) -> None:
        self._take(session_id)
        await self._run("remove", session_id)

    async def count(self) -> int:
        return int(await self._run("count"))

    async def moves_after(self, session: Session, steps: int) -> tuple[list[bytes], str | None]:
        if self._listener is None:
            self._listener = asyncio.create_task(self._listen())
        moves, fate = await self._run("follow", session.id, session.token, steps)
        return moves, fate.decode() or None

    async def _listen(self) -> None:
        while True:
            with suppress(RedisError, OSError):
                async with self._redis.pubsub() as channel:
                    await channel.subscribe("sentinel:changed")
                    async for message in channel.listen():
                        # On subscribing, anything may have been missed.
                        named = message["type"] == "message"
                        for token in [message["data"].decode()] if named else self._alarms:
                            self._ring(token)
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
