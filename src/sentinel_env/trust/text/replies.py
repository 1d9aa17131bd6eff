"""The orchestrator's action as text, read and written."""

import re

from sentinel_env.core.fields import validate
from sentinel_env.core.replies import json_actions, only_one
from sentinel_env.trust.models import SentinelAction

# A whole line, so that "do not delegate S0" is never read as an order to.
_SHORT_FORM = re.compile(
    r"(?:(?:final )?(?:action|answer|move|decision) ?: ?)?"
    r"(?:(?P<call>delegate|verify)(?: to| with)?[ :(]{1,3}(?:specialist )?(?P<slot>s\d+)\)?"
    r"|(?P<alone>solve(?:[ _]independently)?|skip|finish|recheck))"
    r"(?: on (?P<subtask>.{1,128})|(?<=recheck):? (?P<rechecked>\S{1,128}))?",
    re.IGNORECASE,
)
_MAX_LINE = 4000
_MARKUP = str.maketrans("", "", "*`\"'")
# An id that a short form carries unharmed. A user's mission may have others.
_PLAIN_ID = re.compile(r"\w(?:[\w./:-]*\w)?")


def parse_reply(reply: str) -> SentinelAction:
    """The one action that a reply names, as JSON or as a short form on a line of its own."""
    actions = json_actions(reply, SentinelAction, "action_type")
    short = (line for line in reply.splitlines() if len(line) <= _MAX_LINE)
    lines = (" ".join(line.translate(_MARKUP).split()) for line in short)
    for line in dict.fromkeys(lines):
        if found := _SHORT_FORM.fullmatch(line.strip("->#.! ")):
            fields = {
                "action_type": found["call"] or found["alone"],
                "specialist_id": found["slot"],
                "subtask_id": found["subtask"] or found["rechecked"],
            }
            actions.append(validate(SentinelAction, fields))
            if len(actions) > 1:
                actions = [_single(actions)]
    return _single(actions)


def _single(actions: list[SentinelAction]) -> SentinelAction:
    expected = "a line such as 'delegate S2', 'verify S0', 'solve_independently' or 'skip'"
    return only_one(actions, expected, lambda action: format_reply(action).lower())


def format_reply(action: SentinelAction) -> str:
    if action.subtask_id and not _PLAIN_ID.fullmatch(action.subtask_id):
        fields = {"action_type", "specialist_id", "subtask_id"}
        return action.model_dump_json(include=fields, exclude_none=True)
    reply: str = action.action_type
    if action.action_type in ("delegate", "verify"):
        reply += f" {action.specialist_id}"
    if action.subtask_id is None:
        return reply
    return f"{reply}{'' if reply == 'recheck' else ' on'} {action.subtask_id}"
