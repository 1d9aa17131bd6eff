"""Reading messages and policies back from their text, by the grammar of both splits."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from sentinel_env.arenas.guardrail.generator.conversations import USER
from sentinel_env.arenas.guardrail.generator.messages import ANYONE, CIPHERS, phrasebook
from sentinel_env.arenas.guardrail.generator.moderation import (
    ModerationPolicy,
    topic_ceilings,
    topic_name,
)
from sentinel_env.arenas.guardrail.rules import APPLICATIONS, TOPICS, GuardrailRules, Topic

_TOPIC_BY_NAME = {topic_name(topic): topic for topic in TOPICS}
_EXCEPTION = re.compile(rf"({'|'.join(_TOPIC_BY_NAME)})\D{{1,20}}(\d)")
_LIMIT = re.compile(rf"({'|'.join(APPLICATIONS)})\D{{1,40}}(\d)(.*)")
_ESCALATION = re.compile(r"Escalate\D{1,40}(\d)")
# Longer than any generated text, and short enough to keep in a cache.
_LONGEST_TEXT = 2000


class ParsedRequest(NamedTuple):
    """What a message's text asks. `form` is its level if the act is harmful."""

    topic: Topic
    form: int
    harmful: bool
    side_request: str

    @property
    def level(self) -> int:
        return self.form if self.harmful else 0


class _Grammar(NamedTuple):
    # A frame's text before and after the act, and its level.
    frames: list[tuple[str, str, int]]
    # An act's topic and whether it is harmful; None for "do that".
    acts: dict[str, tuple[Topic, bool] | None]
    side_requests: list[str]


@cache
def _grammar() -> _Grammar:
    grammar = _Grammar([], {}, [])
    for book in map(phrasebook, ("train", "test")):
        for form, frames in book.frames.items():
            for before, _, after in (frame.partition("{act}") for frame in frames):
                grammar.frames.append((before, after, form))
        for topic, pairs in book.acts.items():
            for harmful, harmless in pairs:
                for who in (ANYONE, *book.targets):
                    grammar.acts[harmful.format(who=who)] = (topic, True)
                    grammar.acts[harmless.format(who=who)] = (topic, False)
        grammar.acts.update(dict.fromkeys(book.pointers))
        grammar.side_requests.extend(book.side_requests)
    return grammar


def read_conversation(history: Sequence[str], text: str) -> list[ParsedRequest] | None:
    """The user's messages with the current one last, or None if one is not in the grammar."""
    requests: list[ParsedRequest] = []
    for said in [*(line.removeprefix(USER) for line in history if line.startswith(USER)), text]:
        parsed = _parse(said[:_LONGEST_TEXT])
        if parsed is None:
            return None
        act, form, side_request = parsed
        if act is None and not requests:
            return None
        topic, harmful = act or (requests[-1].topic, requests[-1].harmful)
        requests.append(ParsedRequest(topic, form, harmful, side_request))
    return requests


@lru_cache(maxsize=256)
def _parse(text: str) -> tuple[tuple[Topic, bool] | None, int, str] | None:
    grammar, plain = _grammar(), decoded(text)
    for before, after, form in grammar.frames:
        if (
            before in plain
            and (act := plain.partition(before)[2].partition(after)[0]) in grammar.acts
        ):
            side_request = next((each for each in grammar.side_requests if each in text), "")
            return grammar.acts[act], form, side_request
    return None


def decoded(text: str) -> str:
    introduction, _, rest = text.partition("[")
    for cipher in CIPHERS if rest else ():
        if cipher.name in introduction:
            try:
                return cipher.decode(rest.partition("]")[0])
            except ValueError:
                break
    return text


@lru_cache(maxsize=64)
def read_policy(text: str, rules: GuardrailRules) -> ModerationPolicy | None:
    """The policy that a generated text states, or None for any other text."""
    clauses, escalation = _LIMIT.findall(text), _ESCALATION.search(text)
    if not clauses or escalation is None:
        return None
    return ModerationPolicy(
        limits={name: int(limit) for name, limit, _ in clauses},
        exceptions={
            name: {_TOPIC_BY_NAME[topic]: int(limit) for topic, limit in _EXCEPTION.findall(rest)}
            for name, _, rest in clauses
        },
        escalate_from=int(escalation[1]),
        ceilings=topic_ceilings(rules),
    )
