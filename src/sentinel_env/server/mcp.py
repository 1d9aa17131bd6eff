"""MCP's messages, in three dialects that differ in how a call names its session.

The revisions up to 2025-11-25 open one with `initialize`, and the transport carries its id.
The stateless revision has none of its own, so the episode's id is an argument of each tool.
OpenEnv's makes one with openenv/session/create, and names it in each call's params.
"""

from typing import Any

from sentinel_env.core.errors import InvalidInputError, SentinelError, quote
from sentinel_env.core.version import __version__
from sentinel_env.server.errors import SessionGoneError, UnknownSessionError
from sentinel_env.server.metrics import ERRORS
from sentinel_env.server.tools import Toolbox
from sentinel_env.server.wire import as_object, encode

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSION = "2026-07-28"
PROTOCOL_VERSIONS = (*HANDSHAKE_VERSIONS, STATELESS_VERSION)
META_PREFIX = "io.modelcontextprotocol/"

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
SERVER_ERROR, NO_SESSION, HEADER_MISMATCH, UNSUPPORTED_VERSION = -32000, -32001, -32020, -32022

# The tools change only with a restart. A server may be behind a key, so shared caches keep out.
_CACHING = {"ttlMs": 60_000, "cacheScope": "private"}


def failure(request_id: object, code: int, message: str, **more: object) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message, **more}}


def _tool_error(error: SentinelError) -> dict[str, Any]:
    """A refusal as a result, so that the model reads it and can try again."""
    return {"content": [{"type": "text", "text": str(error)}], "isError": True}


class Exchange:
    """One JSON-RPC request. `session_id` is the transport's own, if it has one."""

    def __init__(self, toolbox: Toolbox, session_id: str | None, *, standard: bool) -> None:
        self._toolbox, self._service, self._standard = toolbox, toolbox.service, standard
        self.session_id = session_id

    async def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        request_id, method = request.get("id"), request.get("method")
        if not isinstance(request_id, str | int | float | None) or not isinstance(method, str):
            return failure(None, INVALID_REQUEST, "a request needs a method and a plain id")
        try:
            result = await self._dispatch(method, as_object("params", request.get("params") or {}))
        except SentinelError as error:
            ERRORS.labels(error.code).inc()
            if isinstance(error, UnknownSessionError | SessionGoneError):
                return failure(request_id, NO_SESSION, str(error))
            if not (self._standard and method == "tools/call"):
                code = INVALID_PARAMS if isinstance(error, InvalidInputError) else SERVER_ERROR
                return failure(request_id, code, str(error))
            result = _tool_error(error)
        if result is None:
            return failure(request_id, NO_METHOD, f"there is no method {quote(method)}")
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
                arguments = as_object("arguments", params.get("arguments") or {})
                return await self._call(session_id, params.get("name"), arguments)
            case "openenv/session/create":
                return {"session_id": (await self._service.reset({}))["session_id"]}
            case "openenv/session/close":
                await self._service.delete(session_id)
                return {"session_id": session_id, "closed": True}
        return None

    async def _initialize(self, version: object) -> dict[str, Any]:
        self.session_id = (await self._service.reset({}, None))["session_id"]
        return {
            "protocolVersion": version if version in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1],
            "serverInfo": self._server_info(),
            **self._introduction(),
        }

    def _server_info(self) -> dict[str, str]:
        return {"name": f"sentinel-env {self._service.spec.name}", "version": __version__}

    def _introduction(self) -> dict[str, Any]:
        description = self._service.spec.description
        return {
            "capabilities": {"tools": {}},
            "instructions": f"{description} Call start_episode, then play until done is true.",
        }

    async def _call(
        self, session_id: str | None, name: object, arguments: dict[str, Any]
    ) -> dict[str, Any]:
        value = await self._toolbox.call(session_id, name, arguments)
        if name == "start_episode":
            self.session_id = self.session_id or value["session_id"]
        return {
            "content": [{"type": "text", "text": encode(value).decode()}],
            "structuredContent" if self._standard else "data": value,
            "isError": False,
        }


class StatelessExchange(Exchange):
    """One request of the stateless revision. `offered` is the versions that discovery lists."""

    def __init__(self, toolbox: Toolbox, offered: tuple[str, ...]) -> None:
        super().__init__(toolbox, None, standard=True)
        self._offered = offered

    async def _dispatch(self, method: str, params: dict[str, Any]) -> dict[str, Any] | None:
        match method:
            case "server/discover":
                result = {"supportedVersions": self._offered, **self._introduction(), **_CACHING}
            case "tools/list":
                result = {"tools": self._toolbox.stateless_listing, **_CACHING}
            case "tools/call":
                result = await self._call_by_argument(params)
            case _:
                return None
        meta = {f"{META_PREFIX}serverInfo": self._server_info()}
        return {"resultType": "complete", **result, "_meta": meta}

    async def _call_by_argument(self, params: dict[str, Any]) -> dict[str, Any]:
        """A lost session is one more mistake for the model to read, since the model named it."""
        try:
            arguments = as_object("arguments", params.get("arguments") or {})
            session_id, name = arguments.pop("session_id", None) or None, params.get("name")
            if session_id is None and name != "start_episode":
                raise InvalidInputError("session_id: required; start_episode gives one")
            return await self._call(session_id, name, arguments)
        except SentinelError as error:
            ERRORS.labels(error.code).inc()
            return _tool_error(error)
