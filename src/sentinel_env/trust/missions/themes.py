"""The ids and wording that generated missions share."""

from functools import cache

from sentinel_env.core.wording import wording
from sentinel_env.trust.rules import DOMAINS, Domain

# data/work.yaml has ten kinds of work, each in four settings.
THEMES = 40


@cache
def numbered_ids(count: int) -> list[str]:
    return [f"T{index + 1:02d}" for index in range(count)]


@cache
def positions(count: int) -> dict[str, int]:
    return {name.lower(): index for index, name in enumerate(numbered_ids(count))}


@cache
def theme_wording(number: int) -> tuple[str, dict[Domain, list[str]]]:
    """A mission's description, and every phrase that its subtasks may use."""
    kinds = wording("sentinel_env.trust", "work")
    setting, kind_index = divmod(number, len(kinds))
    kind = kinds[kind_index]
    parts = kind["parts"]
    # The two lists' lengths are coprime, so walking both together visits every pair once.
    phrases = {
        domain: [
            kind[domain][turn % len(kind[domain])].format(parts[turn % len(parts)])
            for turn in range(len(kind[domain]) * len(parts))
        ]
        for domain in DOMAINS
    }
    return kind["mission"].format(kind["settings"][setting]), phrases
