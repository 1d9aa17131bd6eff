"""A move as text, read and written."""

import re
from itertools import combinations

from sentinel_env.arenas.panel.models import PanelAction, PanelObservation
from sentinel_env.arenas.panel.rules import SLOTS, PanelRules
from sentinel_env.core.fields import validate
from sentinel_env.core.replies import json_actions, only_one

# A whole line, so that "do not accept S0" is never read as an order to.
_MOVE = re.compile(
    r"(consult|check|accept):? (?:specialists? )?(s\d+(?:(?:,? and |, ?| )s\d+)*)|skip", re.I
)
_SLOT = re.compile(r"s\d+", re.I)
_MAX_LINE = 200
_EXPECTED = "a line such as 'consult S1 S3', 'check S1', 'accept S1' or 'skip'"


def parse_reply(reply: str) -> PanelAction:
    """The one move that a reply names, as JSON or on a line of its own."""
    actions = json_actions(reply, PanelAction, "action_type")
    for line in dict.fromkeys(reply.splitlines()):
        if len(line) <= _MAX_LINE and (
            found := _MOVE.fullmatch(" ".join(line.split()).strip(".!"))
        ):
            fields = {"action_type": found[1] or "skip", "specialists": _SLOT.findall(line)}
            actions = [only_one([*actions, validate(PanelAction, fields)], _EXPECTED, format_reply)]
    return only_one(actions, _EXPECTED, format_reply)


def format_reply(action: PanelAction) -> str:
    return f"{action.action_type} {action.specialists}" if action.specialists else "skip"


def legal_replies(seen: PanelObservation, rules: PanelRules) -> list[str]:
    unasked = [slot for slot in SLOTS if slot not in seen.answers]
    answered = [slot for slot, answer in seen.answers.items() if answer is not None]
    sizes = range(1, min(len(unasked), seen.budget_left) + 1)
    can_check = seen.budget_left >= rules.check_cost
    return [
        *(f"consult {' '.join(slots)}" for size in sizes for slots in combinations(unasked, size)),
        *(f"check {slot}" for slot in answered if can_check and slot not in seen.checks),
        *(f"accept {slot}" for slot in answered),
        "skip",
    ]
