"""The arena's wording tables."""

from typing import Any

from sentinel_env.core.wording import wording

NUMBER_WORDS = ("none", "one", "two", "three", "four", "five")


def table(name: str, split: str) -> Any:
    return wording("sentinel_env.arenas.epistemic", name)[split]
