"""POST /mcp, in two dialects.

Standard MCP (streamable HTTP, JSON replies) names its session in the Mcp-Session-Id header.
OpenEnv's makes one with openenv/session/create, and names it in each call's params.
"""

from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Header, Request, Response

from sentinel_env.core.errors import InvalidInputError, SentinelError, quote
from sentinel_env.core.version import __version__
from sentinel_env.server.errors import SessionGoneError, UnknownSessionError
from sentinel_env.server.metrics import ERRORS
from sentinel_env.server.tools import Toolbox
from sentinel_env.server.wire import (
    as_object,
    decode_object,
    encode,
    json_response,
    problem_response,
    read_body,
)

PROTOCOL_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_PARSE_ERROR, _INVALID_REQUEST, _NO_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_SERVER_ERROR, _NO_SESSION = -32000, -32001


def _failure(request_id: object, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}


class Exchange:
    """One JSON-RPC request. `session_id` is the transport's own, if it has one."""

    def __init__(self, toolbox: Toolbox, session_id: str | None, *, standard: bool) -> None:
        self._toolbox, self._service, self._standard = toolbox, toolbox.service, standard
        self.session_id = session_id

    async def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        request_id, method = request.get("id"), request.get("method")
        if not isinstance(request_id, str | int | float | None) or not isinstance(method, str):
            return _failure(None, _INVALID_REQUEST, "a request needs a method and a plain id")
        try:
            result = await self._dispatch(method, as_object("params", request.get("params") or {}))
        except SentinelError as error:
            ERRORS.labels(error.code).inc()
            if isinstance(error, UnknownSessionError | SessionGoneError):
                return _failure(request_id, _NO_SESSION, str(error))
            if self._standard and method == "tools/call":
                # As a result, so that the model reads it and can try again.
                result = {"content": [{"type": "text", "text": str(error)}], "isError": True}
            else:
                bad_input = isinstance(error, InvalidInputError)
                return _failure(
                    request_id, _INVALID_PARAMS if bad_input else _SERVER_ERROR, str(error)
                )
        if result is None:
            return _failure(request_id, _NO_METHOD, f"there is no method {quote(method)}")
        return {"jsonrpc": "2.0", "id": request_id, "result": result}

    async def _dispatch(self, method: str, params: dict[str, Any]) -> dict[str, Any] | None:
        session_id = params.get("session_id") or self.session_id
        match method:
            case "initialize":
                return await self._initialize(params.get("protocolVersion"))
            case "ping":
                return {}
            case "tools/list":
                return {"tools": self._toolbox.listing}
            case "tools/call":
                return await self._call(session_id, params)
            case "openenv/session/create":
                return {"session_id": (await self._service.reset({}))["session_id"]}
            case "openenv/session/close":
                await self._service.delete(session_id)
                return {"session_id": session_id, "closed": True}
        return None

    async def _initialize(self, version: object) -> dict[str, Any]:
        self.session_id = (await self._service.reset({}, None))["session_id"]
        spec = self._service.spec
        return {
            "protocolVersion": version if version in PROTOCOL_VERSIONS else PROTOCOL_VERSIONS[-1],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": f"sentinel-env {spec.name}", "version": __version__},
            "instructions": f"{spec.description} Call start_episode, then play until done is true.",
        }

    async def _call(self, session_id: str | None, params: dict[str, Any]) -> dict[str, Any]:
        arguments = as_object("arguments", params.get("arguments") or {})
        value = await self._toolbox.call(session_id, params.get("name"), arguments)
        if params.get("name") == "start_episode":
            self.session_id = self.session_id or value["session_id"]
        return {
            "content": [{"type": "text", "text": encode(value).decode()}],
            "structuredContent" if self._standard else "data": value,
            "isError": False,
        }


def _foreign_origin(request: Request, allowed: list[str]) -> bool:
    origin = request.headers.get("origin")
    if origin is None or origin in allowed or "*" in allowed:
        return False
    try:
        return urlsplit(origin).netloc != request.headers.get("host")
    except ValueError:
        return True


def mcp_routes(toolbox: Toolbox) -> APIRouter:
    router, service = APIRouter(tags=["MCP"]), toolbox.service
    body = {"content": {"application/json": {"schema": {"type": "object"}}}}
    accepted = {"202": {"description": "A notification was taken"}}

    @router.post("/mcp", openapi_extra={"requestBody": body, "responses": accepted})
    async def mcp(
        request: Request, mcp_session_id: Annotated[str | None, Header()] = None
    ) -> Response:
        """JSON-RPC for tool-calling agents: standard MCP, and OpenEnv's dialect."""
        if _foreign_origin(request, service.settings.cors_origins):
            return problem_response(403, "forbidden", "Origin: not in SENTINEL_CORS_ORIGINS")
        raw = await read_body(request.receive)
        try:
            message = decode_object(raw)
        except InvalidInputError as error:
            return json_response(_failure(None, _PARSE_ERROR, str(error)))
        method = message.get("method")
        if isinstance(method, str) and method.startswith("notifications/"):
            return Response(status_code=202)
        exchange = Exchange(toolbox, mcp_session_id, standard=mcp_session_id is not None)
        reply = await exchange.answer(message)
        if mcp_session_id is None:
            named = {"Mcp-Session-Id": exchange.session_id} if exchange.session_id else None
            return json_response(reply, headers=named)
        # A 404 is how a standard client learns that it must initialise again.
        lost = reply.get("error", {}).get("code") == _NO_SESSION
        return json_response(reply, 404 if lost else 200)

    @router.delete("/mcp")
    async def end_mcp_session(mcp_session_id: Annotated[str, Header()]) -> Response:
        """End a standard MCP session. A finished episode stays readable."""
        await service.release(mcp_session_id)
        return json_response({"closed": True})

    return router
