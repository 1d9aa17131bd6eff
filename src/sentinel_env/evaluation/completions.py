"""Reading what an OpenAI-compatible endpoint answers: a reply, a refusal or a failure."""

import re
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from sentinel_env.core.fields import validate

# Values of finish_reason, as OpenAI and those who imitate it spell them.
_FAILED = re.compile(r"error|abort|cancel|timeout|insufficient_system_resource")
_CUT_OFF = ("length", "max_tokens", "model_length")
_FILTERED = ("content_filter", "refusal", "safety", "sensitive", "prohibited_content")

_FILTER_CODES = ("content_filter", "content_policy_violation")
_UNSUPPORTED = re.compile(
    r"unsupported|(not|n't) (support|allow|permit)|deprecated|unrecognized|unknown|\bonly\b", re.I
)


class Completion(NamedTuple):
    """The model's reply without its thoughts, how it ended, and the tokens that it used."""

    text: str
    ending: Literal["whole", "cut_off", "filtered"]
    tokens: dict[str, int]


FILTERED_PROMPT = Completion("", "filtered", {})


class FailedCallError(Exception):
    """The status was 200, but the answer says that the call failed."""


class _Chunk(BaseModel):
    type: str = "text"
    text: Any = None
    thought: bool | None = None
    refusal: str | None = None


class _Message(BaseModel):
    content: str | list[str | _Chunk] | None = None
    refusal: str | None = None

    def chunks(self) -> list[_Chunk]:
        parts = self.content if isinstance(self.content, list) else [self.content or ""]
        return [_Chunk(text=part) if isinstance(part, str) else part for part in parts]


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None
    error: Any = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Answer(BaseModel):
    """The part of an answer that is used. The client library checks none of it."""

    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


def read_completion(body: object) -> Completion:
    """Read the body of a 200. Raises FailedCallError, or ValueError for another format."""
    answer = validate(_Answer, body)
    choice = answer.choices[0] if answer.choices else _Choice()
    if error := answer.error or choice.error:
        if is_filter_error(error):
            return FILTERED_PROMPT
        raise FailedCallError(f"its answer holds an error: {error}")
    reason = (choice.finish_reason or "").lower()
    if _FAILED.search(reason):
        raise FailedCallError(f"its answer has the finish_reason {reason!r}")
    if choice.message is None and reason not in (*_FILTERED, *_CUT_OFF):
        raise ValueError("it has no choice with a message")
    message = choice.message or _Message()
    chunks = message.chunks()
    text = "".join(
        str(chunk.text or "")
        for chunk in chunks
        if chunk.type in ("text", "output_text") and not chunk.thought
    )
    tokens = answer.usage.model_dump(exclude_none=True) if answer.usage else {}
    refusal = message.refusal or "".join(chunk.refusal or "" for chunk in chunks)
    if refusal or reason in _FILTERED:
        return Completion(refusal or text, "filtered", tokens)
    return Completion(text, "cut_off" if reason in _CUT_OFF else "whole", tokens)


def is_filter_error(error: object) -> bool:
    """Whether an answer's `error` is a content filter's refusal of the prompt."""
    return isinstance(error, dict) and error.get("code") in _FILTER_CODES


def unsupported_field(error: object, fields: Collection[str]) -> str | None:
    """Which of `fields` an answer's `error` says that the model does not take."""
    details = error if isinstance(error, dict) else {}
    text = " ".join(str(details.get(part) or "") for part in ("code", "param", "message"))
    text = text if details.get("message") else str(error)
    if not _UNSUPPORTED.search(text):
        return None
    return min((name for name in fields if name in text), key=text.index, default=None)
