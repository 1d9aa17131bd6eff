"""One environment on the server: the operations that every transport offers."""

import logging
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import orjson
from pydantic import BaseModel, Field

from sentinel_env.core.environment import AnyEnvironment, Environment
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import Input, Label, NotBool, validate
from sentinel_env.core.models import Options
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec
from sentinel_env.core.tiers import TierCurriculum
from sentinel_env.server import metrics
from sentinel_env.server.curricula import Curricula
from sentinel_env.server.errors import NoRoomError, StoreUnavailableError
from sentinel_env.server.pacing import briefly_off_loop
from sentinel_env.server.scoreboard import Scoreboard
from sentinel_env.server.session import Session, Ticket, new_token
from sentinel_env.server.stores.base import SessionStore
from sentinel_env.server.wire import encode

T = TypeVar("T")

_LONG_EPISODE = 500
_MANY_OPTIONS = 64
# About the size of one move, or of one item in a list of options.
_ITEM_BYTES = 100
_LOG = logging.getLogger(__name__)


class SessionOptions(Input):
    """The reset options that concern the server, and are no part of the episode."""

    curriculum_id: Label | None = Field(None, description="A curriculum of your own, for adaptive.")
    run_id: Label | None = Field(None, description="A secret that owns a leaderboard row.")
    agent_name: str | None = Field(
        None, min_length=1, max_length=64, description="Shown in the log and on the leaderboard."
    )


class StepGuard(Input):
    expected_step: Annotated[int, Field(ge=0, lt=2**31), NotBool] | None = Field(
        None, description="The step_count that you saw. With it, a retried step acts once."
    )


_SESSION_OPTIONS = tuple(SessionOptions.model_fields)


class EnvService:
    """HTTP, /ws, MCP and the stream are thin layers over this."""

    def __init__(self, spec: AnySpec, store: SessionStore) -> None:
        self.spec, self.store, self.settings = spec, store, store.settings
        self.scoreboard = Scoreboard(spec, store)
        kind = spec.curriculum
        self.curricula = Curricula(f"curricula:{spec.name}", kind, store) if kind else None
        self.climbs = Curricula(f"climbs:{spec.name}", TierCurriculum, store)
        self._started_tasks: set[str] = set()
        self._steps = metrics.STEPS.labels(spec.name)

    async def reset(
        self, fields: dict[str, Any], session_id: str | None = None, number: int = 1
    ) -> dict[str, Any]:
        """Start an episode, in a new session or in place of the one in `session_id`.

        It is episode `number` if the store does not hold that session.
        """
        own = {name: fields.pop(name) for name in _SESSION_OPTIONS if name in fields}
        asked, bulk = validate(SessionOptions, own), _bulk({**self.spec.default_options, **fields})
        options = await _run(lambda: self.spec.parse_options(fields), bulk)
        curriculum_key = row = row_token = None
        if options.adaptive and (curricula := self._curricula_for(options)):
            key = curricula.key(asked.curriculum_id)
            if shaped := (await curricula.load(key)).shape(options):
                options, curriculum_key = options.model_copy(update=shaped), key
        env = Environment(self.spec)
        # A tier takes milliseconds to generate, and a task's first episode may load its tables.
        quick = not options.tier and options.task_type in self._started_tasks
        await _run(lambda: env.begin(options), bulk or int(not quick))
        self._started_tasks.add(options.task_type)
        if asked.run_id and self.scoreboard.is_ranked(options):
            row = self.scoreboard.key(asked.run_id, options)
            row_token = await self.scoreboard.enter(row, options, asked.agent_name)
        ticket = Ticket(curriculum_key, row, row_token, asked.agent_name)
        session = Session(session_id or new_token(), env, ticket, number=number)
        head, envelope = await _run(lambda: (self.store.head_of(session), session.envelope()), bulk)
        await self.store.add(session, head)
        envelope["info"]["episode"] = session.number
        await self.scoreboard.count(ticket)
        metrics.RESETS.labels(self.spec.name).inc()
        if asked.run_id:
            envelope["info"]["ranked"] = row is not None
        return envelope

    def _curricula_for(self, options: Options) -> Curricula | None:
        return self.climbs if options.tier else self.curricula

    async def step(self, session_id: object, fields: dict[str, Any]) -> dict[str, Any]:
        """Play the action in `fields`, which may also hold `expected_step`."""
        expected = fields.pop("expected_step", None)
        if expected is not None:
            expected = validate(StepGuard, {"expected_step": expected}).expected_step
        session, advanced = await self.store.step(
            self.spec, checked_id(session_id), fields, expected
        )
        envelope = session.envelope()
        if advanced:
            self._steps.inc()
            if envelope["done"]:
                await self._conclude(session)
        return envelope

    async def _conclude(self, session: Session) -> None:
        env, ticket, outcome = session.env, session.ticket, session.env.outcome()
        metrics.SCORES.labels(self.spec.name, env.options.task_type).observe(outcome.score)
        try:
            await self.scoreboard.count(ticket, outcome.score)
            if ticket.curriculum and (curricula := self._curricula_for(env.options)):
                await curricula.learn(ticket.curriculum, env.options, outcome)
            await self.scoreboard.log(session, outcome)
        except (NoRoomError, StoreUnavailableError):
            # The step itself is stored, so its reply must not be an error.
            _LOG.warning("Redis was away or full, so a finished episode was not counted")

    async def session(self, session_id: object, episode: int | None = None) -> Session:
        """An episode of a session, by default the current one. Read it before the next await."""
        return await self.store.get(self.spec, checked_id(session_id), episode)

    async def record(self, session_id: object, episode: int | None = None) -> EpisodeRecord:
        """The record of a finished episode."""
        env: AnyEnvironment = (await self.session(session_id, episode)).env
        is_long = env.done and len(env.moves) > _LONG_EPISODE
        return await _run(env.record, _ITEM_BYTES * len(env.moves) if is_long else 0)

    async def reward_report(self, session_id: object, episode: int | None = None) -> bytes:
        """Every graded event so far, as JSON. A replay makes it, so sessions stay small."""
        stored = await self.store.look(self.spec, checked_id(session_id), episode, "read")
        async with self.store.turn_to_read(stored):
            twin, events = await self.store.at_start(self.spec, stored), bytearray()
            async for _ in self.store.replay(twin, stored, stored.steps):
                events += encode(twin.env.graded_events())[1:-1] + b","
        score = twin.env.result().info["score"]
        listed = orjson.Fragment(b"[%b]" % bytes(events[:-1]))
        return encode({"score": score, "done": twin.env.done, "events": listed})

    async def episodes(self, session_id: object) -> dict[str, Any]:
        current, summaries = await self.store.summaries(self.spec, checked_id(session_id))
        return {"current": current, "episodes": [orjson.Fragment(each) for each in summaries]}

    async def delete(self, session_id: object) -> None:
        stored = await self.store.look(self.spec, checked_id(session_id), None, "read")
        await self.store.remove(stored.session_id, earlier=True)

    async def release(self, session_id: str) -> None:
        """A client has left: free an unfinished episode, and leave finished ones readable."""
        current, finished = await self.store.summaries(self.spec, session_id)
        if not finished or orjson.loads(finished[-1])["episode"] != current:
            await self.store.remove(session_id, earlier=False)


def _bulk(options: dict[str, Any]) -> int:
    """Roughly the bytes in options that have a structure, such as a mission. 0 for plain ones."""
    parts = [value for value in options.values() if isinstance(value, dict | list | BaseModel)]
    if not parts and len(options) <= _MANY_OPTIONS:
        return 0
    inner = (value for part in parts if isinstance(part, dict) for value in part.values())
    lists = (value for value in inner if isinstance(value, list))
    return _ITEM_BYTES * (len(options) + sum(map(len, lists)))


async def _run(work: Callable[[], T], size: int) -> T:
    """Work of size 0 is done at once, and any other on a thread."""
    return await briefly_off_loop(work, size=size) if size else work()


def checked_id(session_id: object) -> str:
    if session_id is None or session_id == "":
        raise InvalidInputError("session_id: required; /reset gives one")
    if not isinstance(session_id, str):
        raise InvalidInputError(f"session_id: should be a string, got {quote(session_id)}")
    return session_id.strip()


def merge(into: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    """Join fields that came by two ways, such as the query and the body. They must agree."""
    for name, value in other.items():
        held = into.get(name)
        if held is None:
            into[name] = value
        elif value is not None and not _same(held, value):
            raise InvalidInputError(f"{quote(name)} is given twice, with different values")
    return into


def _same(first: object, second: object) -> bool:
    if isinstance(first, dict | list) or isinstance(second, dict | list):
        return False
    return str(first).strip().lower() == str(second).strip().lower()
