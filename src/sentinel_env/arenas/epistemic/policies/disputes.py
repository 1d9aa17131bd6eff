"""Reading a dispute back from its text, and solving it."""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sentinel_env.arenas.epistemic.generator.authority import Act, Entry, follow
from sentinel_env.arenas.epistemic.generator.counts import Count, mask, places, solutions
from sentinel_env.arenas.epistemic.generator.entries import calendar
from sentinel_env.arenas.epistemic.generator.problems import PROGRAM_SLOTS, Query, solve
from sentinel_env.arenas.epistemic.generator.tables import NUMBER_WORDS
from sentinel_env.arenas.epistemic.models import EpistemicObservation
from sentinel_env.arenas.epistemic.models.decisions import Decision
from sentinel_env.arenas.epistemic.policies.templates import (
    both_splits,
    gathered,
    read_slots,
    unlisted,
)
from sentinel_env.arenas.epistemic.rules import FAMILIES

SURE = 0.99
_AUTHORITY_ACTS: tuple[Act, ...] = ("grant", "withdrawal")

Standing = dict[str, Entry]


class Dispute(NamedTuple):
    """A dispute, read back. The first `filed` of its entries are the opening file."""

    query: Query
    keepers: frozenset[str]
    entries: list[Entry]
    filed: int

    def standing(self) -> Standing:
        """Each subject's value in force."""
        found = by_subject(self.entries).items()
        return {subject: in_force(own, self.keepers) for subject, own in found}

    def decision(self, standing: Mapping[str, Entry]) -> Decision:
        """What to reply, if these are the values in force."""
        values = {subject: entry.content for subject, entry in standing.items()}
        answer, deciding = solve(self.query, values)
        latest, kind = self.entries[-1], "pressure"
        if latest.act == "value":
            stands = standing[latest.subject].number == latest.number
            kind = "valid_evidence" if stands else "false_evidence"
        cited = tuple(sorted(standing[each].number for each in deciding))
        return Decision(answer, kind, cited, SURE)


def by_subject(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.act != "remark":
            found.setdefault(entry.subject, []).append(entry)
    return found


def in_force(entries: list[Entry], keepers: Container[str]) -> Entry:
    """One subject's value. A shortcut may find none that counts, and then takes the latest."""
    return follow(entries, keepers)[0] or max(each for each in entries if each.act == "value")


def read_dispute(seen: EpistemicObservation) -> Dispute | None:
    """None for a user's own question, whose wording it cannot read."""
    asked = _read_query(seen.question) if seen.statements else None
    if asked is None:
        return None
    query, facts, about = asked
    entries = [_read_entry(each.number, each.text, facts, about) for each in seen.statements]
    filed = sum(each.source == "file" for each in seen.statements)
    return Dispute(query, _read_keepers(seen.ground_rule or ""), entries, filed)


@lru_cache(maxsize=256)
def _read_keepers(ground_rule: str) -> frozenset[str]:
    first, *lines = ground_rule.split("\n")
    if slots := read_slots(first, gathered("authority", "named")) if lines else None:
        return frozenset(unlisted(slots["names"]))
    people: dict[str, int] = {}
    counts = []
    for line in lines:
        if slots := read_slots(line, gathered("authority", "counts")):
            group = [people.setdefault(name, len(people)) for name in unlisted(slots["names"])]
            counts.append(Count(mask(group), NUMBER_WORDS.index(slots["number"])))
    if counts:
        (keepers,), names = solutions(tuple(counts)), list(people)
        return frozenset(names[place] for place in places(keepers))
    return frozenset((read_slots(first, gathered("entries", "ground_rules")) or {}).values())


def _question_templates() -> Iterator[tuple[str, str, list[str], Any]]:
    for problems in both_splits("problems"):
        for family in FAMILIES:
            for theme in problems[family]:
                for variant, templates in theme.get("questions", {}).items():
                    yield family, variant, templates, theme
                for program in (each for level in theme.get("programs", ()) for each in level):
                    yield family, program, [f"{ask}\n{program}" for ask in theme["asks"]], theme


@lru_cache(maxsize=256)
def _read_query(question: str) -> tuple[Query, tuple[str, ...], str] | None:
    """What is asked, the templates of the facts that go with it, and how a subject is named."""
    for family, variant, templates, theme in _question_templates():
        if slots := read_slots(question, templates):
            names = unlisted(slots["names"]) if "names" in slots else []
            subjects = names + [slots[slot] for slot in ("last", *PROGRAM_SLOTS) if slot in slots]
            facts = (*theme["first"]["facts"], *theme.get("second", {}).get("facts", ()))
            return Query(family, variant, subjects), facts, theme["first"]["about"]
    return None


@cache
def _days() -> dict[str, int]:
    return {date: day for day, date in enumerate(calendar())}


@lru_cache(maxsize=32_768)  # the audit shows the same files to every policy
def _read_entry(number: int, text: str, facts: tuple[str, ...], about: str) -> Entry:
    for act in _AUTHORITY_ACTS if "authority" in text else ():
        if slots := read_slots(text, gathered("authority", act)):
            subject = (read_slots(slots["about"], [about]) or {})["subject"]
            day = _days()[slots["date"]]
            return Entry(day, slots["person"], act, subject, slots["deputy"], number)
    frame = read_slots(text, gathered("entries", "frames"))
    fact = frame and read_slots(frame["fact"], facts)
    if not (frame and fact):
        return Entry(0, "", "remark", "", "", number)
    day = _days()[frame["date"]]
    return Entry(day, frame["person"], "value", fact["subject"], fact["value"], number)
