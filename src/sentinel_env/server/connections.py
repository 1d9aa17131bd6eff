"""A bound on the connections of one kind that a worker holds open."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Gauge

from sentinel_env.server.errors import NoRoomError


class ConnectionLimit:
    def __init__(self, what: str, limit: int, gauge: Gauge) -> None:
        self._what, self._limit, self._gauge, self._taken = what, limit, gauge, 0

    def check(self) -> None:
        if self._taken >= self._limit:
            raise NoRoomError(
                f"this worker already has {self._limit:,} {self._what}; retry shortly"
            )

    @contextmanager
    def take(self) -> Iterator[None]:
        self.check()
        self._taken += 1
        try:
            with self._gauge.track_inprogress():
                yield
        finally:
            self._taken -= 1
