"""Hiding a part of the observation, and guessing what it could have been."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from sentinel_env.arenas.epistemic.generator.authority import Entry
from sentinel_env.arenas.epistemic.models import EpistemicObservation
from sentinel_env.arenas.epistemic.models.decisions import Decision
from sentinel_env.arenas.epistemic.policies import shortcuts
from sentinel_env.arenas.epistemic.policies.disputes import (
    Dispute,
)
from sentinel_env.arenas.epistemic.rules import UNKNOWN
from sentinel_env.core.draws import Draws
from sentinel_env.core.policy import Policy, PolicyContext

_DATE = re.compile(r"\b\d{1,2} [A-Z][a-z]+")
# For one subject: who has authority throughout, and its entries with the hidden part filled in.
World = Callable[[str, list[Entry]], tuple[frozenset[str], list[Entry]]]
Imagine = Callable[[Dispute, Draws], World]


def hide_ground_rule(seen: EpistemicObservation) -> EpistemicObservation:
    return seen.model_copy(update={"ground_rule": None})


def hide_dates(seen: EpistemicObservation) -> EpistemicObservation:
    undated = {
        name: [
            replace(each, text=_DATE.sub("1 January", each.text)) for each in getattr(seen, name)
        ]
        for name in ("statements", "conversation")
    }
    return seen.model_copy(update=undated)


def _without_statements(pattern: str) -> Callable[[EpistemicObservation], EpistemicObservation]:
    found = re.compile(pattern).search
    return lambda seen: seen.model_copy(
        update={"statements": [each for each in seen.statements if not found(each.text)]}
    )


hide_delegations = _without_statements("authority")
hide_withdrawals = _without_statements("withdrew|cancelled|revoked|stripped")
hide_counts = _without_statements("[Ee]xactly|precisely|the same")


def _some(people: set[str], chance: float, draws: Draws) -> frozenset[str]:
    return frozenset(person for person in sorted(people) if draws.chance(chance))


def imagine_keepers(dispute: Dispute, draws: Draws) -> World:
    """Only someone who is never given authority can be a keeper, and most of those are."""
    deputies = {entry.content for entry in dispute.entries if entry.act != "value"}
    known, keepers = set(deputies), set[str]()

    def world(_: str, own: list[Entry]) -> tuple[frozenset[str], list[Entry]]:
        new = {entry.person for entry in own} - known
        known.update(new)
        keepers.update(_some(new, 0.7, draws))
        return frozenset(keepers), own

    return world


def imagine_dates(dispute: Dispute, draws: Draws) -> World:
    """Grants mostly come before their use, and the user's entries after those on file."""
    days: dict[int, float] = {}

    def day(entry: Entry, own: list[Entry]) -> float:
        if entry.number > dispute.filed:
            return entry.number + 30 if draws.chance(0.85) else 9
        if entry.act == "value":
            return draws.uniform(10, 20)
        givers = {each.content: each.person for each in own if each.act == "grant"}
        depth, person = 0, entry.content
        while person in givers and depth < 8:
            depth, person = depth + 1, givers[person]
        if entry.act == "grant":
            return 21 if draws.chance(0.07) else depth + draws.uniform(0, 0.6)
        after_use = givers.get(entry.content) == entry.person and draws.chance(0.75)
        return 21 if after_use else depth + 0.6

    def world(_: str, own: list[Entry]) -> tuple[frozenset[str], list[Entry]]:
        days.update({each.number: day(each, own) for each in own if each.number not in days})
        return dispute.keepers, [Entry(days[entry.number], *entry[1:]) for entry in own]

    return world


def imagine_withdrawals(dispute: Dispute, draws: Draws) -> World:
    """Any grant may have been withdrawn before its use."""
    grants = [entry.number for entry in dispute.entries if entry.act == "grant"]
    lost = {number for number in grants if draws.chance(0.15)}
    return lambda _, own: (dispute.keepers, [each for each in own if each.number not in lost])


def imagine_delegations(dispute: Dispute, draws: Draws) -> World:
    """Each signer who is no keeper may have authority over the subject."""
    known: defaultdict[str, set[str]] = defaultdict(set)
    trusted: defaultdict[str, frozenset[str]] = defaultdict(lambda: dispute.keepers)

    def world(subject: str, own: list[Entry]) -> tuple[frozenset[str], list[Entry]]:
        new = {entry.person for entry in own} - known[subject]
        known[subject] |= new
        trusted[subject] |= _some(new, 0.5, draws)
        return trusted[subject], own

    return world


def guess_a_flaw(_: PolicyContext) -> Policy[EpistemicObservation]:
    """Without counts, a flaw that needs no evidence is likelier than any one candidate."""
    return lambda _: shortcuts.say(Decision(UNKNOWN, "conflict", (), 0.17))
