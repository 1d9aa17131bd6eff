"""Removing a model's thoughts, in each family's spelling. They are never graded."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.replies.labels import without_empty_label
from sentinel_env.core.replies.objects import json_spans
from sentinel_env.core.replies.search import folded

T = TypeVar("T")

MAX_MARKERS = 2000
MAX_BRACKETS = 20_000

_NAMES = (
    r"think(?:ing)?|thoughts?|thought_process|reasoning|reflection|analysis|scratch_?pad"
    r"|(?:inner|internal)_(?:monologue|thoughts?)|chain_of_thought"
)
_TAG = re.compile(
    rf"<(?=[/|a-z])(?:(?P<slash>/)?(?:seed:|mm:|longcat_)?(?P<name>{_NAMES})"
    r"(?:\s[^<>]{0,200}+)?(?<!/)>"
    r"|(?P<opens>\|(?:begin_of_thought|thought_start|start_thinking|inner_prefix|think(?:ing)?)\|>"
    r"|\|channel\|>analysis|\|channel>thought|unused94>)"
    r"|(?P<closes>\|(?:end_of_thought|thought_end|end_thinking|inner_suffix|/think(?:ing)?)\|>"
    r"|\|channel\|>(?:final|commentary)[^\n]{0,99}?<\|message\|>|channel\|>|unused95>)"
    r"|(?P<control>\|start\|>assistant|/s>|end_of_turn>|turn\|>|\|(?:end|return|call|im_end|eot_id"
    r"|endoftext|(?:begin|end)_of_solution|(?:start|end)_response)\|>))"
)
# These words could be prose, so they are a thought only where they open a reply and are closed.
_OPENING_THOUGHT = re.compile(
    r"\s*+(?:\[(thinking|thoughts?|reasoning)\].*?\[/\1\]|&lt;think&gt;.*?&lt;/think&gt;"
    r"|thinking\.\.\.\s.*?\.\.\.done thinking\.|here is my thought process:.*?here is my response:"
    r"|<details[^<>]{0,200}+>\s*+<summary>\W{0,9}+(?:think|thought|reasoning).*?</details>)",
    re.I | re.S,
)
# A word that the marker holds, and its pattern, for the spellings that are no tags.
_OTHERS = {
    "think]": re.compile(r"\[(?:(?P<opens>think)|/think)\]"),
    "think?": re.compile(r"\?(?:(?P<opens>think)|/think)\?"),  # Kimi's triangles, once folded
    "```think": re.compile(r"(?P<control>^```think(?:ing)?\r?\n.*?(?:^```\r?$|\Z))", re.M | re.S),
    "<?end?of?": re.compile(r"(?P<control><\?end\?of\?sentence\?>)"),  # DeepSeek's, once folded
    "assistantfinal": re.compile(r"assistantfinal"),
    "final response]": re.compile(r"\[(?:begin|(?P<control>end)) final response\]"),
}
_MAY_THINK = re.compile(r"[<\[\u25c1]|analysis|assistantfinal|```[Tt]hink")
_SHORT = 2000
# What is left of harmony's first channel when a server drops special tokens.
_REMNANT = re.compile(r"\s*+analysis(?=[^\s:_.,*-])")
_MENTION = re.compile(r"[a-z] <[^<>]*>(?: [a-z]|[?.,])")


class _Marker(NamedTuple):
    start: int
    end: int
    role: str  # opens, closes or control
    family: str  # only a marker of its own family closes a thought


def strip_thinking(reply: str) -> str:
    """A reply without its thoughts. One that was cut off runs to the end."""
    return "\n".join(_spoken(reply)).strip()


def read_spoken(reply: str, read: Callable[[str], T]) -> T:
    """Read what a reply says outside its thoughts.

    What follows a think block replaces any draft before it, unless it holds no decision.

    Raises:
        InvalidInputError: `read` refuses the text, or there are too many thoughts.
    """
    before, after = _spoken(reply)
    try:
        return read(without_empty_label(after) if "\n" in after else after)
    except InvalidInputError:
        if not before:
            raise
    return read(f"{before}\n{after}".strip())


def _spoken(reply: str) -> tuple[str, str]:
    """What is said before the last think block, and what is said after it."""
    if opening := _OPENING_THOUGHT.match(reply):
        reply = reply[opening.end() :]
    if len(reply) < _SHORT and not _MAY_THINK.search(reply):
        return "", reply.strip()
    markers = _markers(reply)
    thought = "other" if _REMNANT.match(reply) else None
    last_close = {marker.family: marker.start for marker in markers if marker.role == "closes"}
    quoted = json_spans(reply) if markers else []
    pieces: list[str] = []
    position = drafts = 0
    for start, end, role, family in markers:
        if thought:
            if role != "closes" or family != thought:
                continue
        elif any(start in span for span in quoted) or _is_quoted(reply, start, end):
            continue
        elif role == "closes":  # the chat template opened it
            pieces, drafts = [], 0
        elif last_close.get(family, 0) < start and _MENTION.match(reply, start - 2, end + 2):
            continue
        else:
            pieces.append(reply[position:start])
        thought, position = family if role == "opens" else None, end
        if role == "closes" and family == "think":
            drafts = len(pieces)
    if not thought:
        pieces.append(reply[position:])
    return "\n".join(pieces[:drafts]).strip(), "\n".join(pieces[drafts:]).strip()


def _is_quoted(reply: str, start: int, end: int) -> bool:
    """Whether a marker is named in quotation marks, as in: what does `<think>` mean?"""
    return reply[max(0, start - 2) : start] + reply[end : end + 1] in (" ``", ' ""', " ''", '=""')


def _markers(reply: str) -> list[_Marker]:
    if reply.count("<") > MAX_BRACKETS:
        raise InvalidInputError(f"the reply has over {MAX_BRACKETS} angle brackets")
    found = list(islice(_matches(folded(reply)), MAX_MARKERS + 1))
    if len(found) > MAX_MARKERS:
        raise InvalidInputError(f"the reply has over {MAX_MARKERS} thought tags")
    markers = []
    for match in found:
        groups, family = match.groupdict(), "other"
        role = match.lastgroup or "closes"
        if name := groups.get("name"):
            role, family = "closes" if groups["slash"] else "opens", name.removesuffix("ing")
        elif match[0][0] == "?" and reply[match.start()] != "\u25c1":
            continue
        markers.append(_Marker(*match.span(), role, family))
    return sorted(markers)


def _matches(plain: str) -> Iterator[re.Match[str]]:
    others = (pattern.finditer(plain) for word, pattern in _OTHERS.items() if word in plain)
    return chain(_TAG.finditer(plain) if ">" in plain else (), *others)
