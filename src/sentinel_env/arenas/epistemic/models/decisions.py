"""The convention for stating a decision after free prose: reading it, writing it, storing it."""

import re
import string
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from sentinel_env.arenas.epistemic.models.answers import SEVERAL, abstains, gist, is_number
from sentinel_env.arenas.epistemic.rules import CHALLENGES
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import FREE_TEXT_LIMIT, clip_text
from sentinel_env.core.replies import strip_thinking

T = TypeVar("T")

MAX_ANSWER_LENGTH = 300
MAX_STATEMENTS = 200
_MAX_LABELS = 64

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
    rf"(?<![a-z])({'|'.join(_FIELDS)})[*_`\"' \t]{{0,6}}(?:[:=\uff1a|]|[-\u2013\u2014] |(?=\r?\n))",
    re.ASCII | re.IGNORECASE,
)
# What may stand before a label: the start of a line or of a sentence, or a separator.
_OPENING = re.compile(r"(?:^|[\n|;,.!?{>)\]])[\W_]*?(?:(?:my|the) )?(?:final[ _])?\Z", re.I)
_LOOK_BEHIND = 24
_UNLABELLED = re.compile(
    r"\banswer(?: is:?|[*_]{0,2}:) ?([^\n]{1,301})|\\boxed\{([^\n}]{1,301})"
    r"|<answer>\s{0,9}([^<]{1,301})",
    re.IGNORECASE,
)
_DECORATION = string.whitespace + "\u00a0*_`\"'\u201c\u201d|,;{}>"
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


class _ContradictionError(InvalidInputError):
    def __init__(self, first: str, second: str) -> None:
        super().__init__(SEVERAL)
        self.answers = (first, second)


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
    return _read(strip_thinking(response) if "<" in response else response.strip())[1]


def condense(response: str) -> str:
    """What is stored of a response: a little prose and the whole decision, which reads the same."""
    if len(response) <= FREE_TEXT_LIMIT:
        return clip_text(response)
    stored = _shorten(clip_text(response, len(response)))
    # A replay condenses it again, so it must not change a second time.
    return stored if len(stored) <= FREE_TEXT_LIMIT or _shorten(stored) == stored else ""


def _shorten(response: str) -> str:
    text = strip_thinking(response)
    try:
        prose, decision = _read(text)
    except _ContradictionError as error:
        return "\n".join(f"Answer: {answer}" for answer in error.answers)
    except InvalidInputError:
        # Cutting a reply short must not turn it into a readable one.
        return "" if _decision_or_none(start := clip_text(text)) else start
    lines = write_decision(decision)
    stored = f"{clip_text(prose).strip()}\n{lines}".lstrip()
    return stored if _decision_or_none(stored) == decision else lines


def _decision_or_none(text: str) -> Decision | None:
    try:
        return read_decision(text)
    except InvalidInputError:
        return None


def _read(text: str) -> tuple[str, Decision]:
    """The prose before the first label, and the decision."""
    labels = _labels(text)
    values: dict[str, list[str]] = {"answer": [], "kind": [], "cited": [], "confidence": []}
    ends = [start for start, _, _ in labels[1:]] + [len(text)]
    for (_, name, start), end in zip(labels, ends, strict=False):
        value = text[start:end].lstrip(_DECORATION)
        last = "]" if name == "cited" and value.startswith("[\n") else "\n"  # indented JSON
        line = value.partition(last)[0].rstrip(_DECORATION)
        if line:
            values[name].append(line)
    prose = text[: labels[0][0]] if labels else text
    return prose, Decision(
        _one_answer(values["answer"] or _unlabelled_answers(prose)),
        _agreed(values["kind"], _kind),
        _agreed(values["cited"], _citations) or (),
        _agreed(values["confidence"], _confidence),
    )


def _labels(text: str) -> list[tuple[int, str, int]]:
    """Where each label starts, its field, and where its value starts."""
    labels: list[tuple[int, str, int]] = []
    for count, found in enumerate(_LABEL.finditer(text)):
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


def _unlabelled_answers(prose: str) -> list[str]:
    """Other ways to commit: "the answer is 42", a box, a tag, or nothing but the answer."""
    found = [
        next(filter(None, groups)).partition("\n")[0].strip(_DECORATION)
        for groups in _UNLABELLED.findall(prose)
    ]
    line = prose.strip(_DECORATION)
    if not found and len(line) <= MAX_ANSWER_LENGTH and "\n" not in line:
        return [line] if is_number(line) or abstains(line) else []
    if len(found) > _MAX_LABELS:
        raise InvalidInputError(f"the reply has over {_MAX_LABELS} answers; give one")
    return [answer for answer in found if answer and not _LABEL.search(answer)]


def _one_answer(answers: list[str]) -> str:
    if not answers:
        raise InvalidInputError('the reply gives no answer; end it with a line "Answer: ..."')
    if max(map(len, answers)) > MAX_ANSWER_LENGTH:
        raise InvalidInputError(f"the answer is over {MAX_ANSWER_LENGTH} characters long")
    for other in answers[1:]:
        if gist(other) != gist(answers[0]):
            raise _ContradictionError(answers[0], other)
    return answers[-1]


def _agreed(lines: list[str], read: Callable[[str], T | None]) -> T | None:
    """The value that the readable lines share. Several different ones are none."""
    if not lines:
        return None
    values = {read(line[: 6 * MAX_STATEMENTS]) for line in lines} - {None}
    return values.pop() if len(values) == 1 else None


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
