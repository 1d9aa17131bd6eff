"""The arena's wording tables, and reading a sentence back through the template that made it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from string import Formatter
from typing import Any

from sentinel_env.core.models import SPLITS
from sentinel_env.core.wording import wording


def table(name: str, split: str) -> Any:
    return wording("sentinel_env.arenas.epistemic", name)[split]


def both_splits(name: str) -> Iterator[Any]:
    return (table(name, split) for split in SPLITS)


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


@cache
def pattern(template: str) -> re.Pattern[str]:
    """Matches what `template` can be filled to say. Slots are bounded, so that matching is too."""
    parts, seen = [], set()
    for literal, slot, _, _ in Formatter().parse(template):
        parts.append(re.escape(literal))
        if slot:
            parts.append(f"(?P={slot})" if slot in seen else f"(?P<{slot}>.{{1,200}}?)")
            seen.add(slot)
    return re.compile("".join(parts), re.IGNORECASE)


def read_slots(text: str, templates: Iterable[str]) -> dict[str, str] | None:
    """The slots of the first template that fits."""
    for template in templates:
        if found := pattern(template).fullmatch(text):
            return found.groupdict()
    return None
