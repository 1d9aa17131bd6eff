"""The form in which Redis keeps a session: this head, and a list of its moves."""

from typing import Any

import orjson
from pydantic import BaseModel

from sentinel_env.core.environment import Environment
from sentinel_env.core.models import STANDARD_RULES
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.errors import RulesChangedError
from sentinel_env.server.session import Session, Ticket

SESSION_FORMAT = 1


class Head(BaseModel):
    format_version: int = SESSION_FORMAT
    rules_version: int
    rules_name: str = STANDARD_RULES
    data_digest: str | None
    options: dict[str, Any]
    seed: int
    ticket: Ticket
    places: int = 1


def dump_head(session: Session) -> str:
    env = session.env
    return Head(
        rules_version=env.spec.rules_version,
        rules_name=env.spec.rules.name,
        data_digest=env.spec.data_digest,
        options=env.options.stored(),
        seed=env.seed,
        ticket=session.ticket,
        places=session.places,
    ).model_dump_json()


def load_head(spec: AnySpec, session_id: str, token: str, stored: bytes) -> Session:
    """The session as it stood at reset."""
    fields = {"rules_name": STANDARD_RULES, **orjson.loads(stored)}
    spec = spec.as_stored(fields.get("data_digest"))
    ours = {
        "format_version": SESSION_FORMAT,
        "rules_version": spec.rules_version,
        "rules_name": spec.rules.name,
        "data_digest": spec.data_digest,
    }
    for name, value in ours.items():
        if fields.get(name) != value:
            raise RulesChangedError(
                f"session_id: the session began under {name} {fields.get(name)}, "
                f"and this worker has {value}; reset again"
            )
    head, env = Head.model_validate(fields), Environment(spec)
    env.begin(spec.parse_options({**head.options, "seed": head.seed}))
    return Session(session_id, env, head.ticket, head.places, token)
