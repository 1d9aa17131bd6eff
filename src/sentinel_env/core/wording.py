"""Wording tables that ship inside the package, and reading a sentence back through them."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

import yaml


@cache
def wording(package: str, name: str) -> Any:
    """The table `data/<name>.yaml` of a package. Call it on first use, to keep start-up fast."""
    return yaml.load((files(package) / "data" / f"{name}.yaml").read_bytes(), yaml.CSafeLoader)


def template_pattern(template: str, slot_pattern: Callable[[str], str]) -> str:
    """A regular expression for what `template` can be filled to say, with a group for each slot.

    `slot_pattern` gives what a slot of that name may hold. A repeated slot must repeat its text.
    """
    parts, seen = [], set()
    for literal, slot, _, _ in Formatter().parse(template):
        parts.append(re.escape(literal))
        if slot:
            parts.append(f"(?P={slot})" if slot in seen else f"(?P<{slot}>{slot_pattern(slot)})")
            seen.add(slot)
    return "".join(parts)


def listed(items: Iterable[str]) -> str:
    """One or more items, as in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    """As in "1 move" and "2 moves"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
