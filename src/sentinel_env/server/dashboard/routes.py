"""The page's addresses, and the private routes under /ui/ that only it calls."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from sentinel_env.core.fields import Input, validate
from sentinel_env.core.models import MAX_TIER
from sentinel_env.core.spec import AnySpec
from sentinel_env.core.version import __version__
from sentinel_env.server.dashboard import advice, exhibits, playback, screens
from sentinel_env.server.http import EpisodeNumber
from sentinel_env.server.pacing import briefly_off_loop, off_loop
from sentinel_env.server.service import EnvService, StepGuard
from sentinel_env.server.wire import TierQuery, decode_object, json_response, read_body

STATIC = Path(__file__).with_name("static")

# Revalidated each time, so that a browser never mixes the modules of two releases.
_FILE_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}
_PAGE_HEADERS = {
    **_FILE_HEADERS,
    # No frame-ancestors: a Space shows the page in a frame on another host.
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
}

# Windows can map this to text/plain, which browsers refuse for modules.
mimetypes.add_type("text/javascript", ".js")


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_FILE_HEADERS)
        return response


class _ToolCall(StepGuard, Input):
    session_id: str
    name: str
    arguments: dict[str, Any]


def add_dashboard(app: FastAPI, service: EnvService) -> None:
    for path in ("/", "/web", "/trust-dashboard"):
        app.add_route(path, _page, include_in_schema=False)
    app.add_route("/favicon.ico", _icon, include_in_schema=False)
    app.mount("/static", _Assets(directory=STATIC))
    app.include_router(_private_routes(service))


async def _page(_: Request) -> Response:
    return FileResponse(STATIC / "index.html", headers=_PAGE_HEADERS)


async def _icon(_: Request) -> Response:
    return FileResponse(STATIC / "favicon.svg")


def _setup(spec: AnySpec) -> dict[str, Any]:
    return {
        "env": spec.name,
        "description": spec.description,
        "version": __version__,
        "rules_version": spec.rules_version,
        "default_task": spec.parse_options({}).task_type,
        "view": spec.dashboard.view,
        "tiers": list(range(MAX_TIER + 1 if spec.build_tier else 1)),
        "tiered_tasks": [task.name for task in spec.at_tier(1).tasks] if spec.build_tier else [],
        "toolbar_options": [*spec.dashboard.toolbar_options, *["adaptive"] * bool(spec.curriculum)],
        "first_episode": dict(spec.dashboard.first_episode),
        "policies": {policy.name: policy.description for policy in spec.baselines},
        "screens": spec.dashboard.screen is not None,
        "reviews": spec.review_moves is not None,
        "words": dict(spec.dashboard.words),
        "constants": dict(spec.dashboard.constants),
        "tools": [
            {"name": tool.name, "description": tool.description, "schema": dict(tool.input_schema)}
            for tool in spec.tools
        ],
    }


def _private_routes(service: EnvService) -> APIRouter:
    """Whatever plays whole episodes runs on a thread, so that it holds up nobody's step."""
    router, spec = APIRouter(prefix="/ui", include_in_schema=False), service.spec

    @router.get("/setup")
    async def setup() -> Response:
        return json_response(_setup(spec))

    @router.get("/turn")
    async def turn(session_id: str, episode: EpisodeNumber = None) -> Response:
        env = (await service.session(session_id, episode)).env
        moves = list(env.moves)
        return json_response(await off_loop(lambda: advice.turn(env.rewound(), moves)))

    @router.post("/tool")
    async def tool(request: Request) -> Response:
        call = validate(_ToolCall, decode_object(await read_body(request.receive)))
        action = advice.tool_action(spec, call.name, call.arguments)
        guard = {"expected_step": call.expected_step}
        return json_response(await service.step(call.session_id, {**action, **guard}))

    @router.post("/screens")
    async def describe(request: Request) -> Response:
        body = decode_object(await read_body(request.receive))
        return json_response({"screens": await briefly_off_loop(screens.screens, spec, body)})

    @router.get("/compare")
    async def compare(task_type: str | None = None, tier: TierQuery = 0) -> Response:
        return json_response(await off_loop(exhibits.comparison, spec, task_type, tier))

    @router.get("/story")
    async def story() -> Response:
        return json_response({"story": await off_loop(exhibits.story, spec)})

    @router.get("/deals")
    async def deals(task_type: str | None = None) -> Response:
        return json_response({"deals": await off_loop(exhibits.deals, spec, task_type)})

    @router.post("/swap")
    async def swap(request: Request, keep: str) -> Response:
        fields = decode_object(await read_body(request.receive))
        seed = await off_loop(exhibits.seed_that_draws, spec, fields, keep)
        return json_response(await service.reset({**fields, "seed": seed}))

    @router.post("/playback")
    async def play_back(request: Request) -> Response:
        body = await read_body(request.receive)
        return json_response(await off_loop(playback.play_back, spec, body))

    return router
