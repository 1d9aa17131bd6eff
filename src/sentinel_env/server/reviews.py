"""/review: what each move of a finished episode cost."""

import asyncio
from collections.abc import Awaitable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.files import json_rows
from sentinel_env.core.record import EpisodeRecord, parse_record
from sentinel_env.core.reviews import review
from sentinel_env.server.http import EpisodeNumber, SessionId
from sentinel_env.server.openapi import documented
from sentinel_env.server.pacing import slowly_off_loop
from sentinel_env.server.service import EnvService
from sentinel_env.server.wire import encode, json_response, read_body

MAX_MOVES = 500

RecordIndex = Annotated[int, Query(ge=0, description="Which of the body's records, from 0.")]


def review_routes(service: EnvService) -> APIRouter:
    """A caller cannot choose the number of deals, so the length of an episode bounds its cost."""
    router = APIRouter(tags=["Episodes"])

    def reviewed(record: EpisodeRecord) -> bytes:
        if len(record.actions) > MAX_MOVES:
            raise InvalidInputError(
                f"the server reviews episodes of {MAX_MOVES} moves at most; "
                "`sentinel-env review` takes longer ones"
            )
        return encode(review(record, service.spec))

    @router.get("/review", openapi_extra=documented("EpisodeReview"))
    async def review_episode(session_id: SessionId, episode: EpisodeNumber = None) -> Response:
        """Once an episode is done: each move's loss, the better move, and why."""
        return json_response(
            await slowly_off_loop(reviewed, await service.record(session_id, episode))
        )

    @router.post("/review", openapi_extra=documented("EpisodeReview", body="EpisodeRecord"))
    async def review_record(request: Request, index: RecordIndex = 0) -> Response:
        """The same for a saved record, or for one of a file of them."""
        body = await read_body(request.receive)
        work = slowly_off_loop(lambda: reviewed(_record_in(body, index)))
        return await _unless_abandoned(work, request)

    return router


async def _unless_abandoned(work: Awaitable[bytes], request: Request) -> Response:
    """The page asks at every ending. Reviews of those that it has left must not delay the next."""
    answer, hang_up = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answer, hang_up], return_when=asyncio.FIRST_COMPLETED)
        return json_response(answer.result()) if answer.done() else Response(status_code=204)
    finally:
        answer.cancel()
        hang_up.cancel()


def _record_in(body: bytes, index: int) -> EpisodeRecord:
    try:
        text = body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"body: byte {error.start} is not UTF-8") from None
    for number, (place, fields) in enumerate(json_rows(Path("body"), text)):
        if number == index:
            return parse_record(fields, place)
    raise InvalidInputError(f"index: the body holds no record number {index}, counting from 0")
