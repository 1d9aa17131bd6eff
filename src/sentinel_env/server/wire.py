"""JSON in and out, for every transport."""

import gc
from collections.abc import Mapping
from typing import Annotated, Any

import orjson
from fastapi import Query
from starlette.responses import Response
from starlette.types import Receive

from sentinel_env.core.errors import InvalidInputError, SentinelError, quote
from sentinel_env.core.models import MAX_TIER
from sentinel_env.server.errors import TooLargeError, status_of
from sentinel_env.server.metrics import ERRORS
from sentinel_env.server.pacing import breathe
from sentinel_env.server.settings import LONG_TEXT, MAX_BODY_BYTES

TierQuery = Annotated[int, Query(ge=0, le=MAX_TIER)]

_ERROR_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    413: {"Connection": "close"},
    503: {"Retry-After": "1"},
}


def encode(value: object) -> bytes:
    """Models are read by attribute, which measures faster than their own serialiser."""
    return orjson.dumps(value, default=vars)


def decode_object(body: bytes | str) -> dict[str, Any]:
    """A JSON object, whatever the content type says. No body is an empty object."""
    if not body or body.isspace():
        return {}
    try:
        value = _parse_long(body) if len(body) > LONG_TEXT else orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise InvalidInputError(f"body: not valid UTF-8 JSON: {error}") from None
    return as_object("body", value)


def _parse_long(body: bytes | str) -> object:
    """With the collector on, a megabyte of empty lists takes over ten times as long."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        return orjson.loads(body)
    finally:
        if was_on:
            gc.enable()


def as_object(name: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InvalidInputError(f"{name}: should be a JSON object, got {quote(value)}")
    return value


def too_large() -> TooLargeError:
    return TooLargeError(f"a body or frame may hold {MAX_BODY_BYTES:,} bytes at most")


async def read_body(receive: Receive) -> bytes:
    """The request's body. Reading stops at the limit."""
    chunks: list[bytes] = []
    size = 0
    while True:
        message = await receive()
        if message["type"] != "http.request":
            raise InvalidInputError("body: the connection closed before it was complete")
        chunks.append(message.get("body", b""))
        size += len(chunks[-1])
        if size > MAX_BODY_BYTES:
            raise too_large()
        if not message.get("more_body"):
            if size > LONG_TEXT:
                await breathe()
            return b"".join(chunks)


def json_response(
    value: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    body = value if isinstance(value, bytes) else encode(value)
    return Response(body, status, headers, media_type="application/json")


def problem_response(
    status: int, code: str, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    ERRORS.labels(code).inc()
    return json_response({"error": {"code": code, "message": message}}, status, headers)


def error_response(error: SentinelError) -> Response:
    status = status_of(error)
    return problem_response(status, error.code, str(error), _ERROR_HEADERS.get(status))
