"""Rewriting a response's tags, boxes and headings as the plain `Answer:` lines that are read."""

import re
import string

from sentinel_env.core.replies import HedgeError, unwrap
from sentinel_env.core.replies.labels import is_hedged, labels
from sentinel_env.core.replies.search import matches_at

PARTS = ("challenge", "reason", "evidence", "cite", "citations", "confidence")

_MAX_NESTING = 4
_MAX_VALUE = 4000
_DECORATION = string.whitespace + "\u00a0*_`\"'\u201c\u201d|,;"
_PART_TAG = re.compile(rf"<({'|'.join(PARTS)})>([^<]{{0,400}}+)</\1>", re.I)
_LABELLED = re.compile(rf"(?:answer|{'|'.join(PARTS)})[*_`\"' ]{{0,6}}[:=\uff1a]", re.I)
_HAS_ANSWER = re.compile(r"answer(?:[*_`\"' ]{0,6}[:=\uff1a\n]| is\b)", re.I)
_BOUND = re.compile(r"[*_ \t]*(>=?\s?[$\d.-].*)")


def plainly_labelled(text: str) -> str:
    """The same response, with every labelled answer after an `Answer:`.

    Raises:
        HedgeError: The last box or tag is denied, or is offered beside another.
    """
    if text.startswith("Answer: ") and text.count(":") == text.count("\n") + 1 and _is_plain(text):
        return text
    for tag in reversed(matches_at([f"<{part}>" for part in PARTS], _PART_TAG, text)[-16:]):
        text = f"{text[: tag.start()]}\n{tag[1]}: {tag[2].strip()}\n{text[tag.end() :]}"
    for _ in range(_MAX_NESTING):
        text, opened = _relabel(text)
        if not opened:
            break
    return text


def _is_plain(text: str) -> bool:
    return "<" not in text and "\\" not in text and "[" not in text and text.count("nswer") == 1


def _relabel(text: str) -> tuple[str, bool]:
    """One layer of labels made plain, and whether a tag or a box was among them."""
    found = labels(text)
    if found and is_hedged(text, found):
        raise HedgeError
    # A "Verdict:" or an "Action:" is the answer only where nothing is called an answer.
    boxed = any((each.form, each.force) == ("span", "final") for each in found)
    named = boxed or matches_at(["answer"], _HAS_ANSWER, text)
    pieces, position = [], 0
    for label in found:
        if label.form == "span":
            inside = text[label.inside].strip()
            before = text[max(0, label.start - _MAX_VALUE) : label.start].rpartition("\n")[2]
            if _LABELLED.search(before) and "\n" not in inside:
                plain = inside  # the line's other words may hedge it
            elif _HAS_ANSWER.search(inside, 0, _MAX_VALUE) or _LABELLED.match(inside):
                plain = f"\n{inside}\n"
            elif label.force == "aside" and named:
                plain = f"\n\n{inside}\n"
            elif label is found[-1] and _is_list(inside):
                raise HedgeError
            else:
                plain = f"\nAnswer: {inside}\n"
        elif label.word != "answer" and named:
            continue
        elif label.form == "phrase" and len(first_value(text[label.end :][:400]).split()) > 3:
            continue  # "My final answer is based on statement 2"
        else:
            plain = f"\nAnswer: {label.lead}"
        pieces += [text[position : label.start], plain]
        position = label.end + (label.form != "span" and text.startswith(" ", label.end))
    return "".join([*pieces, text[position:]]), any(each.form == "span" for each in found)


def _is_list(inside: str) -> bool:
    words = set(filter(None, value_lines(inside)))
    return len(words) > 1 and not any(" " in word for word in words)


def value_lines(segment: str) -> list[str]:
    """The lines that follow a label, without wrappers, from the first that says something."""
    segment = segment.lstrip("\r\n")[:_MAX_VALUE] if len(segment) > _MAX_VALUE else segment
    if (word := segment.strip()).replace("_", "").isalnum():
        return [word.strip("_")]
    if bound := _BOUND.match(segment):  # "> 5" is no quotation
        return [_bare(bound[1])]
    lines = [_bare(line).lstrip("> ") for line in unwrap(segment, lead_ins=False).split("\n")]
    return "\n".join(lines).lstrip("\n").split("\n")


def first_value(segment: str) -> str:
    return value_lines(segment)[0]


def _bare(line: str) -> str:
    """A line without the halves of wrappers that began or end on another."""
    for _ in range(_MAX_NESTING * 3):
        before, line = line, line.strip(_DECORATION)
        if line.count("{") != line.count("}"):
            line = line.removesuffix("}") if line.count("}") > line.count("{") else line.strip("{")
            line = line.removeprefix("}")
        if line == before:
            break
    return line
