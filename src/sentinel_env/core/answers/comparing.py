"""What an answer says, and whether a key says the same."""

import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from sentinel_env.core.answers.numbers import SCALES, join_numbers
from sentinel_env.core.answers.spelling import respell, unhedged, with_decimal_point
from sentinel_env.core.answers.tokens import CURRENCIES, OPERATORS, Token, number, split

# A longer text is compared as it stands, which bounds the work and the size of any number.
MAX_LENGTH = 400

# The units that a key may carry and still be a number. After a reply's number, any word may stand.
_UNIT_NAMES = (
    "$ dollar usd, € euro eur, £ pound lb gbp, ¥ yen, ₹ rupee, ¢ cent, mg milligram, g gram, "
    "kg kilogram kilo, ton tonne, oz ounce, mm millimeter millimetre, cm centimeter centimetre, "
    "m meter metre, km kilometer kilometre, inch inche, ft foot feet, yd yard, mi mile, mph, "
    "ml milliliter millilitre, l liter litre, gallon, second sec, minute min, hour hr h, day, "
    "mcg μg microgram, week, month, year yr, degree"
)
_UNITS = {
    name + plural: names.split()[0]
    for names in _UNIT_NAMES.split(", ")
    for name in names.split()
    for plural in ("", "s")
    if len(name) > 1 or not plural
}
_CHANGES_BEFORE = (
    r"\b(?:than(?: or equal to)?|at (?:least|most)|up(?:wards)? (?:to|of)|over|under|above|below"
    r"|very (?:least|most)|(?:nor|sou)th of|within|unlikely"
    r"|beyond|exceed\w*|excess of|(?:min|max)(?:imum)?(?: of)?|almost|nearly|before|after|until"
    r"|(?:anything|all) but|non|twice|double|triple|times|plus|minus|negative|divided by"
    r"|(?:root|square|cube|power|multiple|factor) of|l?floor|l?ceil|abs"
    r"|log|ln|exp|sin|cos|tan|1/\d+(?: of)?) $"
)
_CHANGES_AFTER = (
    r" (?:squared|cubed|factorial|pi|[xyie]$|ish|to the \w+ power)\b"
    r"|(?: \w+)? (?:(?:at (?:least|most)|plus|\+"
    r"|and (?:up|above|over|more|higher|greater|below|under|lower|less|fewer)"
    r"|(?:min|max)imum|max)$|below 0)"
)
_DENIALS = frozenset(("not", "never", "neither", "except", "isn", "or", "between"))
_VARIABLE = r"[\s$*`]*([A-Za-z]\w{0,20}) ?=(?!=)(?=[^=]+$)"
_LIST = r"[\s$*`]*[(\[].*,.*[)\]][\s$*`.]*"
_SCALE_NAMES = {"%": "percent", "kelvin": "thousand"}  # as in 300K
_SCALE_NAMED = rf"(?<!\d)(?<!\d )(%|\b(?:kelvin|{'|'.join(SCALES)}))"
# A telephone number, a date or the like, whose hyphens only part its digits.
_CODE = r"(?=(?:\D*\d){7})\+?\(?\d+\)? ?\d*(?:-\d+)+"
_SPELLING_MARK = r"(?<=[A-Za-z])['\u2019](?=[a-z])|(?<=\b[A-Z])\.(?! )"  # Joe's, U.S.A.
_PLAIN = r"0|-?[1-9][0-9]{0,17}|[A-Za-z]+(?: [A-Za-z]+)*"


class _Number(NamedTuple):
    """One number in an answer. It is not `exact` if a bound or an operator acts on it."""

    token: Token
    unit: str | None
    exact: bool


class _Reading(NamedTuple):
    """`frame` is the "x" of "x = 5" or a list's brackets, which either side may leave out."""

    form: str
    numbers: tuple[_Number, ...] = ()
    is_number: bool = False
    frame: str | None = None


def normalise(text: str) -> str:
    """A text's words, symbols and exact numbers, without case, markup or a leading article.

    It is empty if the text has no letter or digit.

    Example:
        >>> normalise("The **Two-Thirds** rule"), normalise("-$1,200.50")
        ('2/3 rule', '-2401/2')
    """
    return _read(text).form


def is_number(text: str) -> bool:
    """Whether a text is one number in digits, with at most a common unit."""
    return _read(text).is_number


def numbers_in(text: str) -> set[str]:
    """The normal forms of the numbers that a text names. A bound or a sum is not its number."""
    reading = _read(text)
    return {each.token.text if each.exact else f"({each.token.text})" for each in reading.numbers}


def same_answer(given: str, key: str, question: str = "") -> bool:
    """Whether an answer says what the key says.

    Args:
        given: The answer, without any explanation.
        key: A right answer.
        question: What was asked. After "what percentage" or "how many dozen", that scale is a unit.

    Example:
        >>> same_answer("probably 2 thirds", "2/3"), same_answer("more than 5", "5")
        (True, False)
    """
    if given.casefold() == key.casefold():
        return True
    if (
        len(given) <= MAX_LENGTH
        and (firm := unhedged(given)) != given
        and _same(firm, key, question)
    ):
        return True
    return _same(given, key, question)


def _same(given: str, key: str, question: str) -> bool:
    said, due = _read(given), _read(key)
    if _clash(said.frame, due.frame):
        return False
    if not due.is_number:
        return said.form == due.form != "" or _same_name(given, key) or _same_code(given, key)
    if "," in given:
        said = _read(with_decimal_point(given))
    return bool(said.numbers) and all(
        _same_number(each, due.numbers[0], question) for each in said.numbers
    )


def _same_name(given: str, key: str) -> bool:
    said, due = (_read(re.sub(_SPELLING_MARK, "", each)).form for each in (given, key))
    return said == due != ""


def _same_code(given: str, key: str) -> bool:
    if max(len(given), len(key)) > MAX_LENGTH or not re.fullmatch(_CODE, key):
        return False
    given, groups = respell(given), re.findall(r"\d+", key)
    spaced = re.fullmatch(r"\+?\(?\d[\d ()-]*\.?", given)
    return bool(spaced) and re.findall(r"\d+", given) in (groups, ["".join(groups)])


def _same_number(said: _Number, due: _Number, question: str) -> bool:
    if not said.exact or _clash(said.unit, due.unit):
        return False
    if said.token.value == due.token.value:
        return True
    scaled, bare = (said.token, due.token) if said.token.scale else (due.token, said.token)
    if scaled.scale is None or bare.scale or bare.value is None:
        return False
    asked = {_SCALE_NAMES.get(name, name) for name in re.findall(_SCALE_NAMED, question.lower())}
    return scaled.scale in asked and scaled.value == bare.value * SCALES[scaled.scale]


def _clash(one: str | None, other: str | None) -> bool:
    return None not in (one, other) and one != other


def may_be_regraded(given: str, keys: Collection[str]) -> bool:
    """Whether version 1.0.0, which compared only letters and digits, could grade this otherwise.

    It could not if the answer is a key as written, or if both are plain words or whole numbers.
    """
    if given in keys:
        return False
    words = set(re.findall(r"\w+", given.lower()))
    return not _is_plain(given) or any(
        same_answer(given, key) or any(word in key.lower() for word in words)
        for key in keys
        if not _is_plain(key)
    )


def _is_plain(text: str) -> bool:
    if " than " in text:  # "no more than" was taken for an abstention
        return False
    return bool(re.fullmatch(_PLAIN, text)) and normalise(unhedged(text)) == text.lower()


def _read(text: str) -> _Reading:
    return _Reading(text.casefold().strip()) if len(text) > MAX_LENGTH else _read_short(text)


@lru_cache(maxsize=2048)
def _read_short(text: str) -> _Reading:
    if text.isascii() and text.isdigit():  # the usual answer, read quickly
        token = number(Fraction(int(text)))
        return _Reading(token.text, (_Number(token, None, exact=True),), is_number=True)
    frame, plain = None, respell(text)
    if len(plain) > 2 * MAX_LENGTH:  # a few characters unfold into many
        return _Reading(plain.casefold())
    if variable := re.match(_VARIABLE, plain):
        frame, plain = variable[1].lower(), plain[variable.end() :]
    elif re.fullmatch(_LIST, plain):
        frame = "".join(mark for mark in plain if mark in "([,])")
    tokens = join_numbers(split(plain))
    words = [each.text for each in tokens if each.text not in CURRENCIES]
    if not any(character.isalnum() for word in words for character in word):
        return _Reading("")
    numbers = tuple(_numbers(tokens))
    others = [each.text for each in tokens if each.value is None and each.text != "$"]
    lone = len(words) <= 2 and len(numbers) == 1 and not numbers[0].token.spelled
    lone = lone and all(word in _UNITS for word in others) and words[0] == numbers[0].token.text
    return _Reading(_form(words), numbers, lone, frame)


def _form(words: Sequence[str]) -> str:
    # "A, B" is two options, and keeps its A.
    if len(words) > 1 and words[0] in ("the", "a", "an") and words[1] not in OPERATORS:
        words = words[len(words[0] + words[1]) > 2 :]
    # B-52 is also written B 52.
    return re.sub(r"(?<=[a-z]) - (?=\d)", " ", " ".join(words))


def _numbers(tokens: Sequence[Token]) -> Iterator[_Number]:
    """Where some numbers are in digits, one in words is prose, as in "5 for each one"."""
    kept = [each for each in tokens if each.text not in CURRENCIES]
    words = [each.text for each in kept]
    digits = any(each.value is not None and not each.spelled for each in kept)
    currency = next((each.text for each in tokens if each.text in CURRENCIES), None)
    if sum(each.text == "$" for each in tokens) > 1:  # they enclose LaTeX
        currency = None
    denied = not _DENIALS.isdisjoint(words)
    for at, token in enumerate(kept):
        if token.value is None:
            continue
        before, after = ["", "", *words[max(0, at - 5) : at]], [*words[at + 1 : at + 6], "", ""]
        if token.spelled and digits and "to" not in (before[-1], after[0]):
            continue
        per_unit = after[0] == "/" and after[1].isalpha() and after[1] not in ("x", "y", "pi")
        changed = (
            denied
            or before[-1] in OPERATORS
            or (after[0] in OPERATORS and not per_unit)
            or re.search(_CHANGES_BEFORE, " ".join([*before, ""]))
            or re.match(_CHANGES_AFTER, " ".join(["", *after]).rstrip())
        )
        yield _Number(token, _UNITS.get(after[0]) or currency, not changed)
