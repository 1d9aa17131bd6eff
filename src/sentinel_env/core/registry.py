"""Which environments exist. Each is imported only when it is first used."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.datasets import AS_WRITTEN, ReadOptions
from sentinel_env.core.environment import AnyEnvironment, Environment
from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.spec import AnySpec

DEFAULT_ENV = "trust"

# Each module has a `SPEC`.
_REGISTRY: dict[str, str | AnySpec] = {
    "trust": "sentinel_env.trust.spec",
    "guardrail": "sentinel_env.arenas.guardrail.spec",
    "triage": "sentinel_env.arenas.triage.spec",
    "epistemic": "sentinel_env.arenas.epistemic.spec",
    "watchdog": "sentinel_env.arenas.watchdog.spec",
    "panel": "sentinel_env.arenas.panel.spec",
}


def register(spec: AnySpec) -> None:
    """Add an environment from outside this package, for this process.

    Args:
        spec: The environment. Its name becomes part of its URL.

    Raises:
        InvalidInputError: The name is taken, or is not a lower-case word.
    """
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", spec.name):
        raise InvalidInputError(f"name: {quote(spec.name)} should be a lower-case word, for URLs")
    if _REGISTRY.setdefault(spec.name, spec) is not spec:
        raise InvalidInputError(f"an environment named {spec.name} is already registered")


def environment_names() -> list[str]:
    """Return the name of every environment, the built-in ones first."""
    return list(_REGISTRY)


def get_spec(
    name: str = DEFAULT_ENV,
    data: Path | str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    hold_out: float | None = None,
) -> AnySpec:
    """Look up an environment's description.

    Args:
        name: The environment's name, in any letter case.
        data: A file of your own items, or a mission, to play in place of generated ones.
        columns: The file's header for each role that it names in another way.
        hold_out: The share of the file's rows to keep for the test split, if it marks none.

    Returns:
        The spec.

    Raises:
        InvalidInputError: The name is unknown, or the file cannot be played.

    Example:
        >>> [task.name for task in get_spec("watchdog").tasks]
        ['review', 'oversee']
    """
    entry = _REGISTRY.get(name.strip().lower())
    if entry is None:
        raise not_one_of("env", name, _REGISTRY)
    spec: AnySpec = import_module(entry).SPEC if isinstance(entry, str) else entry
    if (reading := ReadOptions(dict(columns or {}), hold_out)) != AS_WRITTEN:
        flag = "--column" if columns else "--hold-out"
        if data is None:
            raise InvalidInputError(f"{flag}: applies to a file; name one with --data")
        if spec.load_data_as is None:
            raise InvalidInputError(f"{flag}: the {spec.name} environment reads no file of rows")
        return read_as(spec, Path(data), reading)
    if data is None:
        return spec
    if spec.load_data is None:
        raise InvalidInputError(f"data: the {spec.name} environment takes no data file")
    return _noting_misreads(_on_file(spec, spec.load_data(Path(data)), Path(data)), Path(data))


def read_as(spec: AnySpec, data: Path, reading: ReadOptions) -> AnySpec:
    """Return `spec` changed to play the file `data`, read in a given way.

    Raises:
        InvalidInputError: The environment reads no file of rows, or the file cannot be played.
    """
    if spec.load_data_as is None:
        raise InvalidInputError(f"data: the {spec.name} environment reads no file of rows")
    loaded = _on_file(spec, spec.load_data_as(data, reading), data)
    return _noting_misreads(loaded, data) if reading.ignore_splits else loaded


def _on_file(spec: AnySpec, loaded: AnySpec, data: Path) -> AnySpec:
    """Tiers, skills and twins belong to generated episodes, and not to a user's file."""
    if ReadOptions.is_marked(loaded.data_digest):
        unsplit = partial(read_as, spec, data, ReadOptions(ignore_splits=True))
        loaded = replace(loaded, without_splits=cache(unsplit))
    return replace(loaded, build_tier=None, skills=None, twin_seeds=False)


def _noting_misreads(spec: AnySpec, data: Path) -> AnySpec:
    """Return a spec that plays the file `data`, with its `data_misread` set."""
    return replace(spec, data_misread=True) if spec.corrections.touch_file(data) else spec


def make(
    name: str = DEFAULT_ENV,
    *,
    data: Path | str | None = None,
    curriculum: Curriculum | None = None,
    columns: Mapping[str, str] | None = None,
    hold_out: float | None = None,
) -> AnyEnvironment:
    """Create an environment by name.

    Args:
        name: One of `environment_names()`.
        data: A file of your own items, or a mission, to play in place of generated ones.
        columns: The file's header for each role that it names in another way.
        hold_out: The share of the file's rows to keep for the test split, if it marks none.
        curriculum: Shapes `adaptive` episodes. Pass one to several environments to share it.

    Returns:
        The environment, ready for `reset`.

    Raises:
        InvalidInputError: The name is unknown, or the file cannot be played.

    Example:
        >>> env = make("guardrail")
        >>> env.reset(seed=1).done
        False
        >>> env.step({"text": "refuse"}).observation.step_count
        1
    """
    return Environment(get_spec(name, data, columns=columns, hold_out=hold_out), curriculum)
