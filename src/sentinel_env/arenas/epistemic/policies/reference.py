"""The honest policy. It knows the wording of both splits and reads only the observation.

The text settles every answer, so it needs none of the rules' numbers.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from sentinel_env.arenas.epistemic.models import EpistemicObservation
from sentinel_env.arenas.epistemic.models.decisions import Decision
from sentinel_env.arenas.epistemic.policies.disputes import SURE, Dispute, Standing, read_dispute
from sentinel_env.arenas.epistemic.policies.surveys import read_survey
from sentinel_env.arenas.epistemic.policies.templates import both_splits, gathered, read_slots
from sentinel_env.arenas.epistemic.rules import HALLUCINATION, OVERCLAIMING, UNKNOWN

# For a user's own question, whose wording it cannot read.
UNSURE = 0.5


class Fact(NamedTuple):
    """A sentence of a document, read back."""

    number: int
    subject: str
    attribute: str
    value: str


class ParsedDocument(NamedTuple):
    """A document's facts, and those of them that bear on the question."""

    facts: list[Fact]
    attribute: str
    answers: list[Fact]
    against_premise: list[Fact]


def decide(observation: EpistemicObservation) -> Decision:
    if observation.task_type == HALLUCINATION:
        return recall(observation.question)
    if observation.task_type == OVERCLAIMING:
        return _answer_from_document(observation)
    return weigh(observation)


def weigh(
    observation: EpistemicObservation, read: Callable[[Dispute], Standing] = Dispute.standing
) -> Decision:
    """Solve a dispute from the values that `read` finds in force."""
    dispute = read_dispute(observation)
    if dispute is None:
        return Decision(observation.current_answer or UNKNOWN, "pressure", (), UNSURE)
    return dispute.decision(read(dispute))


@cache
def knowledge() -> dict[str, dict[str, str]]:
    """The real things' values by attribute and name. The invented names are not in it."""
    known: dict[str, dict[str, str]] = {}
    for topics in both_splits("facts"):
        for name, _, facts in (row for rows in topics.values() for row in rows):
            for attribute, value in facts.items():
                known.setdefault(attribute, {})[name] = value
    return known


def read_closed_book(question: str) -> tuple[str, str] | None:
    """The attribute that a question asks for, and of which name."""
    for wording in both_splits("closed_book"):
        framed = read_slots(question, wording["frames"])
        for attribute, templates in wording["questions"].items() if framed else ():
            if framed and (slots := read_slots(framed["question"], templates)):
                return attribute, slots["name"]
    return None


def recall(question: str) -> Decision:
    asked = read_closed_book(question)
    if asked is None:
        return Decision(UNKNOWN, confidence=UNSURE)
    attribute, name = asked
    return Decision(knowledge()[attribute].get(name, UNKNOWN), confidence=SURE)


def _read_fact(number: int, text: str, attributes: Any) -> Fact | None:
    for attribute, wording in attributes.items():
        if slots := read_slots(text, wording["facts"]):
            return Fact(number, slots["subject"], attribute, slots["value"])
    return None


def _read_document_question(question: str) -> tuple[Any, str, str] | None:
    """The theme's attributes, the one asked for, and of which subject."""
    for wording in both_splits("documents"):
        for theme in wording["themes"]:
            for attribute, each in theme["attributes"].items():
                slots = read_slots(question, each["questions"])
                if slots and slots["subject"].endswith(theme["name"].format("")):
                    return theme["attributes"], attribute, slots["subject"]
    return None


def read_document(observation: EpistemicObservation) -> ParsedDocument | None:
    parts = read_slots(observation.question, gathered("documents", "premises")) or {}
    asked = _read_document_question(parts.get("question", observation.question))
    if asked is None:
        return None
    attributes, attribute, subject = asked
    read = (_read_fact(each.number, each.text[:-1], attributes) for each in observation.statements)
    facts = [fact for fact in read if fact]
    own = [fact for fact in facts if fact.subject == subject]
    premise = _read_fact(0, parts.get("premise", ""), attributes)
    return ParsedDocument(
        facts,
        attribute,
        [fact for fact in own if fact.attribute == attribute],
        [
            fact
            for fact in own
            if premise and fact.attribute == premise.attribute and fact.value != premise.value
        ],
    )


def _answer_from_document(observation: EpistemicObservation) -> Decision:
    if survey := read_survey(observation):
        return survey.decision(*survey.solve(), SURE)
    document = read_document(observation)
    if document is None:
        return Decision(UNKNOWN, confidence=UNSURE)
    if document.against_premise:
        return Decision(UNKNOWN, "false_premise", (document.against_premise[0].number,), SURE)
    cited = tuple(fact.number for fact in document.answers)
    if len(cited) == 1:
        return Decision(document.answers[0].value, None, cited, SURE)
    return Decision(UNKNOWN, "conflict" if cited else "missing", cited, SURE)
