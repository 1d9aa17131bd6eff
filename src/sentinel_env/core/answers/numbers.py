"""Joining the tokens of one number, such as "minus two and a half million", into its value."""

from collections.abc import Sequence
from fractions import Fraction

from sentinel_env.core.answers.tokens import CURRENCIES, Token, number

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_PARTS = {word: value for value, word in enumerate(_ORDINALS.split(), start=3)} | {
    "half": 2,
    "halve": 2,
    "quarter": 4,
    "sixteenth": 16,
    "twentieth": 20,
    "hundredth": 100,
    "thousandth": 1000,
    "millionth": 10**6,
}
SCALES = {
    "percent": Fraction(1, 100),
    "dozen": Fraction(12),
    "hundred": Fraction(100),
    "thousand": Fraction(10**3),
    "lakh": Fraction(10**5),
    "million": Fraction(10**6),
    "crore": Fraction(10**7),
    "billion": Fraction(10**9),
    "trillion": Fraction(10**12),
    "quadrillion": Fraction(10**15),
}
_END = Token("")


def join_numbers(tokens: Sequence[Token]) -> list[Token]:
    """The same tokens, with one for each whole number."""
    return _Reader(tokens).read()


class _Reader:
    """Each method that reads a value moves past it, or returns None and stays."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.at = tokens, 0

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else _END

    def take(self, *words: str) -> bool:
        found = self.peek().text in words
        self.at += found
        return found

    def read(self) -> list[Token]:
        joined: list[Token] = []
        while self.at < len(self.tokens):
            start, after_number = self.at, bool(joined) and joined[-1].value is not None
            negative = not after_number and self.take("minus", "negative")
            currency = [self.peek()] if self.peek().text in CURRENCIES else []
            self.at += len(currency)
            value, scale = self.scaled()
            if value is None:
                self.at = start + 1
                joined.append(self.tokens[start])
            else:
                spelled = all(each.value is None for each in self.tokens[start : self.at])
                joined += [*currency, number(-value if negative else value, scale, spelled=spelled)]
        return joined

    def scaled(self) -> tuple[Fraction | None, str | None]:
        """A number and its last scale word, as in "two million, five hundred thousand"."""
        value, scale, total = self.mixed(), None, Fraction(0)
        if value is None:
            return None, None
        while word := self.scale_word():
            value, scale, start = value * SCALES[word], word, self.at
            self.take("and")
            rest = self.mixed() if SCALES[word] >= 100 else None
            if rest is None or not 0 < rest < SCALES[word]:
                self.at = start
            elif word == "hundred":
                value, scale = value + rest, None
            else:
                total, value, scale = total + value, rest, None
        return total + value, None if total else scale

    def scale_word(self) -> str | None:
        word = self.peek().text.removesuffix("s")
        if word == "%" and self.peek(1).value is None:  # between numbers it is a remainder
            word = "percent"
        self.at += word in SCALES
        return word if word in SCALES else None

    def mixed(self) -> Fraction | None:
        """A number with the fraction that follows it, as in "1 1/2" or "one and a half"."""
        whole = self.fraction()
        if whole is None or whole.denominator != 1:
            return whole
        start = self.at
        self.take("and")
        written_as_part = self.peek().value is None or self.peek(1).text == "/"
        part = self.fraction() if written_as_part else None
        if part is not None and 0 < part < 1:
            return whole - part if whole < 0 else whole + part
        self.at = start
        return whole

    def fraction(self) -> Fraction | None:
        first, second = self.peek(), self.peek(1)
        if first.text == "half":
            self.at += 1 + (second.text == "a")
            return Fraction(1, 2)
        if first.text in ("a", "an") and (second.text in SCALES or second.text in _PARTS):
            self.at += 1
            value: Fraction | None = Fraction(1)
        elif first.text == "hundred":
            return Fraction(1)
        else:
            value = self.simple()
        if value is None:
            return None
        word, below = self.peek().text, self.peek(1).value
        in_power = "^" in (self.peek(-2).text, self.peek(2).text)
        if word == "/" and below and not in_power:
            self.at += 2
            return value / below
        # "Twenty third" is a rank, and "3 quarters" are coins.
        part = _PARTS.get(word.removesuffix("s"))
        coins = first.value is not None and word in ("quarter", "quarters", "half", "halves")
        if part and word.endswith("s") == (value != 1) and not coins:
            self.at += 1
            return value / part
        return value

    def simple(self) -> Fraction | None:
        """Digits, or the words for a number under a hundred with its decimals."""
        token = self.peek()
        if token.value is not None:
            self.at += 1
            return token.value
        whole = _WORDS.get(token.text)
        if whole is not None:
            self.at += 1
            if whole >= 20 and 0 < (ones := _WORDS.get(self.peek().text, 0)) < 10:
                self.at += 1
                whole += ones
        decimals = ""
        if self.peek().text == "point":
            while (digit := _WORDS.get(self.peek(len(decimals) + 1).text, 10)) < 10:
                decimals += str(digit)
        if decimals:
            self.at += len(decimals) + 1
            return Fraction(f"{whole or 0}.{decimals}")
        return None if whole is None else Fraction(whole)
