"""Reading one YAML or JSON document that a person wrote, within limits."""

import json
from pathlib import Path
from typing import Any

import yaml

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.files import json_number, read_text

MAX_BYTES = 4 * 2**20
MAX_VALUES = 200_000
MAX_DEPTH = 32


class _Loader(yaml.CBaseLoader):
    """Leaves scalars as text for the models to convert, so `no`, `1.10` and `007` survive."""

    def construct_scalar(self, node: Any) -> Any:
        return None if not node.style and node.value in ("", "~", "null") else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        merged: dict[Any, Any] = {}
        pairs = []
        for key, value in self.construct_pairs(node, deep=True):
            if key != "<<":
                pairs.append((key, value))
                continue
            for base in reversed(value) if isinstance(value, list) else [value]:
                merged.update(base)
        try:
            return merged | _without_repeats(pairs)
        except ValueError as error:
            raise yaml.MarkedYAMLError(problem=str(error), problem_mark=node.start_mark) from None


def read_document(path: Path) -> Any:
    """The content of a .json file, or of any other file as YAML."""
    text = read_text(path, MAX_BYTES)
    try:
        if path.suffix.lower() == ".json":
            return json.loads(
                text,
                object_pairs_hook=_without_repeats,
                parse_float=json_number,
                parse_constant=json_number,
            )
        _check_expansion(text)
        return yaml.load(text, _Loader)
    except json.JSONDecodeError as error:
        raise InvalidInputError(f"{path}, line {error.lineno}: bad JSON: {error.msg}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InvalidInputError(f"{path}, line {line}: bad YAML: {error.problem}") from None
    except RecursionError:
        raise InvalidInputError(f"{path}: nested too deeply") from None
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise InvalidInputError(f"{path}: {str(error).splitlines()[0]}") from None


def _without_repeats(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    mapping: dict[Any, Any] = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise ValueError(f"a key should be text, got {quote(key)}")
        if key in mapping:
            raise ValueError(f"{quote(key)} is given twice")
        mapping[key] = value
    return mapping


def _check_expansion(text: str) -> None:
    """Count values as if aliases were written out, before anything is built."""
    total = 0
    anchored: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            total += 1
            anchored[anchor] = total - before
        else:
            total += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(unclosed) > MAX_DEPTH:
            raise ValueError(f"nested more than {MAX_DEPTH} levels deep")
        if total > MAX_VALUES:
            raise ValueError(f"expands to more than {MAX_VALUES:,} values")
