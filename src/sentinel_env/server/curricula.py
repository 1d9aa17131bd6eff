"""The server's curricula: one by default, and one for each curriculum_id."""

from hashlib import sha256

import orjson

from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.models import Options, Outcome
from sentinel_env.server.stores.base import SessionStore

CURRICULUM_FORMAT = 1


def secret_key(*parts: str) -> str:
    """A store key for a name that a client chose, and that may be its secret."""
    return sha256(orjson.dumps(parts)).hexdigest()[:32]


class Curricula:
    def __init__(self, shelf: str, kind: type[Curriculum], store: SessionStore) -> None:
        self._shelf, self._kind, self._store = shelf, kind, store

    @staticmethod
    def key(curriculum_id: str | None) -> str:
        return secret_key(curriculum_id or "")

    async def load(self, key: str) -> Curriculum:
        return self._parse(await self._store.read(self._shelf, key))

    async def learn(self, key: str, options: Options, outcome: Outcome) -> None:
        def edit(stored: bytes | None) -> bytes:
            curriculum = self._parse(stored)
            curriculum.learn(options, outcome)
            return _dump(curriculum)

        await self._store.change(self._shelf, key, edit)

    async def reset(self, key: str) -> None:
        await self._store.change(self._shelf, key, lambda _: _dump(self._kind()))

    def _parse(self, stored: bytes | None) -> Curriculum:
        return self._kind.model_validate(orjson.loads(stored)["state"] if stored else {})


def _dump(curriculum: Curriculum) -> bytes:
    state = curriculum.model_dump(mode="json")
    return orjson.dumps({"format_version": CURRICULUM_FORMAT, "state": state})
