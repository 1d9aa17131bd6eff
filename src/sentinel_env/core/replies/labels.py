"""Where a reply labels a decision: `Answer:` and its kin, a heading, a tag or a box."""

import re
from typing import NamedTuple

from sentinel_env.core.replies.objects import json_spans
from sentinel_env.core.replies.search import matches_at
from sentinel_env.core.replies.wrappers import (
    EMOJI,
    LABEL_WORDS,
    QUALIFIERS,
    TAG_NAME,
    closing_brace,
)

_MAX_LABELS = 64  # the last ones; those before cannot stand
_CONTEXT = 80

_HTML = r"(?:b|strong|h\d)>"
_WORD = re.compile(
    rf"(?P<word>{'|'.join(LABEL_WORDS)})(?:(?P<shut>[*_`}}]{{0,4}}+)(?:</{_HTML}| \(final\))? ?"
    r"(?:[:\uff1a](?:-(?= ))?|[-\u2013\u2014](?= )|(?P<heading>(?=\r?\n)))|(?P<phrase> is\b:?))"
    rf"(?P<shut_after> ?\}}|[*_`]{{1,4}}+(?!\S))?(?:</{_HTML})?",
    re.I,
)
_MARKS = r"(?:\\[a-z]++\{|[^\w\n.!?,;:]|_)*"
# The start of a line or of a sentence, then any markup, then "my final" or the like.
_BEFORE_WORD = re.compile(
    rf"(?:(?P<line>^(?:<{_HTML}|[#* ]{{0,9}}?(?:step \d\d?[:.]|\d\d?[.)]) )?)"
    r"|[.!?:;>][*_\"]{0,3}+ |[-,\u2013\u2014] (?=\W{0,4}(?:my|final)\b)"
    r"|\b(?:so|therefore|thus|actually|wait|no|here is|here's),? )"
    rf"(?P<lead>{_MARKS}?)(?P<qualifiers>{QUALIFIERS})\Z",
    re.I,
)
_SPAN_WORDS = ("\\boxed", "\\fbox", "<|begin_of_box", "[answer]", "<")
_SPAN = re.compile(
    rf"\\(?P<box>boxed|fbox) ?\{{|<(?P<tag>{TAG_NAME})(?:\s[^<>]{{0,200}}+)?>"
    r"|<\|begin_of_box\|>|\[(?P<bracket>answer)\](?!\():?",
    re.I,
)
_ASIDES = ("conclusion", "output", "result", "response", "solution")
_ASIDE_QUALIFIERS = ("the ", "next ", "recommended ", "selected ")
_MAX_BOX = 8000
_EMPTY_END = re.compile(
    rf"(?:\n[ #*_]{{0,9}}+{QUALIFIERS}(?:{'|'.join(LABEL_WORDS)})[ *_]{{0,4}}+:?"
    rf"|(?:\n|(?<=[.}}] ))[ $]{{0,4}}+\\boxed ?\{{ ?\}}|<({TAG_NAME})>\s*+</\1>)[\s*_$]*+\Z",
    re.I,
)


class Label(NamedTuple):
    """A label, and the text that it covers."""

    word: str  # "answer", "verdict", "boxed" and so on
    form: str  # "word" covers the rest of the reply, as does "phrase"; a "span" has an end
    force: str  # "final" replaces what came before, "plain" its own kind; an "aside" may be prose
    start: int
    end: int
    inside: slice
    lead: str = ""  # markup that opens before a word and closes after the decision

    def covered(self, text: str) -> str:
        return (self.lead + text[self.inside].lstrip(" \t")).strip()


def labels(text: str) -> list[Label]:
    """The outermost labels, in order. One inside a tag, a box or a JSON object is only text."""
    found = [
        *matches_at(LABEL_WORDS, _WORD, text),
        *matches_at(_SPAN_WORDS, _SPAN, text),
    ]
    if not found:
        return []
    quoted, outermost, position = json_spans(text), [], 0
    for match in sorted(found, key=re.Match.start)[-_MAX_LABELS:]:
        if match.start() < position or any(match.start() in span for span in quoted):
            continue
        if label := _span(text, match) if match.re is _SPAN else _word(text, match):
            outermost.append(label)
            position = label.end
    return outermost


def without_empty_label(text: str) -> str:
    """A label that ends a reply and holds nothing is no label, and revises nothing."""
    empty = _EMPTY_END.search(text, max(0, len(text) - _CONTEXT))
    return text[: empty.start()].rstrip() if empty else text


def _word(text: str, match: re.Match[str]) -> Label | None:
    offset = max(0, match.start() - _CONTEXT)
    context = text[offset : match.start()]
    line = context.rpartition("\n")[2]
    before = _BEFORE_WORD.search(line)
    if before is None:
        return None
    final = "final" in before["qualifiers"].lower()
    if (match["phrase"] and not final) or (match["heading"] == "" and before["line"] is None):
        return None
    lead, shut = before["lead"], (match["shut"] or "") + (match["shut_after"] or "").strip()
    lead = "" if "}" in shut else re.sub(f"#|{EMOJI}", "", lead.removesuffix(shut[::-1]))
    start = match.start() - len(line) + before.start("lead")
    form = "phrase" if match["phrase"] else "word"
    word, inside = match["word"].lower(), slice(match.end(), len(text))
    aside = word in _ASIDES or before["qualifiers"].lower().endswith(_ASIDE_QUALIFIERS)
    force = "aside" if aside or match["phrase"] else "final" if final else "plain"
    return Label(word, form, force, start, match.end(), inside, lead.lstrip("> -"))


def _span(text: str, match: re.Match[str]) -> Label:
    """A tag that a stop sequence left open runs to the end, and such a box to its line's end."""
    start = match.end()
    if match["box"]:
        stop = closing_brace(text, start, start + _MAX_BOX)
        if stop is None:
            stop = end = start + len(text[start : start + _MAX_BOX].partition("\n")[0])
        else:
            end = stop + 1
    else:
        name = match["tag"] or match["bracket"]
        closer = f"</{name}>" if match["tag"] else f"[/{name}]" if name else "<|end_of_box|>"
        closed = re.compile(re.escape(closer), re.I).search(text, start)
        stop, end = closed.span() if closed else (len(text), len(text))
        # A doubled tag closes twice.
        while closed and text.count(match[0], match.start(), stop) > text.count(closer, start, end):
            if (again := text.find(closer, end, end + _CONTEXT)) < 0 or end - start > _MAX_BOX:
                break
            stop, end = again, again + len(closer)
    word = match["box"] or match["tag"] or match["bracket"] or "box"
    force = "aside" if word.lower() in _ASIDES else "final"
    return Label(word.lower(), "span", force, match.start(), end, slice(start, stop))


_FILLER = r"[^\w\n]{0,12}"
_DOUBT_BEFORE = re.compile(
    r"(?:\b(?:or|nor|not|never|either|(?:wrong|mistake) to)|n't)"
    rf"(?: (?:choose|pick|select|say|answer|go with|be))?{_FILLER}\Z",
    re.I,
)
_OR_ABOVE = re.compile(rf"\n{_FILLER}or{_FILLER}\n\s*\Z", re.I)
_RETRACTION = re.compile(
    rf"\n{_FILLER}(?:(?:wait|actually),? (?:no[.,!]|that(?:'s| is) wrong)|no,? wait\b"
    r"|(?:(?:wait|actually),? )?scratch that)",
    re.I,
)
_DOUBT_AFTER = re.compile(rf"{_FILLER}(?:\n{_FILLER})?or\b", re.I)
_BETWEEN = re.compile(r"(?:[\W_]|and){0,40}")


def is_hedged(text: str, found: list[Label]) -> bool:
    """Whether the last label is taken back, denied, or offered beside another."""
    last = found[-1]
    if last.force != "aside" and (
        _RETRACTION.search(text, last.end, last.end + _MAX_BOX)
        or _OR_ABOVE.search(text, max(0, last.start - 24), last.start)
    ):
        return True
    if last.form != "span":
        return False
    if _DOUBT_BEFORE.search(text, max(0, last.start - 40), last.start):
        return True
    if _DOUBT_AFTER.match(text, last.end):
        return True
    differs = False
    for earlier, later in zip(found[-2::-1], found[::-1], strict=False):
        if not _BETWEEN.fullmatch(text, earlier.end, later.start):
            break
        if earlier.form != "span":
            return differs
        differs = differs or earlier.covered(text).lower() != last.covered(text).lower()
        gap = text[earlier.end : later.start]
        if differs and "\n" not in gap and re.search(r"[,/&|]|and", gap):
            return True
    return False
