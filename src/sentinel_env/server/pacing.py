"""How long work leaves the event loop free for other clients' steps.

Work that comes in small pieces, such as a replay, stays on the loop and calls `Pacer.breathe`
between them. Work that cannot be cut up goes to a thread. That is the second choice, because the
loop then has to win the interpreter back after every read and write.
"""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import TypeVar, TypeVarTuple

from sentinel_env.server.errors import NoRoomError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_SLICE_SECONDS = 0.003
# Python's default of 5 ms would be paid several times by every step.
_SWITCH_SECONDS = 0.0002


class Pacer:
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
        self._what, self._limit, self._waiting = what, limit, 0
        self._thread = ThreadPoolExecutor(
            1, initializer=sys.setswitchinterval, initargs=(_SWITCH_SECONDS,)
        )

    async def __call__(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        if self._waiting >= self._limit:
            raise NoRoomError(f"this worker has {self._limit:,} {self._what} to do; retry shortly")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)
        finally:
            self._waiting -= 1


# For work on whole episodes, which may take seconds.
off_loop = _Lane("playbacks", 256)
# For reviews, of which one may take many seconds that the page's other requests should not wait.
slowly_off_loop = _Lane("reviews", 32)
# For what a player waits for, which takes a tenth of a second at most.
briefly_off_loop = _Lane("slow resets and replies", 10_000)
