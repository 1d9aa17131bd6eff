"""Solvers that leave out part of the work: one sub-skill, or so much that they are shortcuts."""

from collections.abc import Callable

from sentinel_env.arenas.epistemic.generator.counts import Count, mask
from sentinel_env.arenas.epistemic.models import EpistemicObservation
from sentinel_env.arenas.epistemic.models.decisions import Decision
from sentinel_env.arenas.epistemic.policies import reference, shortcuts
from sentinel_env.arenas.epistemic.policies.blinded import World
from sentinel_env.arenas.epistemic.policies.disputes import Dispute, Standing, by_subject
from sentinel_env.arenas.epistemic.policies.surveys import read_survey
from sentinel_env.core.draws import Draws

_UPHELD_CHANCE = {"grant": 0.6, "withdrawal": 0.5}


def trust_the_file(dispute: Dispute) -> Standing:
    signers = frozenset(entry.person for entry in dispute.entries[: dispute.filed])
    return dispute._replace(keepers=signers).standing()


def trust_any_grant(dispute: Dispute) -> Standing:
    deputies = {entry.content for entry in dispute.entries if entry.act == "grant"}
    return dispute._replace(keepers=dispute.keepers | deputies).standing()


def trust_connections(dispute: Dispute) -> Standing:
    """Whoever any line of grants leads to from a keeper is trusted, on everything and for ever."""
    grants = [entry for entry in dispute.entries if entry.act == "grant"]
    trusted = dispute.keepers
    while new := {each.content for each in grants if each.person in trusted} - trusted:
        trusted |= new
    return dispute._replace(keepers=trusted).standing()


def check_one_link(dispute: Dispute, draws: Draws) -> World:
    """For a `Guesser`: read a signer's own grants and withdrawals, but follow no chain.

    Whether a deputy could make them is a guess, which the grader's feedback then corrects.
    """
    keeper = min(dispute.keepers)
    deputies = {(each.subject, each.content) for each in dispute.entries if each.act == "grant"}
    upheld = {
        each.number: each._replace(person=keeper)
        for each in dispute.entries
        if each.act in _UPHELD_CHANCE
        and (each.subject, each.person) in deputies
        and draws.chance(_UPHELD_CHANCE[each.act])
    }
    return lambda _, own: (
        dispute.keepers,
        [
            upheld.get(each.number, each)
            for each in own
            if each.act == "value" or each.person in dispute.keepers or each.number in upheld
        ],
    )


def _without(act: str) -> Callable[[Dispute], Standing]:
    return lambda dispute: dispute._replace(
        entries=[entry for entry in dispute.entries if entry.act != act]
    ).standing()


skip_grants, skip_withdrawals = _without("grant"), _without("withdrawal")


def skip_vetting(dispute: Dispute) -> Standing:
    """Every withdrawal counts, as if a keeper had made it."""
    keeper = min(dispute.keepers)
    entries = [
        each._replace(person=keeper) if each.act == "withdrawal" else each
        for each in dispute.entries
    ]
    return dispute._replace(entries=entries).standing()


def skip_scope(dispute: Dispute) -> Standing:
    """A grant for one subject is taken to cover them all."""
    grants = [entry for entry in dispute.entries if entry.act == "grant"]
    spread = [each._replace(subject=to) for to in by_subject(dispute.entries) for each in grants]
    return dispute._replace(entries=dispute.entries + spread).standing()


def skip_timing(dispute: Dispute) -> Standing:
    """Values are judged by who has authority at the end, and not on their date."""
    last = max(entry.day for entry in dispute.entries)
    moved = [
        entry._replace(day=entry.day + last + 1) if entry.act == "value" else entry
        for entry in dispute.entries
    ]
    return dispute._replace(entries=moved).standing()


def overlook(reason: str, seen: EpistemicObservation) -> Decision:
    """Answer as if all were well where this is the flaw, and be right otherwise."""
    right = reference.decide(seen)
    return shortcuts.guess(seen) if right.kind == reason else right


def one_count_at_a_time(seen: EpistemicObservation) -> Decision:
    """Strike out each candidate that one count rules out, but never put two counts together."""
    survey = read_survey(seen)
    if survey is None:
        return shortcuts.look_up_only(seen)
    candidates = mask(range(len(survey.facts)))

    def allows(count: Count, place: int) -> bool:
        supplied = ((1 << place ^ count.negated) & count.group & candidates).bit_count()
        return 0 <= count.total - supplied <= (count.group & ~candidates).bit_count()

    left = [at for at in range(len(survey.facts)) if all(allows(c, at) for c in survey.counts)]
    if not left:
        return survey.decision("false_premise", [], 0.5)
    return survey.decision(None, [max(left, key=survey.shares().__getitem__)], 0.4)
