"""Playing over HTTP: /reset, /step and the routes that read a session."""

from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, Query, Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from sentinel_env.core.errors import SentinelError
from sentinel_env.server.guard import route_path
from sentinel_env.server.openapi import documented
from sentinel_env.server.service import EnvService, merge
from sentinel_env.server.wire import (
    as_object,
    decode_object,
    encode,
    error_response,
    json_response,
    read_body,
)

SessionId = Annotated[str, Query(description="From /reset.")]
EpisodeNumber = Annotated[
    int | None,
    Query(ge=1, lt=2**31, description="Its number in the session; by default the current one."),
]
_JSON_TYPE = (b"content-type", b"application/json")


async def _fields(scope: Scope, receive: Receive) -> dict[str, Any]:
    """The body's fields and the query's, together."""
    fields = decode_object(await read_body(receive))
    query = scope["query_string"]
    # The usual query, read without the cost of a general parser.
    if query.startswith(b"session_id=") and query[11:].isalnum():
        return merge(fields, {"session_id": query[11:].decode()})
    for name, value in parse_qsl(query.decode("latin-1")):
        merge(fields, {name: value})
    return fields


async def handle_step(service: EnvService, scope: Scope, receive: Receive) -> bytes:
    fields = await _fields(scope, receive)
    if "action" in fields:
        # OpenEnv's wrapper. Steps take microseconds, so its time-out has nothing to limit.
        fields.pop("timeout_s", None)
        fields.pop("request_id", None)
        fields = merge(as_object("action", fields.pop("action")), fields)
    return encode(await service.step(fields.pop("session_id", None), fields))


class StepShortcut:
    """Answers POST /step ahead of the router, whose work costs more than a step does.

    `sites` maps paths to services, and gains each environment as it is loaded.
    """

    def __init__(self, app: ASGIApp, sites: Mapping[str, EnvService]) -> None:
        self._app, self._sites = app, sites

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        service = self._sites.get(route_path(scope)) if scope.get("method") == "POST" else None
        if service is None:
            return await self._app(scope, receive, send)
        try:
            body = await handle_step(service, scope, receive)
        except SentinelError as error:
            return await error_response(error)(scope, receive, send)
        headers = [_JSON_TYPE, (b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        return await send({"type": "http.response.body", "body": body})


def episode_routes(service: EnvService) -> APIRouter:
    router = APIRouter(tags=["Episodes"])

    @router.post("/reset", openapi_extra=documented("Envelope", body="ResetRequest"))
    async def reset(request: Request) -> Response:
        """Start an episode in a new session. Options may be in the body or the query."""
        return json_response(await service.reset(await _fields(request.scope, request.receive)))

    @router.post("/step", openapi_extra=documented("Envelope", body="StepRequest"))
    async def step(
        request: Request,
        session_id: Annotated[str | None, Query(description="Here or in the body.")] = None,
    ) -> Response:
        """Play an action: its fields, the same under "action", or a model's reply as "text"."""
        return json_response(await handle_step(service, request.scope, request.receive))

    @router.get("/state", openapi_extra=documented(service.spec.state_model.__name__))
    async def state(session_id: SessionId, episode: EpisodeNumber = None) -> Response:
        """The full current observation."""
        return json_response((await service.session(session_id, episode)).state())

    @router.get("/reward-report")
    async def reward_report(session_id: SessionId, episode: EpisodeNumber = None) -> Response:
        """Every graded event so far, with its components."""
        return json_response(await service.reward_report(session_id, episode))

    @router.get("/summary")
    async def summary(session_id: SessionId, episode: EpisodeNumber = None) -> Response:
        """The score and metrics of a finished episode."""
        return json_response(await summarise(service, session_id, episode))

    @router.get("/episode", openapi_extra=documented("EpisodeRecord"))
    async def episode(session_id: SessionId, episode: EpisodeNumber = None) -> Response:
        """The record of a finished episode, which `sentinel-env replay` reads."""
        return json_response(await service.record(session_id, episode))

    @router.get("/episodes")
    async def episodes(session_id: SessionId) -> Response:
        """The session's latest finished episodes, oldest first, and the current one's number."""
        return json_response(await service.episodes(session_id))

    @router.delete("/session")
    async def delete_session(session_id: SessionId) -> Response:
        """Free a session and its earlier episodes."""
        await service.delete(session_id)
        return json_response({"deleted": True})

    return router


async def summarise(
    service: EnvService, session_id: str, episode: int | None = None
) -> dict[str, Any]:
    env = (await service.session(session_id, episode)).env
    outcome, pool = env.outcome(), service.spec.pool_metrics
    return {
        "task_type": env.options.task_type,
        "tier": env.options.tier,
        "rules_version": service.spec.rules_version,
        "score": outcome.score,
        "success": outcome.success,
        "metrics": pool([outcome.metrics]) if pool else outcome.metrics,
    }
