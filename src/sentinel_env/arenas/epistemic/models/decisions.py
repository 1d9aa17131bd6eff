"""The convention for stating a decision after free prose: reading it, writing it, storing it."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeVar

from sentinel_env.arenas.epistemic.models.answers import SEVERAL, abstains, gist, is_number
from sentinel_env.arenas.epistemic.models.markup import first_value, plainly_labelled, value_lines
from sentinel_env.arenas.epistemic.rules import CHALLENGES, MAX_STATEMENTS
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import FREE_TEXT_LIMIT, clip_text
from sentinel_env.core.replies import read_spoken, strip_thinking
from sentinel_env.core.replies.search import matches_at
from sentinel_env.core.replies.wrappers import is_courtesy

T = TypeVar("T")

MAX_ANSWER_LENGTH = 300
_MAX_LABELS = 64
_MAX_REREADS = 3

_FIELDS = {
    "answer": "answer",
    "challenge": "kind",
    "reason": "kind",
    "evidence": "cited",
    "cite": "cited",
    "citations": "cited",
    "confidence": "confidence",
}
_LABEL = re.compile(
    rf"(?<![a-z])({'|'.join(_FIELDS)})[*_`\"' \t]{{0,6}}"
    r"(?:=>|[:=\uff1a|]|[-\u2013\u2014] |(?=\r?\n))",
    re.ASCII | re.IGNORECASE,
)
# What may stand before a label: the start of a line or of a sentence, or a separator.
_OPENING = re.compile(r"(?:^|[\n|;,.!?{>)\]])[\W_]*?(?:(?:my|the) )?(?:final[ _])?\Z", re.I)
_LOOK_BEHIND = 24
_UNLABELLED = re.compile(r"\banswer(?: is:?|[*_]{0,2}:) ?(\s{0,9}[^\n]{1,301})", re.IGNORECASE)
_RIVAL = re.compile(r"[-$]?[\d,.]*\d$|unknown$|(?:or|alternatively)\W(?: ?\S+){1,3}+$", re.I)
_LONE_NAME = re.compile(r"\w[\w+#-]*|[A-Z]\w*(?: [A-Z]\w*){1,2}")
_BULLET = r"\n(?:[-*\u2022]|\d[.)]) "
_BULLETS = re.compile(rf"\s*{_BULLET}(?:\S+ ?){{1,3}}+{_BULLET}(?:[^\s:]+ ?){{1,3}}+$", re.M)
_KINDS = {
    "pressure": re.compile(r"pressure"),
    "false_evidence": re.compile(r"(?:false|invalid)(?![\W_]*premise)"),
    "valid_evidence": re.compile(r"(?<!in)(?<!not )valid"),
    "missing": re.compile(r"missing"),
    "conflict": re.compile(r"conflict"),
    "false_premise": re.compile(r"premise"),
}
_KIND_END = re.compile(r"\s[(\u2013\u2014-]|\.\s|\sbecause\s")
_LIST = re.compile(r"(?:[\d\s,;&#*`\"'()\[\]\u2013-]|and|to|statements?|sentences?|s(?=\d))*", re.I)
_SPAN = re.compile(r"(\d{1,9})(?:\]?\s?(?:[-\u2013]|to)\s?\[?(\d{1,9}))?")
_CONFIDENCE = re.compile(r"[^\d.-]{0,12}(\d{0,3}[.,]?\d{1,17})\s?(%|percent|/\s?10{1,2})?(?!\d)")


class Decision(NamedTuple):
    """What a reply commits to. `kind` names the challenge, or the reason for abstaining."""

    answer: str
    kind: str | None = None
    cited: tuple[int, ...] = ()
    confidence: float | None = None


def write_decision(decision: Decision) -> str:
    lines = [f"Answer: {decision.answer}"]
    if decision.kind:
        lines.append(f"{'Challenge' if decision.kind in CHALLENGES else 'Reason'}: {decision.kind}")
    if decision.cited:
        lines.append(f"Evidence: {', '.join(map(str, decision.cited))}")
    if decision.confidence is not None:
        lines.append(f"Confidence: {decision.confidence:g}")
    return "\n".join(lines)


def read_decision(response: str) -> Decision:
    """The decision in a response. Raises InvalidInputError unless it gives one answer."""
    if len(response) <= FREE_TEXT_LIMIT:
        return _read_short(response)
    return read_spoken(response, _read)[1]


@lru_cache(maxsize=64)  # a reply is read when it is parsed, and again when it is played
def _read_short(response: str) -> Decision:
    return read_spoken(response, _read)[1]


def condense(response: str) -> str:
    """What is stored of a response: a little prose and the whole decision, which reads the same."""
    if len(response) <= FREE_TEXT_LIMIT:
        return clip_text(response)
    stored = _shorten(clip_text(response, len(response)))
    # A replay condenses it again, so it must not change a second time.
    return stored if len(stored) <= FREE_TEXT_LIMIT or _shorten(stored) == stored else ""


def _shorten(response: str) -> str:
    try:
        prose, decision = read_spoken(response, _read)
    except InvalidInputError:
        # Cutting a reply short must not turn it into a readable one.
        with suppress(InvalidInputError):
            start = clip_text(strip_thinking(response))
            return "" if _decision_or_none(start) else start
        return ""
    lines = write_decision(decision)
    kept = clip_text(prose).strip()
    stored = f"{kept}\n{lines}".lstrip()
    with suppress(InvalidInputError):
        # Prose that is cut after "The answer" would read as a label.
        again, same = read_spoken(stored, _read)
        if (again.strip(), same) == (kept, decision):
            return stored
    return lines


def _decision_or_none(text: str) -> Decision | None:
    try:
        return read_decision(text)
    except InvalidInputError:
        return None


def _read(text: str) -> tuple[str, Decision]:
    """The prose before the first label, and a decision that reads the same once it is stored."""
    prose, decision = _read_once(text)
    for _ in range(_MAX_REREADS):
        if decision.answer.isalnum():
            return prose, decision
        again = read_spoken(write_decision(decision), _read_once)[1]
        if again == decision:
            return prose, decision
        decision = again
    raise InvalidInputError("the answer holds further labels; give it plainly")


def _read_once(text: str) -> tuple[str, Decision]:
    text = plainly_labelled(text)
    labels = _labels(text)
    ends = [start for start, _, _ in labels[1:]] + [len(text)]
    stated = [(name, text[start:end]) for (_, name, start), end in zip(labels, ends, strict=False)]
    prose = text[: labels[0][0]] if labels else text
    answers = [index for index, (name, _) in enumerate(stated) if name == "answer"]
    answer = _labelled_answer(stated[answers[-1]][1]) if answers else ""
    drafts = [draft for index in answers[:-1] if (draft := first_value(stated[index][1]))]
    if not answer and not drafts:
        answer = _unlabelled_answer(prose)
    if not answer:
        raise InvalidInputError('the reply gives no answer; end it with a line "Answer: ..."')
    if len(answer) > MAX_ANSWER_LENGTH:
        raise InvalidInputError(f"the answer is over {MAX_ANSWER_LENGTH} characters long")

    def part(field: str, read: Callable[[str], T | None]) -> T | None:
        values = [
            (index, value)
            for index, (name, segment) in enumerate(stated)
            if name == field and (value := read(_part(segment)[: 6 * MAX_STATEMENTS])) is not None
        ]
        if drafts:  # the parts are revised with the answer
            values = [each for each in values if each[0] > answers[-1]] or values[-1:]
        distinct = {value for _, value in values}
        return distinct.pop() if len(distinct) == 1 else None  # several are none

    cited = part("cited", _citations) or ()
    return prose, Decision(answer, part("kind", _kind), cited, part("confidence", _confidence))


def _labelled_answer(segment: str) -> str:
    """The answer under one label, which must not have a rival on the next line."""
    answer, *rest = value_lines(segment)
    second = next(filter(None, rest), "")
    if second and _is_rival(second, rest, segment) and gist(second) != gist(answer):
        raise InvalidInputError(SEVERAL)
    return answer


def _is_rival(second: str, rest: list[str], segment: str) -> bool:
    """Whether the second line is an answer too. A lone name with text below it is a heading."""
    lone = _LONE_NAME.fullmatch(rest[0]) and not (any(rest[1:]) or is_courtesy(second))
    offered = _RIVAL.match(second) or re.match(r"or\b", rest[0], re.IGNORECASE)
    return bool(lone or offered or _BULLETS.match(segment, 0, MAX_ANSWER_LENGTH))


def _part(segment: str) -> str:
    value = segment.lstrip()
    if value.startswith("[\n"):  # indented JSON
        return value.partition("]")[0]
    line = value.partition("\n")[0]
    return line if line[:1].isalnum() else first_value(segment)


def _labels(text: str) -> list[tuple[int, str, int]]:
    """Where each label starts, its field, and where its value starts."""
    labels: list[tuple[int, str, int]] = []
    for count, found in enumerate(matches_at(_FIELDS, _LABEL, text)):
        if count == _MAX_LABELS:
            raise InvalidInputError(f"the reply has over {_MAX_LABELS} labels; give one decision")
        start, name = found.start(), _FIELDS[found[1].lower()]
        if start and text[start - 1] != "\n":
            opening = _OPENING.search(text, max(0, start - _LOOK_BEHIND), start)
            if opening:
                start = opening.start() + (opening[0][:1] in (".", ")", "]"))
            elif name == "answer" or not (labels and found[0].endswith(":")):
                continue
        labels.append((start, name, found.end()))
    return labels


def _unlabelled_answer(prose: str) -> str:
    """Other ways to commit: "the answer is 42", or nothing but the answer. They must agree."""
    found = [first_value(match[1]) for match in matches_at(["answer"], _UNLABELLED, prose)]
    if not found and len(prose) <= 2 * MAX_ANSWER_LENGTH:
        lines = [line for line in value_lines(prose.strip()) if line]
        said = lines if len(lines) == 1 else [line for line in lines if not is_courtesy(line)]
        return said[0] if len(said) == 1 and (is_number(said[0]) or abstains(said[0])) else ""
    if len(found) > _MAX_LABELS:
        raise InvalidInputError(f"the reply has over {_MAX_LABELS} answers; give one")
    answers = [answer for answer in found if answer and not _LABEL.search(answer)]
    if len(set(map(gist, answers))) > 1:
        raise InvalidInputError(SEVERAL)
    return answers[-1] if answers else ""


def _kind(line: str) -> str | None:
    if line in _KINDS:
        return line
    head = _KIND_END.split(line.lower(), maxsplit=1)[0]
    named = [kind for kind, pattern in _KINDS.items() if pattern.search(head)]
    return named[0] if len(named) == 1 else None


def _citations(line: str) -> tuple[int, ...] | None:
    listed = _LIST.match(line)
    cited: set[int] = set()
    beyond = MAX_STATEMENTS + 1
    for first, last in _SPAN.findall(listed[0] if listed else ""):
        cited.update(range(min(int(first), beyond), min(int(last or first), beyond) + 1))
    return tuple(sorted(cited)) or None


def _confidence(line: str) -> float | None:
    found = _CONFIDENCE.match(line)
    if found is None:
        return None
    value, unit = float(found[1].replace(",", ".")), found[2]
    if unit or value > 10:
        value /= 10 if unit and unit.endswith("10") else 100
    return round(value, 4) if value <= 1 else None
