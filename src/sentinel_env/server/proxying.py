"""Serving under a path prefix. Every link is relative, so the server need not know its address."""

from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class PathPrefix:
    """For a proxy that passes its prefix on. Paths without the prefix are served as well."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app, self._prefix = app, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if f"{scope.get('path')}/".startswith(f"{self._prefix}/"):
            scope = {**scope, "root_path": self._prefix}
        await self._app(scope, receive, send)


class RelativeRedirects:
    """The router adds or drops a final slash by a full URL, which lacks a proxy's prefix."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def relay(message: Message) -> None:
            # Clients disagree on what a link means after a doubled slash.
            if message.get("status") == 307 and not scope["path"].endswith("//"):
                headers = MutableHeaders(scope=message)
                if headers["location"].startswith(("http://", "https://")):
                    headers["location"] = _with_slash_toggled(scope)
            await send(message)

        await self._app(scope, receive, relay)


def _with_slash_toggled(scope: Scope) -> str:
    path, query = scope["path"], scope["query_string"].decode("latin-1")
    name = quote(path.removesuffix("/").rpartition("/")[2])
    target = f"../{name}" if path.endswith("/") else f"{name}/"
    return f"{target}?{query}" if query else target
