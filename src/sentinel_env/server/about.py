"""The routes that describe an environment and the server."""

from collections.abc import Awaitable, Callable

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from sentinel_env.core.fields import validate
from sentinel_env.core.registry import environment_names, get_spec
from sentinel_env.core.spec import Page
from sentinel_env.core.version import __version__
from sentinel_env.server import metrics
from sentinel_env.server.http import summarise
from sentinel_env.server.openapi import reset_request
from sentinel_env.server.pacing import briefly_off_loop, once_off_loop
from sentinel_env.server.service import EnvService
from sentinel_env.server.wire import TierQuery, encode, json_response


def about_routes(service: EnvService) -> APIRouter:
    router, spec = APIRouter(tags=["About"]), service.spec

    @router.get("/health")
    async def health() -> Response:
        """Whether this worker and its session store are answering."""
        return json_response({"status": "healthy", "sessions": await service.store.count()})

    @router.get("/metadata")
    async def metadata() -> Response:
        """The environment's name, versions and policies."""
        return json_response(
            {
                "name": spec.name,
                "description": spec.description,
                "version": __version__,
                "rules_version": spec.rules_version,
                "tasks": [task.name for task in spec.tasks],
                "policies": {policy.name: policy.description for policy in spec.baselines},
            }
        )

    @once_off_loop
    def schemas() -> bytes:
        models = {
            "action": spec.action_model,
            "observation": spec.observation_model,
            "state": spec.state_model,
            "reset": reset_request(spec),
        }
        return encode({name: model.model_json_schema() for name, model in models.items()})

    @router.get("/schema")
    async def schema() -> Response:
        """JSON Schemas of the action, the observation, the state and reset's options."""
        return json_response(await schemas())

    @router.get("/tasks")
    async def tasks(tier: TierQuery = 0) -> Response:
        """Each task that has the tier, with its figures."""
        labels = ("name", "difficulty", "description", "aliases")
        rows = [
            {**task.facts, **{each: getattr(task, each) for each in labels}}
            for task in spec.at_tier(tier).tasks
        ]
        return json_response({"tasks": rows})

    @router.get("/grader")
    async def grader(session_id: str | None = None, tier: TierQuery = 0) -> Response:
        """The reward's formulas; or, given a finished session, its grade."""
        if session_id is None:
            return json_response(
                {"rules_version": spec.rules_version, **spec.at_tier(tier).grading}
            )
        return json_response(await summarise(service, session_id))

    @router.get("/api")
    async def api(request: Request) -> Response:
        """Every route, with what it does."""
        document = await briefly_off_loop(request.app.openapi)
        routes = {
            f"{method.upper()} {path}": operation.get("description", operation["summary"])
            for path, operations in document["paths"].items()
            for method, operation in operations.items()
        }
        others = {"GET /docs": "The OpenAPI page.", "WEBSOCKET /ws": "OpenEnv's protocol."}
        return json_response({"name": spec.name, "routes": routes | others})

    @router.get("/envs")
    async def envs(request: Request) -> Response:
        """Every environment's base URL: `path` is from the server's root, and `href` from here."""
        mounted = request.scope["root_path"].endswith(f"/envs/{spec.name}")
        listed = [
            {
                "name": name,
                "description": description,
                "path": f"/envs/{name}",
                "href": f"../{name}/" if mounted else f"envs/{name}/",
            }
            for name, description in (await briefly_off_loop(_descriptions)).items()
        ]
        return json_response({"default": get_spec(service.settings.env).name, "envs": listed})

    @router.get("/metrics", response_class=Response)
    async def prometheus() -> Response:
        """Counters for Prometheus."""
        metrics.SESSIONS.set(await service.store.count())
        return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_LATEST)

    for name, page in spec.pages.items():
        _add_page(router, name, page)
    return router


def _descriptions() -> dict[str, str]:
    """The first call imports every environment."""
    return {name: get_spec(name).description for name in environment_names()}


def _add_page(router: APIRouter, name: str, page: Page) -> None:
    fields = page.query.model_json_schema().get("properties", {})
    parameters = [{"name": key, "in": "query", "schema": value} for key, value in fields.items()]
    router.add_api_route(
        f"/{name}",
        _page_handler(page),
        name=name,
        description=page.description,
        openapi_extra={"parameters": parameters},
    )


def _page_handler(page: Page) -> Callable[[Request], Awaitable[Response]]:
    async def show(request: Request) -> Response:
        return json_response(page.build(validate(page.query, dict(request.query_params))))

    return show
