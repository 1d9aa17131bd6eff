"""What the server needs of a session store, and the part that every store shares.

A store holds each episode as its head and its moves. A worker plays a move on its own copy, then
appends it on condition that the copy was current. If it was not, the worker catches up by replay.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal

import orjson

from sentinel_env.core.errors import SentinelError
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.errors import (
    NoRoomError,
    StaleStepError,
    StoreUnavailableError,
    TooLargeError,
    missing_session,
)
from sentinel_env.server.pacing import breathe, briefly_off_loop
from sentinel_env.server.session import Session, is_long_reply
from sentinel_env.server.settings import Settings
from sentinel_env.server.stores.copies import Copies
from sentinel_env.server.stores.room import ENTRY_BYTES, LARGE_BYTES, headroom, size_to_admit
from sentinel_env.server.stores.stored_session import (
    MOVE_WEIGHT,
    dump_head,
    is_slow_to_load,
    load_head,
    start_weight,
)

SHELF_SIZE = 2000
LOG_SIZE = 1000
# How many ended sessions are remembered, for each one that the store may hold.
TOMBSTONES_PER_SESSION = 2
MIN_TOMBSTONES = 1000
# The most moves that are read, and sessions that are expired, in one go.
BATCH = 256
# So few moves are replayed without queueing behind other clients' replays.
_FEW_MOVES = 16
# A copy of this weight can take milliseconds to show, so requests on it give way to others.
_HEAVY = 2**18
_LONG_READS_AT_ONCE = 2

# Watching counts as no use. A step on a large episode is refused before the replay, if at all.
Purpose = Literal["watch", "read", "step"]


@dataclass(slots=True)
class Stored:
    """An episode as it was read. `head` and `moves` leave out what the reader's copy has.

    `moves` holds one batch of the `steps` so far. Given a step, `later` reads the batch that
    follows it, and says why the episode is no longer its session's current one, if so.
    """

    session_id: str
    token: str
    number: int
    current: bool
    head: bytes
    steps: int
    moves: list[bytes]
    later: Callable[[int], Awaitable[tuple[list[bytes], str | None]]]


class SessionStore(ABC):
    """Sessions, plus small bounded shelves and logs for what outlives an episode.

    A session that belongs to another spec than the one named counts as unknown.
    """

    outlives_process: ClassVar[bool]

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tombstones = max(MIN_TOMBSTONES, TOMBSTONES_PER_SESSION * settings.session_max_active)
        self._copies = Copies(settings.cache_max_bytes)
        self._long_reads = asyncio.Semaphore(_LONG_READS_AT_ONCE)
        self._alarms: dict[str, set[asyncio.Event]] = {}

    @abstractmethod
    async def _insert(self, session: Session, head: bytes, reach: int) -> int:
        """Store an episode as its session's current one, and give its number.

        That is one more than the number of the episode that it replaces, or else its own. It must
        leave the headroom of a request of `reach` bytes.
        """

    @abstractmethod
    async def _append(self, session: Session) -> bool:
        """Store the copy's last move. False if the copy was not current."""

    @abstractmethod
    async def look(
        self,
        spec: AnySpec,
        session_id: str,
        number: int | None,
        purpose: Purpose,
        copy: Session | None = None,
    ) -> Stored:
        """The session's episode with this number, or else its current one."""

    @abstractmethod
    async def summaries(self, spec: AnySpec, session_id: str) -> tuple[int, list[bytes]]:
        """The current episode's number, and the summary of each finished one that is kept."""

    @abstractmethod
    async def remove(self, session_id: str, *, earlier: bool) -> None:
        """Drop a session, and with `earlier` the episodes that it finished before."""

    @abstractmethod
    async def count(self) -> int: ...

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

    def head_of(self, session: Session) -> bytes:
        """What `add` needs. It may be made on any thread."""
        head = dump_head(session, with_defaults=self.outlives_process)
        size, limit = ENTRY_BYTES + len(head), self.settings.store_max_bytes
        if size + headroom(size, limit) > limit:
            raise TooLargeError(
                f"these options take {size:,} bytes, over half of SENTINEL_STORE_MAX_BYTES"
            )
        session.weight = start_weight(session.env.spec, head)
        return head

    async def add(self, session: Session, head: bytes) -> None:
        """Hold a session, in place of any with its id, evicting others if that is needed."""
        await self._copies.lock(session.id)
        try:
            reach = size_to_admit(head, session.env.options.moves_asked_for())
            session.number = await self._insert(session, head, reach)
            self._copies.take(session.id)
            self._copies.keep(session)
        finally:
            self._copies.unlock(session.id)

    async def get(self, spec: AnySpec, session_id: str, number: int | None = None) -> Session:
        """An episode as it stands, by default the current one. Read it before the next await."""
        if number is not None:
            stored = await self.look(spec, session_id, number, "read")
            if stored.current and (session := await self.get(spec, session_id)).number == number:
                return session
            async with self.turn_to_read(stored):
                return await self.caught_up(await self.at_start(spec, stored), stored, stored.steps)
        await self._copies.lock(session_id)
        try:
            copy = self._copies.take(session_id)
            if copy and copy.weight > _HEAVY:
                await breathe()
            return self._copies.keep(await self._current(spec, session_id, copy, "read"))
        finally:
            self._copies.unlock(session_id)

    async def step(
        self, spec: AnySpec, session_id: str, action: dict[str, Any], expected_step: int | None
    ) -> tuple[Session, bool]:
        """Play the action atomically. Read the session before the next await.

        False if the action repeats the latest step, whose result then still stands.
        """
        copies = self._copies
        await copies.lock(session_id)
        try:
            copy = copies.take(session_id)
            if copy and copy.weight > _HEAVY:
                await breathe()
            # A wrong guess spoils the copy, so one that was ever behind is checked first.
            if (
                copy
                and not copy.shared
                and expected_step in (None, len(copy.env.moves))
                and copy.env.spec.name == spec.name
            ):
                try:
                    await _advance(copy, action)
                except SentinelError:
                    pass  # only the current state may refuse a move
                else:
                    if await self._append(copy):
                        return copies.keep(copy), True
                    copy = None
            return await self._checked_step(spec, session_id, copy, action, expected_step)
        finally:
            copies.unlock(session_id)

    async def _checked_step(
        self,
        spec: AnySpec,
        session_id: str,
        copy: Session | None,
        action: dict[str, Any],
        expected_step: int | None,
    ) -> tuple[Session, bool]:
        while True:
            session = await self._current(spec, session_id, copy, "read" if copy else "step")
            steps = len(session.env.moves)
            try:
                if expected_step in (None, steps):
                    await _advance(session, action)
                elif expected_step == steps - 1 and await self._repeats(spec, session, action):
                    return self._copies.keep(session), False
                else:
                    raise StaleStepError(
                        f"expected_step: got {expected_step}, "
                        f"but the episode's step_count is {steps}"
                    )
            except SentinelError:
                self._copies.keep(session)
                raise
            if await self._append(session):
                return self._copies.keep(session), True
            copy = None

    async def _repeats(self, spec: AnySpec, session: Session, action: dict[str, Any]) -> bool:
        if is_long_reply(action):
            known = await briefly_off_loop(session.repeats, action, size=len(action["text"]))
        else:
            known = session.repeats(action)
        if known is not None:
            return known
        stored, moves = await self.look(spec, session.id, session.number, "read"), session.env.moves
        twin = await self.caught_up(await self.at_start(spec, stored), stored, len(moves) - 1)
        await _advance(twin, action)
        return twin.env.moves[-1] == moves[-1]

    async def _current(
        self, spec: AnySpec, session_id: str, copy: Session | None, purpose: Purpose
    ) -> Session:
        """The current episode, from `copy` if that is an earlier state of it."""
        try:
            stored = await self.look(spec, session_id, None, purpose, copy)
        except (NoRoomError, StoreUnavailableError):
            if copy:
                self._copies.keep(copy)
            raise
        session = copy if copy and not stored.head else await self.at_start(spec, stored)
        if len(session.env.moves) == stored.steps:
            return session
        session.shared = True
        return await self.caught_up(session, stored, stored.steps)

    def turn_to_read(self, stored: Stored) -> AbstractAsyncContextManager[None]:
        """Private replays of large episodes take turns, which bounds the memory that they hold."""
        is_large = stored.steps > BATCH or len(stored.head) > LARGE_BYTES
        return self._long_reads if is_large else nullcontext()

    async def at_start(self, spec: AnySpec, stored: Stored) -> Session:
        """A new copy of the episode as it stood at reset."""
        load = partial(load_head, spec, stored.session_id, stored.head)
        slow = is_slow_to_load(spec, stored.head)
        session = await briefly_off_loop(load, size=len(stored.head)) if slow else load()
        session.token, session.number = stored.token, stored.number
        return session

    async def replay(self, copy: Session, stored: Stored, steps: int) -> AsyncIterator[None]:
        """Bring the copy that `stored` was read for to a step, yielding after each move."""
        env, moves = copy.env, stored.moves
        paced = steps - len(env.moves) > _FEW_MOVES
        while lacking := steps - len(env.moves):
            if not moves:
                moves, fate = await stored.later(len(env.moves))
                if not moves:
                    raise missing_session(fate)
            for move in moves[:lacking]:
                if paced:
                    await breathe()
                env.advance(orjson.loads(move))
                copy.weight += MOVE_WEIGHT + len(move)
                yield
            moves = []

    async def caught_up(self, copy: Session, stored: Stored, steps: int) -> Session:
        async for _ in self.replay(copy, stored, steps):
            pass
        return copy

    @contextmanager
    def alarm(self, session_id: str) -> Iterator[asyncio.Event]:
        """An event that is set whenever a watched session may have changed."""
        event = asyncio.Event()
        alarms = self._alarms.setdefault(session_id, set())
        alarms.add(event)
        try:
            yield event
        finally:
            alarms.discard(event)
            if not alarms:
                del self._alarms[session_id]

    def _ring(self, session_id: str) -> None:
        for event in self._alarms.get(session_id, ()):
            event.set()


async def _advance(session: Session, action: dict[str, Any]) -> None:
    env = session.env
    if is_long_reply(action):
        await briefly_off_loop(env.advance, action, size=len(action["text"]))
    else:
        env.advance(action)
    session.weight += MOVE_WEIGHT + len(env.moves[-1])
