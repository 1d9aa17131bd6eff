"""What is checked before any route: the API key and the declared size of the body."""

from base64 import b64decode
from secrets import compare_digest

from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from sentinel_env.server.errors import UnauthorizedError
from sentinel_env.server.settings import MAX_BODY_BYTES, Settings
from sentinel_env.server.wire import error_response, too_large

_OPEN_PATHS = {"", "/", "/health", "/web", "/web/", "/trust-dashboard", "/favicon.ico"}


def route_path(scope: Scope) -> str:
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


def _is_open(scope: Scope) -> bool:
    path = route_path(scope)
    if path.startswith("/envs/"):
        path = "/" + path.removeprefix("/envs/").partition("/")[2]
    return scope["type"] == "http" and (path in _OPEN_PATHS or path.startswith("/static/"))


def _presented_key(authorization: bytes) -> bytes:
    """A bearer token, or a Basic password: the only way for clients that cannot set headers."""
    scheme, _, value = authorization.partition(b" ")
    if scheme.lower() == b"basic":
        try:
            return b64decode(value).partition(b":")[2]
        except ValueError:
            return b""
    return value.strip() if scheme.lower() == b"bearer" else b""


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._key = settings.api_key.get_secret_value().encode() if settings.api_key else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope.get("headers", ()))
        if self._key and scope["type"] != "lifespan" and not _is_open(scope):
            presented = _presented_key(headers.get(b"authorization", b""))
            if not compare_digest(presented, self._key):
                error = UnauthorizedError("this server needs 'Authorization: Bearer <API key>'")
                if scope["type"] == "websocket":
                    socket = WebSocket(scope, receive, send)
                    return await socket.send_denial_response(error_response(error))
                return await error_response(error)(scope, receive, send)
        if scope["type"] == "http" and int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            return await error_response(too_large())(scope, receive, send)
        return await self._app(scope, receive, send)
