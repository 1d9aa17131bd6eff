"""One episode on the server, and what was said about it at reset."""

import secrets
from dataclasses import dataclass, field
from typing import Any

import orjson

from sentinel_env.core.environment import AnyEnvironment, Reply
from sentinel_env.core.fields import clip_text, validate
from sentinel_env.core.models import State, rounded
from sentinel_env.server.settings import LONG_TEXT


def new_token() -> str:
    return secrets.token_hex(16)


def is_long_reply(action: dict[str, Any]) -> bool:
    return "text" in action and isinstance(text := action["text"], str) and len(text) > LONG_TEXT


@dataclass(frozen=True, slots=True)
class Ticket:
    """Who hears of the episode's end: a curriculum, and a leaderboard row."""

    curriculum: str | None = None
    row: str | None = None
    row_token: str | None = None
    agent_name: str | None = None


@dataclass(slots=True, eq=False)
class Session:
    """A playable copy of a stored episode.

    A reset in place keeps `id` and makes a new Session. Clients name the episode by `number`,
    which counts from 1 in each session, and the store names it by `token`.
    """

    id: str
    env: AnyEnvironment
    ticket: Ticket
    token: str = field(default_factory=new_token)
    number: int = 1
    # About how many bytes of memory this copy takes.
    weight: int = 0
    # Whether another worker may be playing the episode too.
    shared: bool = False

    def repeats(self, action: dict[str, Any]) -> bool | None:
        """Whether the action is the latest move again, or None if only a replay can tell."""
        spec, latest = self.env.spec, orjson.loads(self.env.moves[-1])
        try:
            if "text" not in action:
                move = validate(spec.action_model, action)
            elif "unreadable" in latest:
                text = validate(Reply, action).text
                if clip_text(text) != latest["text"]:
                    return False
                # Only its start was kept, and whether it is wasted can depend on the state.
                return True if clip_text(text + ".") != latest["text"] else None
            else:
                move = spec.read_reply(validate(Reply, action).text)
            return bool(move.model_dump(mode="json", exclude_none=True) == latest)
        except ValueError:  # a malformed action, or one that JSON cannot carry
            return False

    def envelope(self) -> dict[str, Any]:
        result = self.env.result()
        result.info["session_id"] = self.id
        return {"session_id": self.id, **result.__dict__}

    def state(self) -> State:
        state = self.env.state()
        state.session_id = self.id
        state.episode_id = state.episode_id or self.id
        return state

    def summary(self) -> bytes:
        """The finished episode's line in /episodes."""
        env = self.env
        line = {
            "episode": self.number,
            "task_type": env.options.task_type,
            "tier": env.options.tier,
            "score": rounded(env.episode.score()),
            "success": bool(env.episode.success()),
            "steps": len(env.moves),
        }
        return orjson.dumps(line)
