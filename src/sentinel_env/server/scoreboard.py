"""What is kept of finished episodes: the training log and the leaderboard. No ids are."""

from collections import Counter, defaultdict
from functools import cached_property
from statistics import fmean
from typing import Any

import orjson
from pydantic import BaseModel

from sentinel_env.core.models import Options, Outcome, rounded
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.curricula import secret_key
from sentinel_env.server.session import Session, Ticket, new_token
from sentinel_env.server.stores.base import SessionStore
from sentinel_env.server.wire import encode

SCOREBOARD_FORMAT = 1
MIN_RANKED_EPISODES = 10
ABANDONED_SCORE = 0.0
ROWS_SHOWN = 10
_FREE_OPTIONS = {"task_type", "split", "tier", "reward_mode", "include_prompt", "episode_id"}


class Row(BaseModel, defer_build=True):
    """One run on one task and tier. An episode counts from its reset, so that quitting cannot pay.

    A row that is dropped and begun again has a new `token`, so older episodes cannot join it.
    """

    format_version: int = SCOREBOARD_FORMAT
    token: str
    task: str
    tier: int = 0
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


class Scoreboard:
    def __init__(self, spec: AnySpec, store: SessionStore) -> None:
        self._spec, self._store = spec, store
        self._rows, self._log = f"rows:{spec.name}", f"log:{spec.name}"
        # Copies of rows with enough finished episodes, which a flood of new runs cannot push out.
        self._proven = f"proven:{spec.name}"

    def is_ranked(self, options: Options) -> bool:
        """Only the standard game on the test split, with a seed that the server chooses."""
        changed = options.model_dump(exclude=_FREE_OPTIONS, exclude_defaults=True)
        return options.split == "test" and not changed and self._spec.data_digest is None

    def key(self, run_id: str, options: Options) -> str:
        # Tier 0 adds nothing, so that stored rows keep their keys.
        tier = [str(options.tier)] if options.tier else []
        return secret_key(run_id, options.task_type, str(self._spec.rules_version), *tier)

    async def enter(self, key: str, options: Options, agent_name: str | None) -> str:
        """Make sure that a run has its row, and give the row's token."""
        proven = await self._store.read(self._proven, key)
        row = Row(
            token=new_token(),
            task=options.task_type,
            tier=options.tier,
            agent_name=agent_name or "anonymous",
            rules_version=self._spec.rules_version,
        )

        def edit(stored: bytes | None) -> bytes:
            nonlocal row
            row = Row.model_validate_json(known) if (known := stored or proven) else row
            return encode(row)

        await self._store.change(self._rows, key, edit)
        return row.token

    async def count(self, ticket: Ticket, score: float | None = None) -> None:
        """Add a start to the ticket's row, or, given its score, a finish."""
        if ticket.row is None:
            return
        stored_before = await self._store.read(self._rows, ticket.row)
        if stored_before is None:
            return
        row = Row.model_validate_json(stored_before)

        def edit(stored: bytes | None) -> bytes:
            nonlocal row
            row = Row.model_validate_json(stored or stored_before)
            if row.token == ticket.row_token:
                row.started += score is None
                row.finished += score is not None
                row.total += score or 0.0
            return encode(row)

        await self._store.change(self._rows, ticket.row, edit)
        if row.finished >= MIN_RANKED_EPISODES:
            await self._store.change(self._proven, ticket.row, lambda _: encode(row))

    async def leaderboard(self, tier: int = 0) -> dict[str, list[dict[str, Any]]]:
        tasks = self._spec.at_tier(tier).tasks
        board: dict[str, list[dict[str, Any]]] = {task.name: [] for task in tasks}
        stored = await self._store.read_all(self._proven) + await self._store.read_all(self._rows)
        for row in {row.token: row for row in map(Row.model_validate_json, stored)}.values():
            current = row.rules_version == self._spec.rules_version and row.task in board
            if current and row.tier == tier and row.started >= MIN_RANKED_EPISODES:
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
            "format_version": SCOREBOARD_FORMAT,
            "task": env.options.task_type,
            "tier": env.options.tier,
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
        groups: defaultdict[tuple[str, int, str | None], list[float]] = defaultdict(list)
        for entry in await self.episodes():
            groups[entry["task"], entry.get("tier", 0), entry["agent_name"]].append(entry["score"])
        return [
            {
                "task": task,
                "tier": tier,
                "agent_name": name,
                "episodes": len(all_),
                "score": rounded(fmean(all_)),
            }
            for (task, tier, name), all_ in groups.items()
        ]
