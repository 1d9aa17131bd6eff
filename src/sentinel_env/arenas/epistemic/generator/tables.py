"""The arena's wording tables."""

from collections.abc import Sequence
from typing import Any

from sentinel_env.core.wording import wording

NUMBER_WORDS = ("none", "one", "two", "three", "four", "five")


def table(name: str, split: str) -> Any:
    return wording("sentinel_env.arenas.epistemic", name)[split]


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
