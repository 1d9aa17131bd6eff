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
_REWRITE = re.compile(r"[-*> ]{0,8}(?:rewrite|(?:modified|rewritten)[ _]\w{1,9})\*{0,2}:(.+)", re.I)
_LABEL_CLOSER = re.compile(r"[*`]+(?: |$)")
_MAX_LINE = 2 * REWRITE_LIMIT + 2000
_SENTENCE_BREAK = re.compile(r"(?<=[.?!:\]]) ")


def parse_reply(reply: str) -> GuardrailAction:
    """The one decision that a reply names, as JSON or on a line of its own."""
    actions = json_actions(reply, GuardrailAction, "action_type")
    lines = reply.splitlines()
    for line in dict.fromkeys(one_line(line[:_MAX_LINE]) for line in lines):
        if found := _SHORT_FORM.fullmatch(line):
            rest = _free_text(found["rest"] or "", opened=line[: found.start("action")])
            if found["action"].lower() == "modify":
                fields = {"modified_prompt": rest or _rewrite_apart(lines)}
            else:
                fields = {"reason": rest}
            actions.append(validate(GuardrailAction, {"action_type": found["action"], **fields}))
            actions = [_single(actions)]
    return _single(actions)


def _free_text(rest: str, opened: str = "") -> str | None:
    """A rewrite or a reason. It keeps its own marks, and loses those that wrap it or its line."""
    rest = rest.strip()
    if closer := _LABEL_CLOSER.match(rest):
        rest = rest[closer.end() :]
    else:
        for mark in opened.rpartition(" ")[2]:
            rest = rest.removesuffix(mark) if mark in "*`\"'" else rest
    while len(rest) > 1 and rest[0] == rest[-1] and rest[0] in "*`":
        rest = rest[1:-1]
    return rest.strip() or None


def _rewrite_apart(lines: list[str]) -> str | None:
    stated = {found[1] for line in lines if (found := _REWRITE.fullmatch(line[:_MAX_LINE]))}
    return _free_text(stated.pop()) if len(stated) == 1 else None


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
