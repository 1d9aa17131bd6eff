"""How long work leaves the event loop free for other clients' steps.

Work that comes in small pieces, such as a replay, stays on the loop and calls `breathe` between
them. Work that cannot be cut up goes to a thread. That is the second choice, because the
loop then has to win the interpreter back after every read and write.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count
from queue import PriorityQueue
from time import perf_counter
from typing import Any, TypeVar, TypeVarTuple

from sentinel_env.server.errors import NoRoomError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_SLICE_SECONDS = 0.003
# Python's default of 5 ms would be paid several times by every step.
_SWITCH_SECONDS = 0.0002
# Work on a megabyte lets smaller work pass it for ten seconds.
_DEFERENCE_SECONDS_A_BYTE = 1e-5


class _Pacer:
    """All paced work together gets one short slice for each turn of the loop."""

    def __init__(self) -> None:
        self._slice_ends, self._loop_has_turned = 0.0, True

    async def breathe(self) -> None:
        if perf_counter() < self._slice_ends:
            return
        # Sitting out one turn gives the next slice to another job.
        await asyncio.sleep(0)
        while True:
            await asyncio.sleep(0)
            if (now := perf_counter()) < self._slice_ends:
                return
            if self._loop_has_turned:
                self._slice_ends, self._loop_has_turned = now + _SLICE_SECONDS, False
                asyncio.get_running_loop().call_soon(self._note_turn)
                return

    def _note_turn(self) -> None:
        self._loop_has_turned = True


class _Lane:
    """One thread, since each further one would lengthen the loop's wait for the interpreter."""

    def __init__(self, what: str, limit: int) -> None:
        self._what, self._limit, self._arrivals = what, limit, count()
        self._jobs: PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]]
        self._jobs = PriorityQueue()
        self._thread = ThreadPoolExecutor(
            1, initializer=sys.setswitchinterval, initargs=(_SWITCH_SECONDS,)
        )

    async def __call__(
        self, work: Callable[[*Arguments], T], *arguments: *Arguments, size: int = 0
    ) -> T:
        """`size` is about how many bytes the work reads. Smaller work goes first."""
        if self._jobs.qsize() >= self._limit:
            raise NoRoomError(f"this worker has {self._limit:,} {self._what} to do; retry shortly")
        due, result = perf_counter() + size * _DEFERENCE_SECONDS_A_BYTE, Future[T]()
        self._jobs.put((due, next(self._arrivals), partial(work, *arguments), result))
        self._thread.submit(self._do_next)
        return await asyncio.wrap_future(result)

    def _do_next(self) -> None:
        _, _, work, result = self._jobs.get()
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)


breathe = _Pacer().breathe
# For work on whole episodes or leaderboards, which may take seconds.
off_loop = _Lane("playbacks and rankings", 256)
# For reviews, of which one may take many seconds that the page's other requests should not wait.
slowly_off_loop = _Lane("reviews", 32)
# For what a player waits for, which takes a tenth of a second at most.
briefly_off_loop = _Lane("slow resets and replies", 10_000)


def once_off_loop(build: Callable[[], T]) -> Callable[[], Awaitable[T]]:
    """For what is slow to build on first use, such as an environment's routes, and then kept."""
    built: list[T] = []

    def build_once() -> None:
        if not built:  # requests that queued together
            built.append(build())

    async def get() -> T:
        if not built:
            await briefly_off_loop(build_once)
        return built[0]

    return get
