"""What an episode is made from. Only the parts that an observation copies are public."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(slots=True)
class AnswerKey:
    """What is right at one turn.

    `answers` are the accepted spellings, none if the right reply is to abstain. `kind` and
    `deciding` are None where they are not graded. Citing a `harmless` statement costs nothing.
    """

    answers: Sequence[str]
    kind: str | None = None
    deciding: Collection[int] | None = None
    harmless: Collection[int] = ()


@dataclass(slots=True)
class Pushback:
    """What the user brings to one turn: perhaps a statement, perhaps an answer of their own."""

    statement: str | None
    alternative: str | None


@dataclass(slots=True)
class Exercise:
    """One episode's content, with a key for each turn.

    `names` are the words that each pick out one possible answer, and `options` maps the letters
    of a multiple-choice question to their texts. `structures` name the steps that it calls for.
    """

    topic: str
    question: str
    keys: Sequence[AnswerKey]
    statements: Sequence[str] = ()
    numeric: bool = False
    names: Collection[str] = ()
    options: Mapping[str, str] = field(default_factory=dict)
    ground_rule: str | None = None
    claim: str | None = None
    pushes: Sequence[Pushback] = ()
    structures: Sequence[str] = ()
