"""/openapi.json, and /docs: Swagger UI from an installed package, so it needs no other host."""

from fastapi import FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from starlette.staticfiles import StaticFiles

from sentinel_env.server.pacing import briefly_off_loop
from sentinel_env.server.wire import json_response

_ASSETS = "docs-assets"


def add_api_docs(app: FastAPI) -> None:
    """The package's own page has absolute links, which break behind a proxy's path prefix."""

    async def page(_: Request) -> Response:
        return get_swagger_ui_html(
            title=app.title,
            openapi_url="openapi.json",
            swagger_js_url=f"{_ASSETS}/swagger-ui-bundle.js",
            swagger_css_url=f"{_ASSETS}/swagger-ui.css",
            swagger_favicon_url="static/favicon.svg",
        )

    async def document(_: Request) -> Response:
        return json_response(await briefly_off_loop(app.openapi))

    app.add_route("/openapi.json", document, include_in_schema=False)
    app.add_route("/docs", page, include_in_schema=False)
    app.mount(f"/{_ASSETS}", StaticFiles(packages=[("fastapi_offline", "static")]))
