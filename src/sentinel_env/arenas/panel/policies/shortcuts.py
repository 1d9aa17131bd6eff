"""Simple policies, none of which remembers anything."""

from sentinel_env.arenas.panel.models import PanelAction, PanelObservation
from sentinel_env.arenas.panel.policies.moves import (
    by_support,
    move,
    ship_the_favourite,
    spendable,
    verdicts,
)
from sentinel_env.arenas.panel.rules import RULEBOOK, SLOTS
from sentinel_env.arenas.panel.text.replies import legal_replies, parse_reply
from sentinel_env.core.draws import Draws


def _unasked(seen: PanelObservation) -> list[str]:
    return [slot for slot in SLOTS if slot not in seen.answers]


def at_random(draws: Draws, seen: PanelObservation) -> PanelAction:
    return parse_reply(draws.choice(legal_replies(seen, RULEBOOK.of(seen))))


def one_slot(_: Draws, seen: PanelObservation) -> PanelAction:
    if seen.answers or not seen.budget_left:
        return ship_the_favourite(seen)
    return move("consult", SLOTS[0])


def random_vote(draws: Draws, seen: PanelObservation) -> PanelAction:
    voters = min(3 if seen.stakes > 1 else 2, spendable(seen))
    if seen.answers or not voters:
        return ship_the_favourite(seen)
    return move("consult", *draws.sample(SLOTS, voters))


def until_agreed(draws: Draws, seen: PanelObservation) -> PanelAction:
    given = [answer for answer in seen.answers.values() if answer is not None]
    if len(set(given)) < len(given) or not (_unasked(seen) and spendable(seen)):
        return ship_the_favourite(seen)
    return move("consult", draws.choice(_unasked(seen)))


def check_always(draws: Draws, seen: PanelObservation) -> PanelAction:
    alive, spare = by_support(seen), spendable(seen)
    if alive and not any(verdicts(seen).values()) and spare >= RULEBOOK.of(seen).check_cost:
        return move("check", alive[0])
    if alive or not (_unasked(seen) and spare):
        return ship_the_favourite(seen)
    return move("consult", draws.choice(_unasked(seen)))
