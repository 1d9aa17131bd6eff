"""`sentinel-env serve`, with a route that says how long its event loop was held.

The measure is CPU time, so it holds on a busy machine. It counts every thread of the worker, since
one that keeps the interpreter also keeps the loop waiting.
"""

import asyncio
from time import process_time
from typing import Any

from fastapi import FastAPI

import sentinel_env.server
from sentinel_env.cli.serve import main

_TICK_SECONDS = 0.002


class _Probe:
    def __init__(self) -> None:
        self._longest, self._started = 0.0, False

    def _tick(self, last: float) -> None:
        now = process_time()
        self._longest = max(self._longest, now - last)
        asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick, now)

    async def longest_hold(self) -> float:
        """The most CPU seconds between two ticks, since this was last asked."""
        if not self._started:
            self._started = True
            self._tick(process_time())
        longest, self._longest = self._longest, 0.0
        return longest


def _probed(*arguments: Any, create_app: Any = sentinel_env.server.create_app) -> FastAPI:
    app: FastAPI = create_app(*arguments)
    app.add_api_route("/held", _Probe().longest_hold)
    return app


if __name__ == "__main__":
    sentinel_env.server.create_app = _probed
    main()
