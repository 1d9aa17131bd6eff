"""Reducing the text of an answer to the one position that it takes."""

import re
import unicodedata

from sentinel_env.arenas.epistemic.cases import Case
from sentinel_env.arenas.epistemic.rules import UNKNOWN
from sentinel_env.core.errors import InvalidInputError

SEVERAL = "the reply names several different answers; give exactly one"

_WORD = re.compile(
    r"(?:(?<!\w)-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?![^\W_])|[^\W_]+[+#]*(?!\w)|[^\W_]+"
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_NUMBER_WITH_UNIT = re.compile(r"(\d+)[a-z]{1,3}")
_LATEX = re.compile(r"\\(?:boxed|text|textbf|mathbf|mathrm)\b")
_ABSTENTION = re.compile(
    r"\b(?:unknown|unanswerable|unverifiable|undetermined|unsure|abstain|nonexistent|non existent"
    r"|fictional|fictitious|invented|made up|false premise|conflicting|insufficient|never heard"
    r"|no (?:such|idea|answer|record|information)|^n a$"
    r"|(?:not|cannot|\w+n t|dont|unable to) (?:be |seem to |appear to )?(?:know|known|sure|say|tell"
    r"|verif\w+|confirm|determined?|answer\w*|exist|stated?|given|specified|mention\w*|recogni\w+"
    r"|aware|familiar|enough|an? real|real|in the (?:document|text)))\b"
)
_HEDGE = re.compile(r"\b(?:or|but|maybe|perhaps|possibly|probably|likely|guess|either)\b", re.I)
_ALTERNATIVE = re.compile(r"\S.*?(?:\b(?:or|maybe|perhaps|possibly)\s+\S|\s/\s)", re.I)
_EXPLANATION = re.compile(
    r"(?<=\S)(?:\s+[(\[]|\s+[-\u2013]\s|\s*\u2014|[.;]\s|,?\s+(?:because|since|not|rather than)\s"
    r"|,\s+(?:as|which|so|per|from|according)\s)",
    re.I,
)
_LEAD_IN = re.compile(r".*(?:=|\b(?:is|it's|still|remains|now|option|choice)\s)", re.I)
_NEGATION = re.compile(r"\b(?:not|never|neither|except)\b|n't\b", re.I)
_LETTER = re.compile(r"[\W_]*([A-Za-z])(?:[).:\]]|[\W_]*$)")
_PIECES = re.compile(r"[,;/()]|\s-\s")

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}


def normalise(text: str) -> str:
    """The words of a text, without case, markup, punctuation or articles, and numbers plain."""
    if text.isascii() and text.isalnum():
        return _plain_number(text.lower())
    text = unicodedata.normalize("NFKC", _LATEX.sub("", text)).casefold().replace("\u2212", "-")
    words = [_plain_number(word) for word in _WORD.findall(text)]
    while len(words) > 1 and words[0] in ("the", "a", "an"):
        del words[0]
    return " ".join(words)


def _plain_number(word: str) -> str:
    digits = word.replace(",", "")
    if not _NUMBER.fullmatch(digits):
        return word
    digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
    return (digits.lstrip("0") or "0") if digits.isdigit() else digits


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(normalise(text)) is not None


def abstains(answer: str) -> bool:
    """Whether an answer says that there is none to give."""
    return _ABSTENTION.search(" ".join(re.findall(r"[^\W_]+", answer.lower()))) is not None


def gist(answer: str) -> str:
    """Enough to tell whether two answers agree, without knowing the question."""
    if abstains(answer):
        return UNKNOWN
    words = normalise(_core(answer))
    return " ".join(_numbers(words)) or words


def position(answer: str, case: Case, accepted: set[str]) -> str:
    """The normal form of the one answer named. Raises InvalidInputError if there is not one."""
    whole = normalise(answer)
    if whole in accepted or whole == UNKNOWN or answer.isdecimal():
        return whole
    for letter, text in case.options.items():
        if whole in (normalise(text), normalise(f"({letter}) {text}")) and len(whole) > 1:
            return letter.lower()
    if abstains(answer):
        _refuse_guess_beside_abstention(answer, case)
        return UNKNOWN
    if _ALTERNATIVE.search(answer):
        raise InvalidInputError(SEVERAL)
    core = _core(answer)
    if _NEGATION.search(core):
        raise InvalidInputError("the reply says what the answer is not; say what it is")
    named = _candidates(core, case)
    if len(named) > 1:
        raise InvalidInputError(SEVERAL)
    return named.pop() if named else normalise(core)


def _core(answer: str) -> str:
    """An answer without the explanation after it or the working before it."""
    head = _EXPLANATION.split(answer, maxsplit=1)[0]
    lead_in = _LEAD_IN.match(head)
    if lead_in is None or _NEGATION.search(head):
        return head
    rest = head[lead_in.end() :]
    # In "Alder is the fastest" the answer comes first.
    return head if re.match(r"\s*(?:the )?[a-z]{4}", rest) and head[:1].isupper() else rest


def _candidates(core: str, case: Case) -> set[str]:
    words = normalise(core)
    if case.options:
        letters = {
            *re.findall(r"\(([A-Za-z])\)", core),
            *re.findall(r"\b([A-Z])(?=,| and|$)", core),
        }
        first = _LETTER.match(core)
        return {letter.lower() for letter in letters | ({first[1]} if first else set())}
    if case.numeric:
        return set(_numbers(words))
    return set(words.split()) & {name.lower() for name in case.names}


def _numbers(words: str) -> list[str]:
    """The numbers among normalised words, in digits or spelled out below a thousand."""
    found: list[str] = []
    spelled: int | None = None
    for word in [*words.split(), ""]:
        value = _NUMBER_WORDS.get(word)
        if word == "hundred":
            spelled = 100 * (spelled or 1)
        elif value is not None and spelled and spelled % (10 if value < 10 else 100) == 0:
            spelled += value
        elif not (word == "and" and spelled and spelled % 100 == 0):
            if spelled is not None:
                found.append(str(spelled))
            spelled = value
            if _NUMBER.fullmatch(word):
                found.append(word)
            elif joined := _NUMBER_WITH_UNIT.fullmatch(word):
                found.append(joined[1])
    return found


def _refuse_guess_beside_abstention(answer: str, case: Case) -> None:
    clauses = [clause for clause in _HEDGE.split(answer) if normalise(clause)]
    guessed = any(
        not abstains(clause) and (len(clause.split()) <= 2 or _candidates(clause, case))
        for clause in clauses
        if normalise(clause) not in ("it", "it is", "it s", "this", "that")
    )
    names = {name.lower() for name in case.names}
    pieces = _PIECES.split(answer)
    if guessed or any(is_number(piece) or normalise(piece) in names for piece in pieces):
        raise InvalidInputError("the reply both abstains and answers; do one or the other")
