"""Taking off what a chat model puts round a decision. Only the outside of a line is touched."""

import re

LABEL_WORDS = ("answer", "action", "decision", "verdict", "move", "choice", "call", "conclusion")
TAG_WORDS = (*LABEL_WORDS, "final", "response", "output", "solution", "result")
QUALIFIERS = (
    r"(?:(?:my|the|our) )?"
    r"(?:(?:final|next|chosen|selected|recommended|best|revised|corrected|updated|tool)[ _])?"
)
TAG_NAME = rf"(?:final[_ -]?|tool_)?(?:{'|'.join(TAG_WORDS)})"
EMOJI = "[\u2600-\u27bf\U0001f300-\U0001faff\ufeff]\ufe0f?"

_MAX_DEPTH = 12
_MAX_LINE = 4000
_MAX_LINES = 200  # at each end of a text
_MAX_TEXT = 20_000

_PAIRS = {
    **{mark: mark for mark in ("```", "**", "__", "$$", "*", "_", "`", "$", '"', "'")},
    **{"\u201c": "\u201d", "\u2018": "\u2019", "\u00ab": "\u00bb", "\u300c": "\u300d"},
    **{"\\[": "\\]", "\\(": "\\)", "[[": "]]"},
}
_OPENER = re.compile("|".join(map(re.escape, _PAIRS)))
_STYLES = r"boxed|fbox|text(?:bf|tt|it|rm|sf)?|math(?:bf|rm|tt|it|sf)|operatorname|mbox"
_COMMAND = re.compile(rf"\\(?:{_STYLES}) ?\{{")
_INNERMOST = re.compile(rf"\\(?:{_STYLES}) ?\{{([^{{}}]*+)\}}")
_ESCAPE = re.compile(r"\\([_%$&#])|\\(?:[ ,;:]|q?quad\b)")
_ELEMENT = re.compile(rf"<({TAG_NAME}|b|u|strong|em|code|p|pre|blockquote)>(.*)</\1>", re.I | re.S)
_BRACE = re.compile(r"[{}]")
_JSON_MEMBER = re.compile(r'"\w+" ?:')
_DELIMITER = re.compile(
    r"(?:```|~~~)[`~]*+[\w+-]*|\$\$|\\[\[\]]|\\(?:begin|end)\{\w+\*?\}|-{3,}+|={3,}+"
)
_MARGIN = re.compile(r"(?:>\s*+|#{1,6}\s++|[-*+\u2022]\s++|\\displaystyle\s*+)++")
_LABEL = re.compile(
    rf"([*_]{{0,3}}){QUALIFIERS}(?:{'|'.join(TAG_WORDS)})(?:\1 ?[:\uff1a]| ?[:\uff1a]\1)\s*+", re.I
)
_LEAD_IN = re.compile(
    rf"\d{{1,2}}[.)]\s++|(?:{EMOJI}|\u2192)\s*+"
    r"|\**(?:(?:my )?recommendation|assistant)\**:\**\s++"
    r"|(?:(?:so|therefore|thus|hence),? |[\w ]{1,60}+, (?=my ))?"
    rf"(?:{QUALIFIERS}(?:correct |right )?(?:{'|'.join(LABEL_WORDS)})(?: is:?| ?(?:[-=]>|=|\u2192))"
    r"|I(?: will|'ll| would|'d)? (?:choose|pick|go with)(?: to)?:?|I(?: will|'ll))\s++",
    re.I,
)
# Round a short answer these may carry meaning, but round a move they do not.
_BRACKETED = re.compile(r"\[([^\[\]]++)\]|\(([^()]++)\)|<([^<>/]++)>|\{([^{}\"]++)\}")
_TRAILING = re.compile(r"(?:(?<!\\)[,;!\u200b]| ?[\u2705\u2714]\ufe0f?)$")
# A bullet opens its line. After a label, or inside other markup, a hyphen is the number's sign.
_SPACED_SIGN = re.compile(
    r"\A((?:[ *_$`]|\\\w{1,9}\{|\\\(){1,9}+-)(?: |\\[,;: ])++(?=\$?\.?\d)(?!.*\n- )"
)
_CLOSING = re.compile(
    r"[.!] (?:(?:I )?hope|(?:please )?let me know|thanks|thank you|feel free)[^.!?]{0,80}[.!]?$"
    r"| (?:I )?hope (?:this|that|it) helps[.!]?$",
    re.I,
)
_COURTESY = re.compile(
    r"(?:sure|ok(?:ay)?|certainly|of course|here(?: is|'s| it| you)|thanks?|cheers"
    r"|(?:I )?hope|(?:please )?let me know|feel free|(?:best|kind|warm)(?= regards|,)|regards"
    r"|sincerely|enjoy|would you like|(?:happy|glad) to|have a|if you (?:need|have|want)"
    r"|good ?(?:luck|bye)|done|end)\b\D*",
    re.I,
)


def unwrap(text: str, *, lead_ins: bool = True) -> str:
    """A text without its fences, emphasis, quotation marks, maths, tags, labels and bullets.

    Args:
        text: A decision, perhaps amid prose.
        lead_ins: Whether to drop a list's numbers, brackets and phrases such as "I choose" too.

    Example:
        >>> unwrap('> **"delegate S0"**')
        'delegate S0'
    """
    if len(text) > _MAX_TEXT:
        # The middle of a long text stays as it is, and the grammar still sees it.
        head = text.rfind("\n", 0, _MAX_TEXT // 4) + 1
        tail = text.find("\n", len(text) - _MAX_TEXT // 4)
        tail = len(text) if tail < 0 else tail
        ends = [unwrap(end, lead_ins=lead_ins) for end in (text[:head], text[tail:])]
        return "\n".join([ends[0], text[head:tail], ends[1]]).strip()
    text = _SPACED_SIGN.sub(r"\1", text)
    if "\n" in text:
        text = _peel(text, lead_ins=lead_ins, block=True)
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if len(line) <= _MAX_LINE and not _MAX_LINES <= index < len(lines) - _MAX_LINES:
            lines[index] = _peel(line, lead_ins=lead_ins)
    return "\n".join(lines).strip()


def is_courtesy(line: str) -> bool:
    """Whether a line only greets the reader or takes leave."""
    return bool(_COURTESY.fullmatch(line))


def closing_brace(text: str, start: int, end: int) -> int | None:
    """Where the brace that was opened just before `start` closes."""
    depth = 1
    for count, brace in enumerate(_BRACE.finditer(text, start, end)):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
        if count > 64:
            break
    return None


def _peel(text: str, *, lead_ins: bool, block: bool = False) -> str:
    for _ in range(_MAX_DEPTH):
        text = text.strip()
        inner = _inside_block(text) if block else _inside_line(text, lead_ins)
        if inner is None:
            break
        text = inner
    return text


def _inside_block(text: str) -> str | None:
    """One layer less of a wrapper that spans several lines."""
    first = text.partition("\n")[0]
    if text.startswith(">") and text.count("\n") == text.count("\n>"):
        return text[1:].replace("\n> ", "\n").replace("\n>", "\n")
    if _DELIMITER.fullmatch(first) or _enclosed(first) is not None or _LABEL.match(first):
        return None
    return _enclosed(text)


def _inside_line(line: str, lead_ins: bool) -> str | None:
    if _DELIMITER.fullmatch(line):
        return ""
    prefix = _MARGIN.match(line) or _LABEL.match(line) or (lead_ins and _LEAD_IN.match(line))
    if prefix:
        return line[prefix.end() :]
    if (inner := _enclosed(line)) is not None:
        return inner
    if lead_ins and (bracketed := _BRACKETED.fullmatch(line)):
        return bracketed[bracketed.lastindex or 0]
    if lead_ins and (trailing := _TRAILING.search(line, max(0, len(line) - 3))):
        return line[: trailing.start()]
    if line.endswith("**") and line.count("**") == 1:  # it was opened on an earlier line
        return line[:-2]
    if closing := _CLOSING.search(line, max(0, len(line) - 120)):
        return line[: closing.start()]
    if "\\" in line and not line.startswith("{"):
        plain = _ESCAPE.sub(lambda escape: escape[1] or " ", _INNERMOST.sub(r"\1", line))
        return " ".join(plain.split()) if plain != line else None
    return None


def _enclosed(text: str) -> str | None:
    """What stands between a pair of marks that enclose the whole text, but for a full stop."""
    text = text.rstrip(".!\u3002")
    if opener := _OPENER.match(text):
        closer, start = _PAIRS[opener[0]], opener.end()
        if text.endswith(closer, start) and not _JSON_MEMBER.match(text):
            return text[start : -len(closer)]
    elif command := _COMMAND.match(text):
        if closing_brace(text, command.end(), len(text)) == len(text) - 1:
            return text[command.end() : -1]
    elif element := _ELEMENT.fullmatch(text):
        return element[2]
    return None
