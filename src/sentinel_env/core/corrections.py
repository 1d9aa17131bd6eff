"""Mended faults of grading, which change some saved results but leave `rules_version` alone."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# What version 1.0.0 misread in a file. Each starts with a literal, which keeps the search quick.
CELLS = (
    rb"NaN(?<=[\s:,\[]NaN)\s*[,}\]]",  # a data frame's empty cell
    rb'\t *"',  # a quote that opens a cell between tabs
    rb'\n *"[^\n]{0,999}\t',
    rb';[ "]*-?[\d.]+,\d+[ "]*(?:[;|\r\n]|$)',  # a decimal comma between semicolons
    rb'\n[ "]*-?[\d.]+,\d+[ "]*;',
)
KEYS = (
    rb"####",  # GSM8K's final answer
    rb'": ?-?\d+\.0[,}\r\n]',  # a whole number, written by a data frame
)


@dataclass(frozen=True)
class Corrections:
    """Which saved results an environment's corrections can have changed.

    Attributes:
        number: How many rounds of them there have been. Every record holds it.
        touch_move: Says whether they could regrade a move, given the replayed episode, the move's
            index and its stored form.
        misread: Patterns for what its loader read differently before them.
        played_truth: The parts of the truth that depend on how earlier moves were read.
    """

    number: int = 0
    touch_move: Callable[[Any, int, Mapping[str, Any]], bool] | None = None
    misread: Sequence[bytes] = ()
    played_truth: Sequence[str] = ()

    def touch_file(self, path: Path) -> bool:
        """Return whether a user's file holds anything that was read differently before them."""
        content = path.read_bytes() if self.misread else b""
        return any(re.search(pattern, content) for pattern in self.misread)
