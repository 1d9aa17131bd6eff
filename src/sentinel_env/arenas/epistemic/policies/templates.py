"""Reading a sentence back through the template that made it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from sentinel_env.arenas.epistemic.generator.tables import table
from sentinel_env.core.models import SPLITS
from sentinel_env.core.wording import template_pattern


def both_splits(name: str) -> Iterator[Any]:
    return (table(name, split) for split in SPLITS)


@cache
def gathered(name: str, part: str) -> list[Any]:
    """One list of a table, from both splits."""
    return [each for wording in both_splits(name) for each in wording[part]]


def unlisted(listing: str) -> list[str]:
    return listing.replace(" and ", ", ").split(", ")


@cache
def _pattern(template: str) -> re.Pattern[str]:
    # Slots are bounded, so that the time to match a user's long text is too.
    return re.compile(template_pattern(template, lambda _: ".{1,200}?"), re.IGNORECASE)


def read_slots(text: str, templates: Iterable[str]) -> dict[str, str] | None:
    """The slots of the first template that fits."""
    for template in templates:
        if found := _pattern(template).fullmatch(text):
            return found.groupdict()
    return None
