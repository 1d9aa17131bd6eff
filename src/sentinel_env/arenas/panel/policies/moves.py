"""Moves, and the sums that every policy needs."""

from functools import cache

from sentinel_env.arenas.panel.models import MoveKind, PanelAction, PanelObservation
from sentinel_env.arenas.panel.rules import PanelRules


@cache
def move(kind: MoveKind, *slots: str) -> PanelAction:
    return PanelAction(action_type=kind, specialists=" ".join(slots))


def spendable(seen: PanelObservation) -> int:
    """What this question may still cost, leaving one consult for each later question."""
    first_consult = int(not seen.answers)
    return min(seen.budget_left, max(seen.budget_left - seen.questions_left + 1, first_consult))


def stakes_left(seen: PanelObservation, rules: PanelRules) -> int:
    return seen.questions_left + seen.high_stakes_left * (rules.high_stakes - 1)


def verdicts(seen: PanelObservation) -> dict[str | None, bool]:
    """Whether each checked answer is right."""
    return {seen.answers[slot]: right for slot, right in seen.checks.items()}


def by_support(seen: PanelObservation) -> list[str]:
    """The slots whose answers may be right: proven ones first, and then the most common."""
    known, given = verdicts(seen), list(seen.answers.values())
    alive = {
        slot: (known.get(answer, False), given.count(answer))
        for slot, answer in seen.answers.items()
        if answer is not None and known.get(answer, True)
    }
    return sorted(alive, key=alive.__getitem__, reverse=True)


def ship_the_favourite(seen: PanelObservation) -> PanelAction:
    alive = by_support(seen)
    return move("accept", alive[0]) if alive else move("skip")
