"""What is kept of finished episodes: the training log and the leaderboard. No ids are."""

from collections import Counter, defaultdict
from functools import cached_property
from heapq import nlargest
from statistics import fmean
from typing import Any, Self

import orjson
from pydantic import BaseModel

from sentinel_env.core.models import Options, Outcome, rounded
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.curricula import secret_key
from sentinel_env.server.pacing import off_loop
from sentinel_env.server.ranking import lower_bound
from sentinel_env.server.session import Session, Ticket, new_token
from sentinel_env.server.stores.base import SessionStore
from sentinel_env.server.wire import encode

SCOREBOARD_FORMAT = 1
MIN_LISTED_EPISODES = 10
MIN_RANKED_EPISODES = 50
ROWS_SHOWN = 10
_FREE_OPTIONS = {"task_type", "split", "tier", "reward_mode", "include_prompt", "episode_id"}


class Row(BaseModel, defer_build=True):
    """One run on one task and tier. An episode counts as 0 from its reset, so quitting cannot pay.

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

    def standing(self) -> tuple[bool, float]:
        """What rows are sorted by: first whether they are ranked, then their lower bound."""
        return self.started >= MIN_RANKED_EPISODES, lower_bound(self.total, self.started)

    def public(self, place: int) -> dict[str, Any]:
        ranked, bound = self.standing()
        return {
            "rank": place if ranked else None,
            "agent_name": self.agent_name,
            "score": rounded(self.total / self.started),
            "lower_bound": rounded(bound),
            "episodes": self.started,
            "unfinished": self.started - self.finished,
        }


class Leaders(BaseModel, defer_build=True):
    """Copies of one task and tier's best ranked rows, by key. Only better rows push them out."""

    format_version: int = SCOREBOARD_FORMAT
    rows: dict[str, Row] = {}

    @classmethod
    def parse(cls, stored: bytes | None) -> Self:
        return cls.model_validate_json(stored) if stored else cls()

    def admit(self, key: str, row: Row) -> None:
        held = self.rows.get(key)
        # Two workers may bring their copies in either order.
        if held is None or held.started + held.finished < row.started + row.finished:
            self.rows[key] = row
        self.rows = dict(nlargest(ROWS_SHOWN, self.rows.items(), lambda item: item[1].standing()))


class Scoreboard:
    def __init__(self, spec: AnySpec, store: SessionStore) -> None:
        self._spec, self._store = spec, store
        self._rows, self._log = f"rows:{spec.name}", f"log:{spec.name}"
        # Copies of rows with enough finished episodes, which a flood of new runs cannot push out.
        self._proven = f"proven:{spec.name}"
        self._leaders = f"leaders:{spec.name}"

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
        row = Row(
            token=new_token(),
            task=options.task_type,
            tier=options.tier,
            agent_name=agent_name or "anonymous",
            rules_version=self._spec.rules_version,
        )
        if proven := await self._store.read(self._proven, key):
            row = Row.model_validate_json(proven)
        else:
            row = (await self._leaders_of(row.task, row.tier)).rows.get(key, row)

        def edit(stored: bytes | None) -> bytes:
            nonlocal row
            row = Row.model_validate_json(stored) if stored else row
            return encode(row)

        await self._store.change(self._rows, key, edit)
        return row.token

    async def count(self, ticket: Ticket, score: float | None = None) -> None:
        """Add a start to the ticket's row, or, given its score, a finish."""
        if ticket.row is None:
            return
        read = self._store.read
        stored_before = await read(self._rows, ticket.row) or await read(self._proven, ticket.row)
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
        if row.finished >= MIN_LISTED_EPISODES:
            await self._store.change(self._proven, ticket.row, lambda _: encode(row))
        if row.started >= MIN_RANKED_EPISODES:
            await self._offer_to_leaders(ticket.row, row)

    async def _offer_to_leaders(self, key: str, row: Row) -> None:
        def edit(stored: bytes | None) -> bytes:
            leaders = Leaders.parse(stored)
            leaders.admit(key, row)
            return encode(leaders)

        await self._store.change(self._leaders, self._board_key(row.task, row.tier), edit)

    async def _leaders_of(self, task: str, tier: int) -> Leaders:
        return Leaders.parse(await self._store.read(self._leaders, self._board_key(task, tier)))

    def _board_key(self, task: str, tier: int) -> str:
        return f"{task}/{tier}/{self._spec.rules_version}"

    async def leaderboard(self, tier: int = 0) -> dict[str, list[dict[str, Any]]]:
        # A row may be in three places. Each is fresher than the one before, and overwrites it.
        board = {
            task.name: {
                row.token: row for row in (await self._leaders_of(task.name, tier)).rows.values()
            }
            for task in self._spec.at_tier(tier).tasks
        }
        stored = await self._store.read_all(self._proven) + await self._store.read_all(self._rows)
        return await off_loop(self._ranked, board, stored, tier)

    def _ranked(
        self, board: dict[str, dict[str, Row]], stored: list[bytes], tier: int
    ) -> dict[str, list[dict[str, Any]]]:
        for row in map(Row.model_validate_json, stored):
            current = row.rules_version == self._spec.rules_version and row.task in board
            if current and row.tier == tier and row.started >= MIN_LISTED_EPISODES:
                board[row.task][row.token] = row
        return {
            task: [
                row.public(place)
                for place, row in enumerate(nlargest(ROWS_SHOWN, rows.values(), Row.standing), 1)
            ]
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
        env, kinds = session.env, Counter[str]()
        for move, count in Counter(env.moves).items():
            kinds[self._kind(move)] += count
        entry = {
            "format_version": SCOREBOARD_FORMAT,
            "task": env.options.task_type,
            "tier": env.options.tier,
            "split": env.options.split,
            "agent_name": session.ticket.agent_name,
            "score": outcome.score,
            "success": outcome.success,
            "steps": len(env.moves),
            "actions": kinds,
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
