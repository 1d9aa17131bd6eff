"""What a prompt says, in parts, so that a conversation can say each part only once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sentinel_env.core.models import Observation


@dataclass(frozen=True, slots=True)
class Section:
    """Lines that belong together. A line is said when its key is new or its text has changed.

    Attributes:
        lines: Each line, or None, by what it is about. An event is keyed by its step, so that
            a repeat is said.
        heading: Stands above the lines that are said.
        closing: Stands below them.
        separator: Stands between them.
        gone: Introduces the keys that have left. Without it, they leave unmentioned.
    """

    lines: Mapping[Any, str | None]
    heading: str = ""
    closing: str = ""
    separator: str = "\n"
    gone: str = ""

    def since(self, told: Mapping[Any, str | None]) -> str:
        """Return what a reader who knows the lines `told` still lacks."""
        lines = self.lines.items()
        fresh = [line for key, line in lines if line is not None and line != told.get(key)]
        parts = [self.heading, self.separator.join(fresh), self.closing] if fresh else []
        if self.gone and (left := [str(key) for key in told if key not in self.lines]):
            parts.append(f"{self.gone}: {', '.join(left)}")
        return "\n".join(filter(None, parts))


@dataclass(frozen=True, slots=True)
class Scene:
    """All that the stand-alone prompt says at one moment.

    Attributes:
        rules: What holds for the whole episode, with the form of a reply.
        sections: What may change. Every scene of an episode has the same ones, in the same order.
        independent: Whether every scene is a problem of its own, which earlier ones do not bear on.
    """

    rules: str
    sections: Sequence[Section]
    independent: bool = False

    def since(self, earlier: "Scene | None") -> str:
        """Return what has changed since the scene `earlier`, or everything if that is None."""
        parts = (
            section.since(earlier.sections[place].lines if earlier else {})
            for place, section in enumerate(self.sections)
        )
        return "\n\n".join(filter(None, parts))


def wasted_reply(observation: Observation) -> Section:
    """Return the section on a wasted reply. A run of them with one cause is told the cause once."""
    error = observation.last_action_error
    lines = {observation.step_count: error and "Your last reply was wasted", "cause": error}
    return Section(lines, separator=": ")
