"""One environment on the server: the operations that every transport offers."""

import logging
from typing import Annotated, Any

from pydantic import Field

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import Input, Label, NotBool, validate
from sentinel_env.core.models import Options
from sentinel_env.core.spec import AnySpec
from sentinel_env.core.tiers import TierCurriculum
from sentinel_env.server import metrics
from sentinel_env.server.curricula import Curricula
from sentinel_env.server.errors import StoreUnavailableError
from sentinel_env.server.scoreboard import Scoreboard
from sentinel_env.server.session import Session, Ticket, new_token
from sentinel_env.server.stores.base import SessionStore
from sentinel_env.server.wire import encode

# Options as large as an inline mission count for several sessions, which bounds their memory.
BYTES_A_PLACE = 2048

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
        self._steps = metrics.STEPS.labels(spec.name)

    async def reset(self, fields: dict[str, Any], session_id: str | None = None) -> dict[str, Any]:
        """Start an episode, in a new session or in place of the one in `session_id`."""
        own = {name: fields.pop(name) for name in _SESSION_OPTIONS if name in fields}
        asked, options = validate(SessionOptions, own), self.spec.parse_options(fields)
        curriculum_key = row = row_token = None
        if options.adaptive and (curricula := self._curricula_for(options)):
            key = curricula.key(asked.curriculum_id)
            if shaped := (await curricula.load(key)).shape(options):
                options, curriculum_key = options.model_copy(update=shaped), key
        env = Environment(self.spec)
        env.begin(options)
        if asked.run_id and self.scoreboard.is_ranked(options):
            row = self.scoreboard.key(asked.run_id, options)
            row_token = await self.scoreboard.enter(row, options, asked.agent_name)
        ticket = Ticket(curriculum_key, row, row_token, asked.agent_name)
        places = min(1 + len(encode(fields)) // BYTES_A_PLACE, self.settings.session_max_active)
        session = Session(session_id or new_token(), env, ticket, places)
        envelope = session.envelope()
        await self.store.add(session)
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
        session, advanced = await self.store.step(self.spec, _checked(session_id), fields, expected)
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
        except StoreUnavailableError:
            # The step itself is stored, so its reply must not be an error.
            _LOG.warning("Redis went away before a finished episode was counted")

    async def session(self, session_id: object) -> Session:
        return await self.store.get(self.spec, _checked(session_id))

    async def delete(self, session_id: object) -> None:
        await self.store.remove((await self.session(session_id)).id)

    async def release(self, session_id: str) -> None:
        """A client has left: free an unfinished session, and leave a finished one readable."""
        session = await self.session(session_id)
        if not session.env.done:
            await self.store.remove(session.id)


def _checked(session_id: object) -> str:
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
