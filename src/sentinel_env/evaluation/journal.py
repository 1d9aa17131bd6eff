"""The file that an evaluation saves its episodes to, and resumes from."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import orjson

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.record import EpisodeRecord, parse_record
from sentinel_env.evaluation.runs import Run

_RECORD_START = b'{"format_version":'


def _identity(*facts: Any, options: dict[str, Any]) -> str:
    if options.get("adaptive"):
        options = {name: value for name, value in options.items() if name != "difficulty_profile"}
    return orjson.dumps([facts, options], option=orjson.OPT_SORT_KEYS).decode()


def saved_episodes(path: Path, runs: Sequence[Run]) -> list[list[EpisodeRecord]]:
    """Each run's leading episodes that the file holds. A line that was cut off is dropped."""
    found: dict[tuple[str, int], EpisodeRecord] = {}
    with path.open("a+b") as file:
        file.seek(0)
        for number, line in enumerate(file, start=1):
            place = f"{path}, line {number}"
            if not line.endswith(b"\n") and _RECORD_START.startswith(line[: len(_RECORD_START)]):
                file.truncate(file.tell() - len(line))
            elif line.strip():
                try:
                    each = parse_record(orjson.loads(line), place)
                except orjson.JSONDecodeError:
                    raise InvalidInputError(f"{place}: not a line that --save wrote") from None
                facts = (
                    each.env,
                    each.rules_version,
                    each.rules_name,
                    each.data_digest,
                    each.policy,
                )
                found[_identity(*facts, options=each.options), each.seed] = each
    return [_leading(run, found) for run in runs]


def _leading(run: Run, found: dict[tuple[str, int], EpisodeRecord]) -> list[EpisodeRecord]:
    spec = run.spec
    facts = (spec.name, spec.rules_version, spec.rules.name, spec.data_digest, run.policy.name)
    key = _identity(*facts, options=spec.parse_options(run.episode_options(0)).stored())
    return [found[key, seed] for seed in takewhile(lambda seed: (key, seed) in found, run.seeds)]
