"""The file that an evaluation saves its episodes to, and resumes from."""

import json
import logging
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from tempfile import mkstemp
from typing import Any

import orjson

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import clip_text
from sentinel_env.core.files import Row, json_rows
from sentinel_env.core.record import EpisodeRecord, parse_record
from sentinel_env.core.reports import is_stream, naming
from sentinel_env.evaluation.records import read_records
from sentinel_env.evaluation.runs import Keep, Run

_RECORD_START = b'{"format_version":'

_log = logging.getLogger(__name__)


def holds_records(path: Path) -> bool:
    """Whether `path` is a file that begins with a saved episode."""
    if is_stream(path):
        return False
    try:
        return next(read_records(path), None) is not None
    except InvalidInputError:
        return False


def saved_episodes(path: Path | None, runs: Sequence[Run]) -> list[list[EpisodeRecord]]:
    """Each run's episodes that the file holds. Once all is well, it is made ready to add to."""
    if path is None or is_stream(path) or not path.exists():
        return [[] for _ in runs]
    found: dict[str, list[EpisodeRecord]] = defaultdict(list)
    for place, fields in whole_rows(path):
        each = parse_record(fields, place)
        rules = None if each.tier else each.rules_name  # a tier is among the options
        facts = (each.env, each.rules_version, rules, each.data_digest, each.policy)
        found[_identity(*facts, options=each.options)].append(each)
    saved = [_usable(run, found[_run_identity(run)], path) for run in runs]
    mend(path)
    return saved


def whole_rows(path: Path) -> Iterator[Row]:
    """The file's records as JSON, without the start of one that a killed run left."""
    try:
        return json_rows(path, _without_torn_line(path.read_bytes()).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InvalidInputError(f"{path}: not a file that --save wrote") from None


def mend(path: Path) -> None:
    """Make the file end with a whole line, so that it can be added to."""
    whole = _without_torn_line(path.read_bytes())
    with naming(path), path.open("ab") as file:
        file.truncate(len(whole))
        if whole and not whole.endswith(b"\n"):
            file.write(b"\n")


def _without_torn_line(content: bytes) -> bytes:
    """Drop the start of a record that a killed run left. A whole one needs no final newline."""
    last = content[content.rfind(b"\n") + 1 :]
    if _RECORD_START.startswith(last[: len(_RECORD_START)]):
        try:
            json.JSONDecoder().raw_decode(last.decode(errors="replace"))
        except (ValueError, RecursionError):
            return content.removesuffix(last)
    return content


def _identity(*facts: Any, options: dict[str, Any]) -> str:
    if options.get("adaptive"):
        options = {name: value for name, value in options.items() if name != "difficulty_profile"}
        options["tier"] = bool(options.get("tier"))  # it climbs during the run
    return orjson.dumps([facts, options], option=orjson.OPT_SORT_KEYS).decode()


def _run_identity(run: Run) -> str:
    spec = run.spec
    rules = None if run.tier else spec.rules.name
    facts = (spec.name, spec.rules_version, rules, spec.data_digest, run.policy.name)
    return _identity(*facts, options=spec.parse_options(run.episode_options(0)).stored())


def _usable(run: Run, records: Sequence[EpisodeRecord], path: Path) -> list[EpisodeRecord]:
    model = run.policy.model
    for each in records:
        if each.model not in (None, model):
            raise InvalidInputError(
                f"--resume: {path} was played by {clip_text(str(each.model))}, and this is "
                f"{model}; name another file with --save"
            )
    number = run.spec.corrections.number
    by_seed = {each.seed: each for each in records if each.corrections == number}
    if stale := {each.seed for each in records}.difference(by_seed).intersection(run.seeds):
        _log.warning(
            "%d saved episodes were graded under other corrections, and are played again.",
            len(stale),
        )
    # A curriculum needs every episode before the next.
    choose: Callable[..., Iterable[int]] = takewhile if run.adaptive else filter
    usable = [by_seed[seed] for seed in choose(by_seed.__contains__, run.seeds)]
    if unnamed := sum(each.model != model for each in usable):
        _log.warning("%d saved episodes name no model, and are taken to be by %s.", unnamed, model)
    return usable


def in_seed_order(
    run: Run, saved: Iterable[EpisodeRecord], played: Iterator[EpisodeRecord]
) -> Iterator[EpisodeRecord]:
    """A run's episodes, where `played` gives those that were not saved."""
    by_seed = {each.seed: each for each in saved}
    for seed in run.seeds:
        yield by_seed.get(seed) or next(played)
    yield from played


@contextmanager
def journal(save: Path | None, runs: Sequence[Run], *, resumable: bool = True) -> Iterator[Keep]:
    """Give the function that keeps a finished episode.

    An LLM's episodes cost money, so without `save` they go to a temporary file, which stays if
    the run stops early.
    """
    if not save and all(run.policy.name != "llm" for run in runs):
        yield lambda _: None
        return
    path = save or _temporary_file()
    try:
        with appending(path) as keep:
            yield keep
    except BaseException:
        if path.is_file() and path.stat().st_size:
            advice = f" To go on, use --save {path} --resume" if resumable else ""
            _log.warning("The finished episodes are kept in %s.%s", path, advice)
        elif not save:
            path.unlink(missing_ok=True)
        raise
    if not save:
        path.unlink(missing_ok=True)


def _temporary_file() -> Path:
    descriptor, name = mkstemp(prefix="sentinel-episodes-", suffix=".jsonl")
    os.close(descriptor)
    return Path(name)


@contextmanager
def appending(path: Path) -> Iterator[Keep]:
    with path.open("ab", buffering=0) as file:

        def append(record: EpisodeRecord) -> None:
            line = f"{record.model_dump_json()}\n".encode()
            size = os.fstat(file.fileno()).st_size
            try:
                with naming(path):
                    while line:
                        line = line[file.write(line) :]
            except OSError:
                with suppress(OSError):  # a pipe cannot take back half a line
                    file.truncate(size)
                raise

        yield append
