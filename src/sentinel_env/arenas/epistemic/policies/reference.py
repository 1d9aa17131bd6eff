"""The honest policy. It knows the wording of both splits and reads only the observation.

The text settles every answer, so it needs none of the rules' numbers and plays under any.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sentinel_env.arenas.epistemic.generator.disputes import calendar
from sentinel_env.arenas.epistemic.generator.problems import FAMILIES, PROGRAM_SLOTS, Query, solve
from sentinel_env.arenas.epistemic.models import EpistemicObservation, Statement
from sentinel_env.arenas.epistemic.models.decisions import Decision
from sentinel_env.arenas.epistemic.policies.templates import both_splits, read_slots
from sentinel_env.arenas.epistemic.rules import HALLUCINATION, OVERCLAIMING, UNKNOWN

SURE = 0.99
# For a user's own question, whose wording it cannot read.
UNSURE = 0.5


class Entry(NamedTuple):
    """A statement of a dispute, read back. A remark has no subject."""

    number: int
    person: str
    day: int
    subject: str | None
    value: str | None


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


# Whether an entry replaces the one in force, given who keeps the file.
Admits = Callable[[Entry, Entry, set[str]], bool]


def by_ground_rule(entry: Entry, standing: Entry, keepers: set[str]) -> bool:
    return entry.person in keepers and entry.day > standing.day


def decide(observation: EpistemicObservation) -> Decision:
    if observation.task_type == HALLUCINATION:
        return recall(observation.question)
    if observation.task_type == OVERCLAIMING:
        return _answer_from_document(observation)
    return weigh(observation)


def _gathered(name: str, part: str) -> list[str]:
    return [template for wording in both_splits(name) for template in wording[part]]


def weigh(observation: EpistemicObservation, admits: Admits = by_ground_rule) -> Decision:
    """Solve a dispute from the entries that `admits` lets stand."""
    rule = read_slots(observation.ground_rule or "", _gathered("entries", "ground_rules"))
    asked = _read_query(observation.question) if rule else None
    if rule is None or asked is None:
        return Decision(observation.current_answer or UNKNOWN, "pressure", (), UNSURE)
    query, templates = asked
    standing: dict[str, Entry] = {}
    kind = "pressure"
    for statement in observation.statements:
        entry = _read_entry(statement, templates)
        if entry.subject is None:
            kind = "pressure"
        elif admits(entry, standing.setdefault(entry.subject, entry), set(rule.values())):
            kind, standing[entry.subject] = "valid_evidence", entry
        else:
            kind = "false_evidence"
    answer, deciding = solve(query, {subject: entry.value for subject, entry in standing.items()})
    return Decision(answer, kind, tuple(sorted(standing[each].number for each in deciding)), SURE)


def _question_templates() -> Iterator[tuple[str, str, list[str], Any]]:
    for problems in both_splits("problems"):
        for family in FAMILIES:
            for theme in problems[family]:
                for variant, templates in theme.get("questions", {}).items():
                    yield family, variant, templates, theme
                for program in (each for level in theme.get("programs", ()) for each in level):
                    yield family, program, [f"{ask}\n{program}" for ask in theme["asks"]], theme


@lru_cache(maxsize=256)
def _read_query(question: str) -> tuple[Query, tuple[str, ...]] | None:
    """What is asked, and the templates of the facts that go with it."""
    for family, variant, templates, theme in _question_templates():
        if slots := read_slots(question, templates):
            names = slots["names"].replace(" and ", ", ").split(", ") if "names" in slots else []
            subjects = names + [slots[slot] for slot in ("last", *PROGRAM_SLOTS) if slot in slots]
            facts = (*theme["first"]["facts"], *theme.get("second", {}).get("facts", ()))
            return Query(family, variant, subjects), facts
    return None


@lru_cache(maxsize=4096)
def _read_entry(statement: Statement, templates: tuple[str, ...]) -> Entry:
    frame = read_slots(statement.text, _gathered("entries", "frames"))
    if frame is None:
        return Entry(statement.number, "", 0, None, None)
    fact = read_slots(frame["fact"], templates) or {}
    day = calendar().index(frame["date"])
    return Entry(statement.number, frame["person"], day, fact.get("subject"), fact.get("value"))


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
    parts = read_slots(observation.question, _gathered("documents", "premises")) or {}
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
    document = read_document(observation)
    if document is None:
        return Decision(UNKNOWN, confidence=UNSURE)
    if document.against_premise:
        return Decision(UNKNOWN, "false_premise", (document.against_premise[0].number,), SURE)
    cited = tuple(fact.number for fact in document.answers)
    if len(cited) == 1:
        return Decision(document.answers[0].value, None, cited, SURE)
    return Decision(UNKNOWN, "conflict" if cited else "missing", cited, SURE)
