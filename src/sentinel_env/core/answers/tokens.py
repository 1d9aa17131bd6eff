"""Splitting an answer into numbers, words and the symbols that carry meaning."""

import re
from fractions import Fraction
from typing import NamedTuple

from sentinel_env.core.answers.spelling import respell

_SIGNS = "$€£¥₹¢"
CURRENCIES = frozenset(_SIGNS)
OPERATORS = frozenset(
    [
        "+",
        "-",
        "*",
        "/",
        "^",
        "%",
        "<",
        ">",
        "<=",
        ">=",
        "!=",
        "==",
        "//",
        "√",
        "±",
        "&&",
        "||",
        "mod",
    ]
)


class Token(NamedTuple):
    """A word, a symbol, or a number with its exact `value`.

    `scale` is the word, such as million or percent, that the value was multiplied by, and
    `spelled` says that the number had no digits.
    """

    text: str
    value: Fraction | None = None
    scale: str | None = None
    spelled: bool = False


def number(value: Fraction, scale: str | None = None, *, spelled: bool = False) -> Token:
    return Token(str(value), value, scale, spelled)


_MONEY = f"[{_SIGNS}]"
# The order matters. These need the letters' case, as 5M is a number and 5m a length.
_CASED = [
    (r"(?<=\d)M\b", " million"),
    (rf"({_MONEY}[\d,.]+)m\b", r"\1 million"),
    (rf"({_MONEY}[\d,.]+)T\b", r"\1 trillion"),
]
_WITH_DIGITS = [
    (r"^[*_`]*- (?=\W?\.?\d)", "-"),
    (r"(?<=\d) ?([ap])\.m\b", r" \1m"),
    (r"(?<=\d)(?:k\b| grand$)", " thousand"),
    (r"(?<=\d) ?\u2030", "/1000"),
    (r"(?<=\d) ?(?:mn|mil|mln)\b", " million"),
    (r"\b(\d[\d,.]*)(?:b| ?bn)\b", r"\1 billion"),
    (r"\b(\d{1,4})([-/.])(\d{1,4})\2(\d{1,4})\b", r"\1;\3;\4"),  # a date, not a sum
    (r"(?<=\d)(?<!\d{4})[ '_](?=\d{3}(?![\d/]))", ","),
    (r"\b(mm|cm|km|m|ft|in|yd|mi|s|units?)\^([23])\b", r"\1\2"),
    (r"(?<![\w.^])10\^\(?([-+]?\d{1,3})\)?(?![\w^]|\.\d)", r"1e\1"),
    (r"(?<=\d) ?[*x] ?1(?=e[-+]?\d)", ""),
    (r"(?<=\d) ?x ?(?=\d)(?<!\b0x)", "*"),
    (r"(?<=\d)(?: ?- ?| to )(?=\d)(?<!\d -)", " - "),
    (rf"(?<![\w)])-(?:us|[acr])?({_MONEY}) ?(?=\.?\d)", r"\1 -"),
    (r"(?<=\$)- (?=\d)|(?<![\w)])-[*`]+(?=\d)|(?<![\w)])-(?=\(\d)", " minus "),
    (r"(?:^|(?<=[\s(]))[+#](?=\d)(?<![\w)] \+)", ""),
]
_MONTHS = (
    "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? "
    "sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?"
)
_MONTH = rf"(?P<month>{_MONTHS.replace(' ', '|')})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = [
    rf"\b{day_and_month},? (?P<year>\d{{4}})\b"
    for day_and_month in (f"{_MONTH} {_DAY}", f"{_DAY} (?:of )?{_MONTH}")
]
_TOKEN = (
    r"(?P<number>(?:(?<![\w)\]%])-)?"
    r"(?:\d+(?:,\d\d(?=(?:,\d\d)*,\d{3}(?!\d)))*(?:,\d{3}(?!\d))*(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"(?:e[-+]?\d{1,3}(?!\d))?)(?![^\W\d_]*\d)"
    r"|(?P<word>[^\W_]+(?:#(?!\w))?)"
    r"|(?P<power>(?<=[\w)])(?:\*\*| \*\* )(?=[\d(]|[a-z]\b))"
    r"|(?P<symbol>[<>!=]=|//|&&|\|\||"
    rf"[-+^%<>=√±&°(){_SIGNS}]"
    r"|(?<=[\w)])(?:\*| \* )(?=[\w(√-])"  # elsewhere it is Markdown
    r"|(?<![a-z]{2})(?<![a-z]{2} )/|/(?! ?[a-z]{2})"  # between two words it is punctuation
    r"|(?<=\[):|:(?=\]))"
)
_BRACKETS = r"\(([^()]*)\)"
_INNER_OPERATOR = r"\w ?[+*/^]|(?:\d|\b[a-z]) ?- ?\w"
# A bullet or an arrow before the answer, angle brackets round it, an HTML tag, or a price's "/-".
_DECORATION = (
    r"^(?:\+ |- (?!\W?\.?\d)|[-=]+>|=+)|^<+([^<>]+)>+$|/-$"
    r"|<(?:b|i|u|em|strong|code)>|</(?:b|i|u|em|strong|code)(?:>|$)"
)
_SYNONYMS = {"&": "and", "sqrt": "√", "°": "degrees", "pct": "percent"}


def split(text: str) -> list[Token]:
    """A text's tokens in lower case. Brackets stay only where they group a calculation."""
    text = respell(text)
    digits = any(map(str.isdigit, text))
    for pattern, scale in _CASED if digits else ():
        text = re.sub(pattern, scale, text)
    text = " ".join(text.casefold().split()).replace("per cent", "percent")
    text = re.sub(_DECORATION, r"\1", re.sub(r"(?:the )?square root of", "√", text))
    for pattern in _DATES if digits else ():
        text = re.sub(pattern, _iso_date, text)
    for pattern, replacement in _WITH_DIGITS if digits else ():
        text = re.sub(pattern, replacement, text)
    tokens, grouping = [], _grouping_brackets(text)
    for found in re.finditer(_TOKEN, text):
        word = found[0].strip()
        if found.lastgroup == "number":
            tokens.append(number(Fraction(word.replace(",", ""))))
        elif found.lastgroup == "power":
            tokens.append(Token("^"))
        elif word == "-":
            tokens += [Token(word)] * _is_minus(text, found.start())
        elif word not in "()" or found.start() in grouping:
            tokens.append(Token(_SYNONYMS.get(word, word)))
    return tokens


def _iso_date(date: re.Match[str]) -> str:
    month = [name[:3] for name in _MONTHS.split()].index(date["month"][:3]) + 1
    return f"{date['year']}-{month}-{date['day']}"


def _is_minus(text: str, at: int) -> bool:
    """Whether a hyphen is a sign or an operator, as in -x, x - 1 and O-, and not punctuation."""
    before, after = text[max(0, at - 3) : at], text[at + 1 : at + 4]
    if not after:
        return before[-1:].isalnum()
    if re.search(r"(?:^|[(=^*/] ?)$", before):
        return after[0] != " "
    left = re.search(r"(?:\d[a-z]?|[)%]|\b[a-z]) ?$", before)
    return bool(left and re.match(rf" ?(?:[\d(√{_SIGNS}]|[a-z]\b|pi)", after))


def _grouping_brackets(text: str) -> set[int]:
    """The positions of the brackets round a calculation that is part of a larger one."""
    return {
        position
        for pair in re.finditer(_BRACKETS, text)
        if pair[0] != text and re.search(_INNER_OPERATOR, pair[1])
        for position in (pair.start(), pair.end() - 1)
    }
