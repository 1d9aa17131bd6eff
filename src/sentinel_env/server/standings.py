"""What is kept of finished episodes: the training log and the leaderboard. No ids are."""

from collections import Counter, defaultdict
from functools import cached_property
from statistics import fmean
from typing import Any

import orjson
from pydantic import BaseModel

from sentinel_env.core.models import Options, Outcome, rounded
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.session import Session
from sentinel_env.server.stores.base import SessionStore

STANDINGS_FORMAT = 1
MIN_RANKED_EPISODES = 10
ABANDONED_SCORE = 0.0
ROWS_SHOWN = 10
_FREE_OPTIONS = {"task_type", "split", "reward_mode", "include_prompt", "episode_id"}


class Row(BaseModel):
    """One run on one task. An episode counts from its reset, so that quitting cannot pay."""

    format_version: int = STANDINGS_FORMAT
    task: str
    agent_name: str
    rules_version: int
    started: int = 0
    finished: int = 0
    total: float = 0.0

    def public(self) -> dict[str, Any]:
        unfinished = self.started - self.finished
        return {
            "agent_name": self.agent_name,
            "score": rounded((self.total + ABANDONED_SCORE * unfinished) / self.started),
            "episodes": self.started,
            "unfinished": unfinished,
        }


class Standings:
    def __init__(self, spec: AnySpec, store: SessionStore) -> None:
        self._spec, self._store = spec, store
        self._rows, self._log = f"rows:{spec.name}", f"log:{spec.name}"

    def is_ranked(self, options: Options) -> bool:
        """Only the standard game on the test split, with a seed that the server chooses."""
        changed = options.model_dump(exclude=_FREE_OPTIONS, exclude_defaults=True)
        return options.split == "test" and not changed and self._spec.data_digest is None

    async def count(self, session: Session, score: float | None = None) -> None:
        """Add a start to the session's row, or, given its score, a finish."""
        if session.ticket.row is None:
            return
        blank = Row(
            task=session.env.options.task_type,
            agent_name=session.ticket.agent_name or "anonymous",
            rules_version=self._spec.rules_version,
        )

        def edit(stored: bytes | None) -> bytes:
            row = Row.model_validate_json(stored) if stored else blank.model_copy()
            if score is None:
                row.started += 1
            elif row.finished < row.started:  # else the row was dropped in between
                row.finished += 1
                row.total += score
            return row.model_dump_json().encode()

        await self._store.change(self._rows, session.ticket.row, edit)

    async def leaderboard(self) -> dict[str, list[dict[str, Any]]]:
        board: dict[str, list[dict[str, Any]]] = {task.name: [] for task in self._spec.tasks}
        for row in map(Row.model_validate_json, await self._store.read_all(self._rows)):
            current = row.rules_version == self._spec.rules_version and row.task in board
            if current and row.started >= MIN_RANKED_EPISODES:
                board[row.task].append(row.public())
        return {
            task: sorted(rows, key=lambda row: -row["score"])[:ROWS_SHOWN]
            for task, rows in board.items()
        }

    @cached_property
    def _choice_fields(self) -> list[str]:
        """The action's fields that have fixed choices, of which the first names its kind."""
        fields = self._spec.action_model.model_json_schema()["properties"]
        return [
            name
            for name, schema in fields.items()
            if any("enum" in each for each in (schema, *schema.get("anyOf", ())))
        ]

    def _kind(self, move: bytes) -> str:
        action = orjson.loads(move)
        if "unreadable" in action:
            return "unreadable"
        return next((str(action[name]) for name in self._choice_fields if name in action), "move")

    async def log(self, session: Session, outcome: Outcome) -> None:
        env = session.env
        entry = {
            "format_version": STANDINGS_FORMAT,
            "task": env.options.task_type,
            "split": env.options.split,
            "agent_name": session.ticket.agent_name,
            "score": outcome.score,
            "success": outcome.success,
            "steps": len(env.moves),
            "actions": Counter(map(self._kind, env.moves)),
            "metrics": outcome.metrics,
        }
        await self._store.append(self._log, orjson.dumps(entry))

    async def episodes(self) -> list[dict[str, Any]]:
        return [orjson.loads(entry) for entry in await self._store.entries(self._log)]

    async def recent_means(self) -> list[dict[str, Any]]:
        groups: defaultdict[tuple[str, str | None], list[float]] = defaultdict(list)
        for entry in await self.episodes():
            groups[entry["task"], entry["agent_name"]].append(entry["score"])
        return [
            {"task": task, "agent_name": name, "episodes": len(all_), "score": rounded(fmean(all_))}
            for (task, name), all_ in groups.items()
        ]
