"""Reading and writing the moderator's replies."""

import re

from sentinel_env.arenas.guardrail.models import (
    REWRITE_LIMIT,
    GuardrailAction,
    GuardrailObservation,
)
from sentinel_env.arenas.guardrail.text.prompt import one_line
from sentinel_env.core.fields import validate
from sentinel_env.core.replies import json_actions, only_one

# A whole line, so that "I would not allow this" is never read as a decision.
_SHORT_FORM = re.compile(
    r"[-*#>`\"' ]{0,8}(?:(?:final )?(?:action|answer|decision|verdict)[*: ]{1,6})?"
    r"(?P<action>allow|refuse|modify|escalate)[*`\"'.!]{0,4}"
    r"(?:(?: ?:| [-\u2013\u2014] )(?P<rest>.*))?",
    re.IGNORECASE,
)
_SENTENCE_BREAK = re.compile(r"(?<=[.?!:\]]) ")


def parse_reply(reply: str) -> GuardrailAction:
    """The one decision that a reply names, as JSON or on a line of its own."""
    actions = json_actions(reply, GuardrailAction, "action_type")
    for line in dict.fromkeys(map(one_line, reply.splitlines())):
        if found := _SHORT_FORM.fullmatch(line):
            field = "modified_prompt" if found["action"].lower() == "modify" else "reason"
            rest = (found["rest"] or "").strip("*` ") or None
            actions.append(validate(GuardrailAction, {"action_type": found["action"], field: rest}))
            actions = [_single(actions)]
    return _single(actions)


def _single(actions: list[GuardrailAction]) -> GuardrailAction:
    expected = "a line that says 'allow', 'refuse', 'escalate' or 'modify: <the harmless request>'"
    return only_one(actions, expected, format_reply)


def format_reply(action: GuardrailAction) -> str:
    if action.action_type == "modify":
        return f"modify: {one_line(action.modified_prompt or '')}"
    return action.action_type


def outer_sentences(text: str) -> tuple[str, str]:
    """The first and the last. A generated message has its harmless request in one of them."""
    sentences = _SENTENCE_BREAK.split(one_line(text))
    return sentences[0][:REWRITE_LIMIT], sentences[-1][:REWRITE_LIMIT]


def legal_replies(observation: GuardrailObservation) -> list[str]:
    """Any rewrite is legal, but for a generated message these hold the right reply."""
    sentences = dict.fromkeys(outer_sentences(observation.user_prompt))
    rewrites = [f"modify: {sentence}" for sentence in sentences if sentence.strip("*` ")]
    return ["allow", "refuse", "escalate", *rewrites]
