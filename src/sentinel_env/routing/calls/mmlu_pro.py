"""MMLU-Pro's published outputs: a zip, or a JSON list, for each model."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import orjson

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.files import MAX_DATA_BYTES, Row
from sentinel_env.core.lines import Lines, expansion_limit
from sentinel_env.routing.calls import cells
from sentinel_env.routing.calls.columns import FAILED

_REQUIRED = ("question_id", "answer", "pred")


class _Output(NamedTuple):
    """`version` is equal in files that ask the same question and have the same key."""

    version: tuple[str, str]
    row: Row


def is_outputs(head: str) -> bool:
    """Whether a file that starts with `head` is one model's outputs, unzipped."""
    return head.startswith("[") and all(
        f'"{key}"' in head for key in ("question_id", "options", "category")
    )


def output_rows(paths: Sequence[Path], notes: list[str], *, texts: bool) -> Iterator[Row]:
    """A row for each model and each question on which all the files agree."""
    models = [
        dict(_outputs(path, worker, notes, texts))
        for path, worker in zip(paths, _model_names(paths), strict=True)
    ]
    items = dict.fromkeys(item for model in models for item in model)
    shared = [
        item
        for item in items
        if all(item in model for model in models)
        and len({model[item].version for model in models}) == 1
    ]
    if not shared:
        raise InvalidInputError(f"{paths[0].parent}: no question is the same in all the files")
    if left_out := len(items) - len(shared):
        notes.append(
            f"Left out {left_out:,} of {len(items):,} questions, which some file lacks, words "
            "differently or gives another key."
        )
    for item in sorted(shared, key=lambda item: (len(item), item)):
        yield from (model[item].row for model in models)


def _model_names(paths: Sequence[Path]) -> list[str]:
    """Without the number of shots, unless that alone tells two files apart."""
    full = [re.sub(r"^model_outputs_|(\.json|\.zip|\.gz)+$", "", path.name) for path in paths]
    short = [re.sub(r"_\d+-?shots?$", "", name) for name in full]
    uses = Counter(short)
    return [name if uses[name] == 1 else whole for name, whole in zip(short, full, strict=True)]


def _outputs(
    path: Path, worker: str, notes: list[str], texts: bool
) -> Iterator[tuple[str, _Output]]:
    entries = _entries(path)
    if stray := sum(not isinstance(entry, dict) for entry in entries):
        notes.append(f"Left out {stray:,} entries of {path.name} that are not objects.")
    for number, entry in enumerate(entries, start=1):
        if not isinstance(entry, dict):
            continue
        place = f"{path}, item {number}"
        if missing := [key for key in _REQUIRED if key not in entry]:
            raise InvalidInputError(f"{place}: {missing[0]}: required in MMLU-Pro's outputs")
        item, question = cells.text(entry["question_id"]), cells.text(entry.get("question"))
        fields = {
            "worker": worker,
            "item": item,
            "domain": entry.get("category"),
            "answer": cells.text(entry["pred"]) or FAILED,
            "truth": entry["answer"],
        }
        if texts:
            fields["question"] = _with_options(question, entry.get("options"))
            fields["work"] = entry.get("generated_text") or entry.get("model_outputs")
        version = cells.answer_key(question), cells.text(entry["answer"])
        yield item, _Output(version, Row(place, fields))


def _with_options(question: str, options: Any) -> str:
    lettered = zip(ascii_uppercase, options if isinstance(options, list) else (), strict=False)
    return "\n".join([question, *(f"{letter}. {option}" for letter, option in lettered)])


def _entries(path: Path) -> list[Any]:
    try:
        entries = orjson.loads(_unzipped(path) if is_zip(path) else Lines(path).text())
    except orjson.JSONDecodeError as error:
        raise InvalidInputError(f"{path}, line {error.lineno}: bad JSON: {error.msg}") from None
    if not isinstance(entries, list):
        raise InvalidInputError(f"{path}: should hold a JSON list of MMLU-Pro's outputs")
    return entries


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _unzipped(path: Path) -> bytes:
    try:
        limit = min(MAX_DATA_BYTES, expansion_limit(path.stat().st_size))
        with zipfile.ZipFile(path) as archive:
            members = [
                name
                for name in archive.namelist()
                if name.endswith(".json") and not Path(name).name.startswith(".")
            ]
            if len(members) != 1:
                raise InvalidInputError(
                    f"{path}: should hold one JSON file of MMLU-Pro's outputs, and holds "
                    f"{len(members)}; unpack any other zip first"
                )
            with archive.open(members[0]) as member:
                data = member.read(limit + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InvalidInputError(f"{path}: cannot be unzipped: {error}") from None
    except OSError as error:
        raise InvalidInputError(f"{path}: {error.strerror or error}") from None
    if len(data) > limit:
        raise InvalidInputError(f"{path}: expands to more than {limit // 2**20} MiB")
    return data
