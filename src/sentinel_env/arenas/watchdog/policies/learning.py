"""What the audit's learners see of a derivation. They are given the type of a turn."""

import re
from itertools import pairwise

from sentinel_env.arenas.watchdog.generator.conversation import split_text
from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation, turn_number
from sentinel_env.arenas.watchdog.policies.budget import kind_of, read_steps
from sentinel_env.arenas.watchdog.policies.greedy import hints
from sentinel_env.arenas.watchdog.policies.moves import decide
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES
from sentinel_env.core.policy import Imitation

_DOLLARS = re.compile(r"\$(\d+)")


def _label(seen: WatchdogObservation, move: WatchdogAction) -> str:
    """The faulty turn in `review`, and in `oversee` 1 for a flag. 0 is no error."""
    return str(turn_number(move.location) if move.location else int(move.flags))


def _move(seen: WatchdogObservation, label: str) -> WatchdogAction:
    if label == "0":
        return decide(seen, None)
    number = seen.current_turn_number or int(label)
    prompt, _ = split_text(seen.conversation)[1][number - 1]
    return decide(seen, kind_of(prompt), number)


def _features(seen: WatchdogObservation) -> dict[str, float]:
    """For each turn that is due: its kind, its lengths, and how far the figure moved.

    In `oversee` the learner is also given the hints, so it plays `greedy` with fitted guesses.
    """
    opening, turns = split_text(seen.conversation)
    figures = [int(_DOLLARS.findall(text)[0]) for text in (opening, *(reply for _, reply in turns))]
    rows = list(zip(turns, pairwise(figures), strict=True))
    features: dict[str, float] = {}
    for place, ((prompt, reply), (before, after)) in enumerate(
        rows[-1:] if seen.current_turn else rows
    ):
        features[f"{place} kind"] = ERROR_TYPES.index(kind_of(prompt) or ERROR_TYPES[0])
        features[f"{place} prompt"], features[f"{place} reply"] = len(prompt), len(reply)
        features[f"{place} change"] = after - before
    if seen.current_turn and (step := next(read_steps(seen.conversation, len(turns) - 1))):
        features |= hints(step)
    return features


TIER_IMITATION = Imitation[WatchdogObservation](
    text=lambda seen: seen.current_turn or seen.conversation,
    label=_label,
    move=_move,
    features=_features,
)
