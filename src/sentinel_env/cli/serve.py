"""sentinel-env serve."""

import gc
import os
import socket
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import run_command
from sentinel_env.core.errors import InvalidInputError

if TYPE_CHECKING:
    from fastapi import FastAPI

    from sentinel_env.server.settings import Settings

_SHUTDOWN_SECONDS = 3


def serve(
    env: Annotated[str | None, typer.Option(help="The environment at the root.")] = None,
    host: Annotated[str, typer.Option(envvar="SENTINEL_HOST")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="SENTINEL_PORT", min=1, max=65535)] = 7860,
    workers: Annotated[int, typer.Option(min=1, help="More than one needs Redis.")] = 1,
    data: flags.DataFlag = None,
    column: flags.ColumnsFlag = None,
    hold_out: flags.HoldOutFlag = None,
) -> None:
    """Serve every environment over HTTP, WebSocket and MCP, with the dashboard."""
    import uvicorn

    from sentinel_env.server.protocols import HttpProtocol, SocketProtocol
    from sentinel_env.server.settings import MAX_BODY_BYTES, load_settings

    settings = load_settings(
        env=env, data=data, columns=flags.columns(column) or None, hold_out=hold_out
    )
    if workers > 1 and settings.redis_url is None:
        raise InvalidInputError(
            "--workers: each worker would hold its own sessions and refuse the others'; "
            "set SENTINEL_REDIS_URL so that they share them"
        )
    app = _worker_app(settings)
    try:  # uvicorn would say so only after the address had been announced
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InvalidInputError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    # Workers are new processes, which build the app again from the environment.
    os.environ.update(
        SENTINEL_ENV=settings.env,
        SENTINEL_DATA=str(settings.data or ""),
        SENTINEL_COLUMNS=",".join(f"{role}={name}" for role, name in settings.columns.items()),
        SENTINEL_HOLD_OUT=str(settings.hold_out or ""),
    )
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    print(f"SENTINEL ({settings.env}): http://{shown}:{port}/", file=sys.stderr, flush=True)
    uvicorn.run(
        app if workers == 1 else f"{__name__}:{_worker_app.__name__}",
        factory=workers > 1,
        host=host,
        port=port,
        workers=workers,
        http=HttpProtocol,
        ws=SocketProtocol,
        # An access log would halve the speed, and show session ids.
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
        # After uvicorn's 5 s, a busy machine would have each new worker killed as it starts.
        timeout_worker_healthcheck=30,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        ws_max_size=MAX_BODY_BYTES,
        ws_ping_interval=settings.ws_ping_interval_seconds or None,
        ws_ping_timeout=settings.ws_ping_timeout_seconds or None,
        ws_per_message_deflate=False,
    )


def _worker_app(settings: "Settings | None" = None) -> "FastAPI":
    from sentinel_env.server import create_app

    app = create_app(settings)
    # The app and the sessions live long, so the collector need not keep walking them. A small
    # middle generation keeps its pauses short.
    gc.freeze()
    gc.set_threshold(20_000, 2, 33)
    return app


def main() -> None:
    """The `server` script that OpenEnv's tools look for."""
    run_command(serve)
