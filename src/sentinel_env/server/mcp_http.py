"""/mcp: MCP's streamable HTTP transport, with JSON replies and no stream from the server."""

from base64 import b64decode
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from starlette.datastructures import Headers

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.server import mcp
from sentinel_env.server.errors import ForbiddenError, SessionGoneError, UnknownSessionError
from sentinel_env.server.metrics import ERRORS
from sentinel_env.server.tools import Toolbox
from sentinel_env.server.wire import decode_object, json_response, problem_response, read_body

OptionalHeader = Annotated[str | None, Header()]

_CLOSED = "mcp-closed"
_VERSION_KEY = f"{mcp.META_PREFIX}protocolVersion"
_CAPABILITIES_KEY = f"{mcp.META_PREFIX}clientCapabilities"
_RPC_REPLY = {"content": {"application/json": {"schema": {"type": "object"}}}}
_REFUSALS = {
    "400": {"description": "An unknown version, or a malformed message", **_RPC_REPLY},
    "404": {"description": "The session has ended, or there is no such method", **_RPC_REPLY},
}


def _refuse(message: dict[str, Any], status: int, code: int, why: str, **more: object) -> Response:
    request_id = message.get("id")
    plain_id = request_id if isinstance(request_id, str | int) else None
    return json_response(mcp.failure(plain_id, code, why, **more), status)


def _foreign_origin(headers: Headers, allowed: list[str]) -> bool:
    origin = headers.get("origin")
    if origin is None or origin in allowed or "*" in allowed:
        return False
    try:
        return urlsplit(origin).netloc not in (headers.get("host"), headers.get("x-forwarded-host"))
    except ValueError:
        return True


def _meta(message: dict[str, Any]) -> dict[str, Any]:
    params = message.get("params")
    meta = params.get("_meta") if isinstance(params, dict) else None
    return meta if isinstance(meta, dict) else {}


def _mismatched_header(message: dict[str, Any], headers: Headers) -> str | None:
    """Gateways route a stateless request by its headers, so they must repeat the body exactly."""
    repeated = {
        "MCP-Protocol-Version": _meta(message)[_VERSION_KEY],
        "Mcp-Method": message["method"],
    }
    if message["method"] == "tools/call":
        repeated["Mcp-Name"] = message["params"].get("name")
    return next(
        (name for name, value in repeated.items() if _header_texts(headers, name) != [value]), None
    )


def _header_texts(headers: Headers, name: str) -> list[str]:
    """A header's values. One that is not plain ASCII comes as =?base64?...?=."""
    texts = headers.getlist(name)
    for place, text in enumerate(texts):
        if text.startswith("=?base64?") and text.endswith("?="):
            with suppress(ValueError):
                texts[place] = b64decode(text[9:-2], validate=True).decode()
    return texts


class Transport:
    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox, self._service = toolbox, toolbox.service

    async def refusal(
        self, message: dict[str, Any], version: str | None, session_id: str | None
    ) -> Response | None:
        """What any request gets whose version is unknown, or whose session has ended."""
        if version is not None and version not in mcp.PROTOCOL_VERSIONS:
            data = {"supported": mcp.PROTOCOL_VERSIONS, "requested": version}
            why = f"MCP-Protocol-Version: {quote(version)} is not supported"
            return _refuse(message, 400, mcp.UNSUPPORTED_VERSION, why, data=data)
        if session_id is None or version == mcp.STATELESS_VERSION:
            return None
        try:
            await self._require_open(session_id)
        except (UnknownSessionError, SessionGoneError) as error:
            ERRORS.labels(error.code).inc()
            # A 404 is how a client learns that it must initialise again.
            return _refuse(message, 404, mcp.NO_SESSION, str(error))
        return None

    async def _require_open(self, session_id: str) -> None:
        session = await self._service.session(session_id)
        if session.env.done and await self._service.store.read(_CLOSED, session.id):
            raise UnknownSessionError("Mcp-Session-Id: the session was deleted; initialize again")

    async def close(self, session_id: str) -> None:
        """A finished episode stays in the store for its record, so it is noted as closed."""
        session = await self._service.session(session_id)
        if session.env.done:
            await self._service.store.change(_CLOSED, session.id, lambda _: b"1")
        await self._service.release(session_id)

    async def answer(
        self, message: dict[str, Any], version: str | None, session_id: str | None
    ) -> Response:
        """A message of the revisions with a handshake, or of OpenEnv's dialect."""
        if _needs_no_answer(message, version):
            return Response(status_code=202)
        exchange = mcp.Exchange(self._toolbox, session_id, standard=session_id is not None)
        reply = await exchange.answer(message)
        code, status = reply.get("error", {}).get("code"), 200
        if code == mcp.NO_SESSION and session_id is not None:
            status = 404
        elif code == mcp.INVALID_REQUEST and version is not None:
            status = 400
        opened = exchange.session_id if exchange.session_id != session_id else None
        return json_response(reply, status, {"Mcp-Session-Id": opened} if opened else None)

    async def answer_stateless(
        self, message: dict[str, Any], headers: Headers, offered: tuple[str, ...]
    ) -> Response:
        method, request_id = message.get("method"), message.get("id", "")
        if not (isinstance(method, str) and isinstance(request_id, str | int)):
            why = "body: should be one request, with a method and a plain id, or one notification"
            return _refuse(message, 400, mcp.INVALID_REQUEST, why)
        if "id" not in message:
            return Response(status_code=202)
        meta = _meta(message)
        if _VERSION_KEY not in meta or not isinstance(meta.get(_CAPABILITIES_KEY), dict):
            why = f"params._meta: needs {_VERSION_KEY} and {_CAPABILITIES_KEY}"
            return _refuse(message, 400, mcp.INVALID_PARAMS, why)
        if header := _mismatched_header(message, headers):
            why = f"{header}: should be sent once, with the value that is in the body"
            return _refuse(message, 400, mcp.HEADER_MISMATCH, why)
        reply = await mcp.StatelessExchange(self._toolbox, offered).answer(message)
        no_method = reply.get("error", {}).get("code") == mcp.NO_METHOD
        return json_response(reply, 404 if no_method else 200)


def _needs_no_answer(message: dict[str, Any], version: str | None) -> bool:
    """A response or a notification. OpenEnv's dialect names no version, and may omit ids."""
    method = message.get("method")
    if not isinstance(method, str):
        return "method" not in message and ("result" in message or "error" in message)
    return method.startswith("notifications/") or (version is not None and "id" not in message)


def mcp_routes(toolbox: Toolbox) -> APIRouter:
    async def check_origin(request: Request) -> None:
        if _foreign_origin(request.headers, toolbox.service.settings.cors_origins):
            raise ForbiddenError("Origin: not in SENTINEL_CORS_ORIGINS")

    router = APIRouter(tags=["MCP"], dependencies=[Depends(check_origin)])
    transport = Transport(toolbox)
    responses = {"202": {"description": "A notification or a response was taken"}, **_REFUSALS}

    @router.post(
        "/mcp", name="mcp", openapi_extra={"requestBody": _RPC_REPLY, "responses": responses}
    )
    async def post(
        request: Request,
        mcp_session_id: OptionalHeader = None,
        mcp_protocol_version: OptionalHeader = None,
        stateless: Annotated[
            bool, Query(description="Offer the stateless revision to clients that negotiate.")
        ] = False,
    ) -> Response:
        """JSON-RPC for tool-calling agents: standard MCP, and OpenEnv's dialect."""
        version, raw = mcp_protocol_version, await read_body(request.receive)
        try:
            message = decode_object(raw)
        except InvalidInputError as error:
            # OpenEnv's clients, which name no version, expect every error with a 200.
            unreadable = _refuse({}, 400 if version else 200, mcp.PARSE_ERROR, str(error))
            return await transport.refusal({}, version, mcp_session_id) or unreadable
        if refusal := await transport.refusal(message, version, mcp_session_id):
            return refusal
        if mcp.STATELESS_VERSION not in (version, _meta(message).get(_VERSION_KEY)):
            return await transport.answer(message, version, mcp_session_id)
        # A client that negotiates takes the newest version offered, and a program that passes no
        # session_id to the tools would then stop working. So that offer has to be asked for.
        offered = mcp.PROTOCOL_VERSIONS if stateless else mcp.HANDSHAKE_VERSIONS
        return await transport.answer_stateless(message, request.headers, offered)

    @router.get("/mcp", include_in_schema=False)
    async def listen(
        mcp_session_id: OptionalHeader = None, mcp_protocol_version: OptionalHeader = None
    ) -> Response:
        refusal = await transport.refusal({}, mcp_protocol_version, mcp_session_id)
        return refusal or _not_allowed("this server opens no stream at /mcp; POST to it")

    @router.delete("/mcp", openapi_extra={"responses": _REFUSALS})
    async def end_mcp_session(
        mcp_session_id: Annotated[str, Header()], mcp_protocol_version: OptionalHeader = None
    ) -> Response:
        """End a standard MCP session. A finished episode stays readable at /episode."""
        if mcp_protocol_version == mcp.STATELESS_VERSION:
            return _not_allowed("this revision has no sessions; DELETE /session ends an episode")
        if refusal := await transport.refusal({}, mcp_protocol_version, mcp_session_id):
            return refusal
        await transport.close(mcp_session_id)
        return json_response({"closed": True})

    return router


def _not_allowed(why: str) -> Response:
    return problem_response(405, "method_not_allowed", why, {"Allow": "POST"})
