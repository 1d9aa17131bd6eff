"""One episode on the server, and what was said about it at reset."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.errors import SentinelError
from sentinel_env.core.models import State
from sentinel_env.server.errors import StaleStepError


def new_token() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True, slots=True)
class Ticket:
    """Who hears of the episode's end: a curriculum, and a leaderboard row."""

    curriculum: str | None = None
    row: str | None = None
    row_token: str | None = None
    agent_name: str | None = None


@dataclass(slots=True, eq=False)
class Session:
    """A reset in place keeps `id` and makes a new Session, so `token` names the episode.

    It counts `places` times toward the store's limit: more than once if its options are large.
    """

    id: str
    env: AnyEnvironment
    ticket: Ticket
    places: int = 1
    token: str = field(default_factory=new_token)

    def play(self, action: dict[str, Any], expected_step: int | None) -> bool:
        """Play the action. False if it repeats the latest step, whose result then still stands."""
        steps = len(self.env.moves)
        if expected_step is None or expected_step == steps:
            self.env.advance(action)
            return True
        if expected_step == steps - 1 and self._was_latest_move(action):
            return False
        raise StaleStepError(
            f"expected_step: got {expected_step}, but the episode's step_count is {steps}"
        )

    def _was_latest_move(self, action: dict[str, Any]) -> bool:
        twin = self.env.rewound(len(self.env.moves) - 1)
        try:
            twin.advance(action)
        except SentinelError:
            return False
        return twin.moves[-1] == self.env.moves[-1]

    def envelope(self) -> dict[str, Any]:
        result = self.env.result()
        result.info["session_id"] = self.id
        return {"session_id": self.id, **result.__dict__}

    def state(self) -> State:
        state = self.env.state()
        state.session_id = self.id
        state.episode_id = state.episode_id or self.id
        return state
