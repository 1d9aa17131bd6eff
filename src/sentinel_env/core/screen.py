"""One step of an episode as a person sees it. A game describes it, and the dashboard draws it.

Every string is shown as text, never as markup.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal

from sentinel_env.core.models import ObservationT, Outcome

Tone = Literal["plain", "info", "good", "warn", "bad"]


@dataclass(frozen=True)
class Step(Generic[ObservationT]):
    """All that a screen is made from, which is only what the player has been sent.

    Attributes:
        seen: The observation.
        before: The one before it; None at the start.
        action: The move between them, as it was stored; empty at the start.
        outcome: How the episode ended, if it has.
    """

    seen: ObservationT
    before: ObservationT | None
    action: Mapping[str, Any]
    outcome: Outcome | None


@dataclass(frozen=True)
class Mark:
    """A word or two, as a coloured badge."""

    label: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Figure:
    """A number for the top of the page. With `of`, it is shown as a part of that whole."""

    label: str
    value: float
    of: int | None = None


@dataclass(frozen=True)
class Box:
    """One input of a form.

    Attributes:
        name: Its key in the form's values.
        label: What the player reads.
        help: A line under it.
        choices: The label of each value to choose from. With none, the player types.
        prose: Whether the text needs several lines.
        suggestions: Texts that one click puts in the box.
    """

    name: str
    label: str
    help: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    prose: bool = False
    suggestions: Sequence[str] = ()


@dataclass(frozen=True)
class Button:
    """A move. It sends `values`, with the boxes that it `needs` and those that it also `takes`.

    Attributes:
        label: What the player reads.
        values: What it always sends.
        needs: The boxes that must be filled in.
        takes: The boxes that may be.
        note: Its price, or its effect.
        closed: Why it cannot be played now, if it cannot.
        keeps: Whether the same decision is still open afterwards, so that the boxes stay filled.
    """

    label: str
    values: Mapping[str, str]
    needs: Sequence[str] = ()
    takes: Sequence[str] = ()
    note: str = ""
    closed: str = ""
    keeps: bool = False


@dataclass(frozen=True)
class Form:
    """The moves on offer."""

    buttons: Sequence[Button]
    boxes: Sequence[Box] = ()


@dataclass(frozen=True)
class Text:
    """A passage. `lead` is for the thing to judge, and `code` for a fixed-width font."""

    text: str
    style: Literal["plain", "lead", "code"] = "plain"
    kind: Literal["text"] = "text"


@dataclass(frozen=True)
class Table:
    """Rows of text and marks."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str | Mark]]
    kind: Literal["table"] = "table"


@dataclass(frozen=True)
class Line:
    """One message of a conversation. A `stressed` one is the one to answer or to judge."""

    speaker: str
    text: str
    stressed: bool = False


@dataclass(frozen=True)
class Talk:
    """A conversation, oldest first."""

    lines: Sequence[Line]
    kind: Literal["talk"] = "talk"


@dataclass(frozen=True)
class Chart:
    """A metric by the clock. Each point is (minutes from midnight, value)."""

    name: str
    unit: str
    points: Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Charts:
    """Charts side by side. Each has a line at every moment in `events`, which gives its name."""

    charts: Sequence[Chart]
    events: Mapping[str, float] = field(default_factory=dict)
    kind: Literal["charts"] = "charts"


@dataclass(frozen=True)
class Card:
    """One of several things to choose between, with the moves that concern it."""

    title: str
    note: str = ""
    marks: Sequence[Mark] = ()
    text: str = ""
    buttons: Sequence[Button] = ()


@dataclass(frozen=True)
class Cards:
    """Cards, one under another."""

    cards: Sequence[Card]
    kind: Literal["cards"] = "cards"


Part = Text | Table | Talk | Charts | Cards


@dataclass(frozen=True)
class Block:
    """Parts under a heading. Of a `folded` one, only the heading shows until it is opened."""

    title: str
    parts: Sequence[Part]
    marks: Sequence[Mark] = ()
    folded: bool = False


@dataclass(frozen=True)
class Feedback:
    """What became of the last move. `about` quotes or names what that move answered."""

    mark: Mark
    text: str = ""
    about: str = ""


@dataclass(frozen=True)
class Ending:
    """What happened, in a sentence. `verdict` replaces "Success" where that would mislead."""

    headline: str
    verdict: Mark | None = None
    sections: Sequence[Block] = ()


@dataclass(frozen=True)
class Screen:
    """What the page shows at one step.

    Attributes:
        guide: How to play, a paragraph at a time.
        figures: Where the episode stands.
        focus: What must be answered now. On a phone it comes before the moves.
        reference: What the player may need to look up. On a phone it comes after them.
        form: The moves on offer. Without it, they come from the tools' or the action's schema.
        feedback: What became of the last move.
        ending: What the finished episode came to.
    """

    guide: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    focus: Sequence[Block] = ()
    reference: Sequence[Block] = ()
    form: Form | None = None
    feedback: Feedback | None = None
    ending: Ending | None = None


def spaced(name: str) -> str:
    """Return a name such as `code_bug` as words."""
    return name.replace("_", " ")
