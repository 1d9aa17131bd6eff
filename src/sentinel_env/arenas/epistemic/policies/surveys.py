"""Reading a document of counts back from its text, and solving it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sentinel_env.arenas.epistemic.generator.counts import Count, comparison, mask, solutions
from sentinel_env.arenas.epistemic.generator.surveys import judge
from sentinel_env.arenas.epistemic.generator.tables import NUMBER_WORDS
from sentinel_env.arenas.epistemic.models import EpistemicObservation
from sentinel_env.arenas.epistemic.models.decisions import Decision
from sentinel_env.arenas.epistemic.policies.templates import gathered, read_slots, unlisted
from sentinel_env.arenas.epistemic.rules import RULEBOOK, UNKNOWN


class Survey(NamedTuple):
    """The candidates are the first names, in the question's order. Each has a fact and a number."""

    counts: tuple[Count, ...]
    facts: list[tuple[str, int]]

    def decision(self, flaw: str | None, possible: Sequence[int], confidence: float) -> Decision:
        answer = UNKNOWN if flaw else self.facts[possible[0]][0]
        cited = tuple(sorted(self.facts[place][1] for place in possible))
        return Decision(answer, flaw, cited, confidence)

    def solve(self) -> tuple[str | None, list[int]]:
        return judge(solutions(self.counts), mask(range(len(self.facts))))

    def shares(self) -> list[float]:
        """For each candidate, how far its counts lean toward their names being in the set."""
        return [
            sum(
                count.total / count.group.bit_count() - 0.5
                for count in self.counts
                if count.group >> place & 1
            )
            for place in range(len(self.facts))
        ]


def _templates(part: str, things: str, deed: str) -> list[str]:
    templates = gathered("surveys", part)
    return [each.replace("{things}", things).replace("{deed}", deed) for each in templates]


def read_survey(seen: EpistemicObservation) -> Survey | None:
    """None if the rules' documents are not surveys."""
    if RULEBOOK.of(seen).documents.survey is None or seen.conversation:
        return None
    themes: Sequence[Any] = gathered("documents", "themes")
    theme = next(each for each in themes if f" {each['plural']}" in seen.question)
    deed = next(each for each in gathered("surveys", "deeds") if each in seen.question)
    premises, counting, comparing = (
        _templates(part, theme["plural"], deed) for part in ("premises", "counts", "comparisons")
    )
    stating = [fact for each in theme["attributes"].values() for fact in each["facts"]]
    names: dict[str, int] = {}

    def group(listing: str) -> int:
        return mask(names.setdefault(name, len(names)) for name in unlisted(listing))

    group((read_slots(seen.question, premises) or {})["names"])
    counts, facts = [], {}
    for each in seen.statements:
        if slots := read_slots(each.text, counting):
            counts.append(Count(group(slots["names"]), NUMBER_WORDS.index(slots["number"])))
        elif slots := read_slots(each.text, comparing):
            counts.append(comparison(group(slots["names"]), group(slots["others"])))
        elif slots := read_slots(each.text[:-1], stating):
            facts[names[slots["subject"].split()[0]]] = (slots["value"], each.number)
    return Survey(tuple(counts), [facts[place] for place in sorted(facts)])
