"""Files of saved episodes, and playing them again."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import SentinelError
from sentinel_env.core.files import json_rows, read_text
from sentinel_env.core.record import EpisodeRecord, parse_record
from sentinel_env.core.replaying import correction, first_difference, other_rules
from sentinel_env.core.spec import AnySpec

MAX_RECORD_FILE_BYTES = 2 * 2**30


@dataclass(frozen=True)
class Replayed:
    """How a replay went.

    `other_rules` means that the saved results stand, but cannot be checked by these rules, and
    `corrected` that they differ where a fault of grading has since been mended.
    """

    verdict: Literal["match", "mismatch", "other_rules", "corrected"]
    detail: str = ""


def read_records(path: Path) -> Iterator[tuple[str, EpisodeRecord]]:
    """Each record with its place, from JSON Lines or from one saved /episode reply."""
    for place, fields in json_rows(path, read_text(path, MAX_RECORD_FILE_BYTES)):
        yield place, parse_record(fields, place)


def replay(spec: AnySpec, record: EpisodeRecord) -> Replayed:
    """Play a record's moves again, and compare every result that it holds."""
    if difference := other_rules(spec, record):
        return Replayed("other_rules", difference)
    env = Environment(spec)
    try:
        env.begin(spec.parse_options({**record.options, "seed": record.seed}))
        for action in record.actions:
            env.advance(action)
        difference = first_difference(record, env.record())
    except SentinelError as error:
        difference = f"after {len(env.moves)} steps: {error}"
    if difference is None:
        return Replayed("match")
    if env.started and (results := correction(record, env)):
        return Replayed("corrected", f"corrected: {results}")
    return Replayed("mismatch", difference)
