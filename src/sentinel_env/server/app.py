"""The application: one environment at the root, and every one under /envs/<name>."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from sentinel_env.core.errors import InvalidInputError, SentinelError, require_extra
from sentinel_env.core.registry import environment_names, get_spec
from sentinel_env.core.version import __version__
from sentinel_env.server import metrics
from sentinel_env.server.about import about_routes
from sentinel_env.server.api_docs import add_api_docs
from sentinel_env.server.connections import ConnectionLimit
from sentinel_env.server.dashboard.routes import add_dashboard
from sentinel_env.server.guard import Guard
from sentinel_env.server.http import StepShortcut, episode_routes
from sentinel_env.server.mcp_http import mcp_routes
from sentinel_env.server.openapi import complete_openapi
from sentinel_env.server.pacing import once_off_loop
from sentinel_env.server.progress import progress_routes
from sentinel_env.server.proxying import PathPrefix, RelativeRedirects
from sentinel_env.server.reviews import review_routes
from sentinel_env.server.service import EnvService
from sentinel_env.server.settings import Settings, load_settings
from sentinel_env.server.stores.base import SessionStore
from sentinel_env.server.stores.memory import MemoryStore
from sentinel_env.server.stream import stream_routes
from sentinel_env.server.tools import Toolbox
from sentinel_env.server.wire import error_response, problem_response
from sentinel_env.server.ws import socket_routes


def create_app(settings: Settings | None = None) -> FastAPI:
    """Build the server.

    Args:
        settings: By default, these come from the SENTINEL_* environment variables.

    Returns:
        The ASGI application, for uvicorn.

    Raises:
        InvalidInputError: A setting is wrong, or its data file cannot be played.
        MissingExtraError: Redis is asked for, and its extra is not installed.

    Example:
        >>> create_app(Settings(env="triage")).title
        'SENTINEL: triage'
    """
    settings = settings or load_settings()
    store = _open_store(settings)
    spec = get_spec(
        settings.env, settings.data, columns=settings.columns, hold_out=settings.hold_out
    )
    root = EnvService(spec, store)
    sockets = ConnectionLimit("open sockets", settings.session_max_active, metrics.SOCKETS)
    watchers = ConnectionLimit("watchers", settings.max_watchers, metrics.WATCHERS)

    app, sites = _service_app(root, sockets, watchers), {"/step": root}

    # The other environments are imported and routed on first use, which keeps start-up short.
    def service_app(name: str) -> FastAPI:
        service = root if name == root.spec.name else EnvService(get_spec(name), store)
        sites[f"/envs/{name}/step"] = service
        return _service_app(service, sockets, watchers)

    for name in environment_names():
        app.mount(f"/envs/{name}", _deferred(partial(service_app, name)))
    app.add_middleware(RelativeRedirects)
    app.add_middleware(StepShortcut, sites=sites)
    app.add_middleware(Guard, settings=settings)
    if settings.path_prefix:
        app.add_middleware(PathPrefix, prefix=settings.path_prefix)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Mcp-Session-Id", "Retry-After"],
        )
    return app


def _open_store(settings: Settings) -> SessionStore:
    if settings.redis_url is None:
        return MemoryStore(settings)
    require_extra("redis", "redis")
    from sentinel_env.server.stores.redis import RedisStore

    return RedisStore(settings, settings.redis_url.get_secret_value())


def _deferred(build: Callable[[], ASGIApp]) -> ASGIApp:
    built = once_off_loop(build)

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        await (await built())(scope, receive, send)

    return call


def _service_app(
    service: EnvService, sockets: ConnectionLimit, watchers: ConnectionLimit
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await service.store.close()

    app = FastAPI(
        title=f"SENTINEL: {service.spec.name}",
        description=service.spec.description,
        version=__version__,
        lifespan=lifespan,
        openapi_url=None,
        # Relative to the document, so that it holds behind any proxy.
        servers=[{"url": "."}],
        telemetry={"tracing": False, "metrics": False, "logs": False},
        exception_handlers={
            SentinelError: _on_refusal,
            RequestValidationError: _on_bad_parameter,
            HTTPException: _on_bad_route,
        },
    )
    toolbox = Toolbox(service)
    app.include_router(episode_routes(service))
    app.include_router(review_routes(service))
    app.include_router(stream_routes(service, watchers))
    app.include_router(socket_routes(toolbox, sockets))
    app.include_router(mcp_routes(toolbox))
    app.include_router(about_routes(service))
    app.include_router(progress_routes(service))
    add_dashboard(app, service)
    add_api_docs(app)
    complete_openapi(app, service.spec)
    # FastAPI would otherwise finish these routes at their first request, on the event loop.
    list(iter_route_contexts(app.routes))
    return app


async def _on_refusal(request: Request, error: SentinelError) -> Response:
    return error_response(error)


async def _on_bad_parameter(request: Request, error: RequestValidationError) -> Response:
    problem = error.errors()[0]
    cause = "required" if problem["type"] == "missing" else problem["msg"].removeprefix("Input ")
    return error_response(InvalidInputError(f"{problem['loc'][-1]}: {cause}"))


async def _on_bad_route(request: Request, error: HTTPException) -> Response:
    code = HTTPStatus(error.status_code).name.lower()
    message = f"{error.detail}; /api lists the routes, and /envs the environments"
    return problem_response(error.status_code, code, message, error.headers)
