"""The routes that span episodes: results, the training log, the leaderboard and the curriculum."""

from functools import cache
from importlib.resources import files
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Query, Request, Response

from sentinel_env.core.fields import Input, Label, validate
from sentinel_env.server.curricula import Curricula
from sentinel_env.server.scoreboard import MIN_LISTED_EPISODES, MIN_RANKED_EPISODES
from sentinel_env.server.service import EnvService, merge
from sentinel_env.server.stores.base import LOG_SIZE
from sentinel_env.server.wire import TierQuery, decode_object, json_response, read_body

_PUBLISHED = files("sentinel_env.server") / "published"


class _CurriculumChoice(Input):
    curriculum_id: Label | None = None


@cache
def published_results(env_name: str, tier: int = 0) -> list[dict[str, Any]]:
    """The baselines that scripts/publish_results.py measured."""
    file = _PUBLISHED / ("tiers.json" if tier else "results.json")
    results = orjson.loads(file.read_bytes())["results"]
    return [each for each in results if (each["env"], each["tier"]) == (env_name, tier)]


def progress_routes(service: EnvService) -> APIRouter:
    router, scoreboard = APIRouter(tags=["Progress"]), service.scoreboard

    @router.get("/results")
    async def results(tier: TierQuery = 0) -> Response:
        """The published baselines of a tier, and mean scores over this server's latest episodes."""
        recent = await scoreboard.recent_means()
        published = published_results(service.spec.name, tier)
        return json_response({"published": published, "recent": recent})

    @router.get("/logs")
    @router.get("/training_log")
    async def training_log(limit: Annotated[int, Query(ge=1, le=LOG_SIZE)] = 100) -> Response:
        """The latest finished episodes, oldest first, with their mix of actions."""
        return json_response({"episodes": (await scoreboard.episodes())[-limit:]})

    @router.get("/leaderboard")
    async def leaderboard(tier: TierQuery = 0) -> Response:
        """Each task's best runs at a tier. Reset with run_id and split "test", and no seed."""
        needed = {"min_episodes": MIN_LISTED_EPISODES, "min_ranked_episodes": MIN_RANKED_EPISODES}
        return json_response({**needed, "tier": tier, "tasks": await scoreboard.leaderboard(tier)})

    @router.get("/assets/baseline_comparison.png", response_class=Response)
    async def baseline_chart() -> Response:
        """The trust game's published baselines, as a chart."""
        chart = (_PUBLISHED / "baseline_comparison.png").read_bytes()
        return Response(chart, media_type="image/png")

    if service.curricula:
        _add_curriculum_routes(router, "/difficulty", service.curricula)
    if service.spec.build_tier:
        _add_curriculum_routes(router, "/climb", service.climbs)
    return router


def _add_curriculum_routes(router: APIRouter, path: str, curricula: Curricula) -> None:
    async def show(key: str) -> Response:
        return json_response((await curricula.load(key)).model_dump(mode="json"))

    @router.get(path)
    async def difficulty(curriculum_id: str | None = None) -> Response:
        """Where a curriculum stands."""
        return await show(curricula.key(curriculum_id))

    @router.post(f"{path}/reset")
    async def reset_difficulty(request: Request, curriculum_id: str | None = None) -> Response:
        """Put a curriculum back to its start. Name it in the query or the body."""
        fields = merge(decode_object(await read_body(request.receive)), dict(request.query_params))
        key = curricula.key(validate(_CurriculumChoice, fields).curriculum_id)
        await curricula.reset(key)
        return await show(key)
