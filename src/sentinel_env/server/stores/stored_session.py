"""The form in which a store keeps an episode: this head, and a list of its moves."""

from functools import lru_cache
from typing import Any

import orjson
from pydantic import BaseModel

from sentinel_env.core.environment import Environment
from sentinel_env.core.models import STANDARD_RULES
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.errors import RulesChangedError
from sentinel_env.server.session import Session, Ticket

SESSION_FORMAT = 1

# A playable copy's memory, roughly: at the start, for each byte of options, and for each move.
_START_WEIGHT = 12_000
_OPTIONS_WEIGHT = 16
MOVE_WEIGHT = 400


class Head(BaseModel):
    format_version: int = SESSION_FORMAT
    rules_version: int
    rules_name: str = STANDARD_RULES
    data_digest: str | None
    options: dict[str, Any]
    seed: int
    ticket: Ticket


@lru_cache(maxsize=64)
def _defaults(spec: AnySpec) -> tuple[dict[str, Any], int]:
    """The spec's own options, such as a mission file, as a head has them; and their size."""
    stored = spec.parse_options({}).stored() if spec.default_options else {}
    defaults = {name: stored[name] for name in spec.default_options if name in stored}
    return defaults, len(orjson.dumps(defaults))


def start_weight(spec: AnySpec, head: bytes) -> int:
    return _START_WEIGHT + _OPTIONS_WEIGHT * max(len(head), _defaults(spec)[1])


def dump_head(session: Session, *, with_defaults: bool) -> bytes:
    """A head that never leaves this process can do without the spec's own options."""
    env = session.env
    options = env.options.stored()
    for name, default in () if with_defaults else _defaults(env.spec)[0].items():
        if options.get(name) == default:
            del options[name]
    head = Head(
        rules_version=env.spec.rules_version,
        rules_name=env.spec.rules.name,
        data_digest=env.spec.data_digest,
        options=options,
        seed=env.seed,
        ticket=session.ticket,
    )
    return head.model_dump_json().encode()


def is_slow_to_load(spec: AnySpec, head: bytes) -> bool:
    return len(head) > 2048 or b'"tier":' in head or bool(spec.default_options)


def load_head(spec: AnySpec, session_id: str, stored: bytes) -> Session:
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
    return Session(session_id, env, head.ticket, weight=start_weight(spec, stored), shared=True)
