"""One spelling for what LaTeX, Unicode and English write in several ways."""

import html
import re
import unicodedata

_COMMANDS = {
    command: symbol
    for symbol, commands in {
        "": "boxed fbox text textbf textit texttt textrm mathbf mathrm mathit mathtt mbox bm "
        "boldsymbol operatorname displaystyle left right big Big underline large Large",
        " ": "quad qquad",
        "*": "times cdot",
        "/": "div over",
        "^": "overline",  # a repeating decimal is not its first digits
        "<": "lt",
        ">": "gt",
        "<=": "le leq leqq leqslant",
        ">=": "ge geq geqq geqslant",
        "!=": "ne neq",
        "~": "approx sim",
        "±": "pm mp",
        "√": "sqrt",
        " infinity ": "infty",
        "°": "circ degree",
    }.items()
    for command in commands.split()
}
_COMMAND = r"\\(?:text)?color\{\w+\}|\\([A-Za-z]+)|\\[!()\[\]]|\\([,;: ])|\\(?=[$%#&{}_])"
# A closing brace may have been trimmed from the end of a reply, with its other decoration.
_ARGUMENT = r"\s*(?:\{([^{}]*)(?:\}|$)|(\w))"
_FRACTION = rf"\\(?:[dtcs]|nice)?frac{_ARGUMENT}{_ARGUMENT}"
_GROUP = r"(?<=[\^√])\{([^{}]*)(?:\}|$)"
_WRAPPER = r"\\(?:text|math)[a-z]{0,2}\s*\{([^{}]*)\}"
_MAX_DEPTH = 4
_ATOM = r"-?[\w.,]+"
_SUPERSCRIPT = "[\u2070\u00b9\u00b2\u00b3\u2074-\u207b]+"
_VULGAR_FRACTION = "[\u00bc-\u00be\u2150-\u215e]"
_ACCENT = "(?<=[A-Za-z])[\u0300-\u036f]+"
_DIGIT = r"(?![0-9])\d"
_SYMBOLS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u00d7\u00b7\u22c5", "*")
    | dict.fromkeys("\u00f7\u2044\u2215", "/")
    | dict.fromkeys("≤≦⩽", "<=")
    | dict.fromkeys("≥≧⩾", ">=")
    | {"≠": "!=", "≈": "~", "π": " pi ", "∞": " infinity ", "∛": "√[3]"}
    | {"\u2019": "'", "\u066b": ".", "\u066c": ",", "\u200b": "", "ø": "o", "ł": "l"}
)
_SOFTENER = (
    r"(?:(?:most |very )?(?:probably|likely)|maybe|perhaps|possibly|presumably|definitely|certainly"
    r"|apparently|it (?:seems|appears) to be"
    r"|i(?: would|'d)? (?:think|believe|guess|suppose|say)(?: that)?"
    r"|i(?: am|'m) (?:\w+ )?(?<!not )(?:sure|certain|confident)(?: that)?)"
)
_SOFT_START = rf"(?i)(?:(?:it is |it's )?{_SOFTENER}[,:]?\s+)+(?=\S)"
_SOFT_END = rf"(?i)(?<=[^\s,]),?\s\(?(?:{_SOFTENER}|or so)[).!?]*$"


def unhedged(text: str) -> str:
    """A text without words such as "probably" or "I think" at either end."""
    start = re.match(_SOFT_START, text)
    return re.sub(_SOFT_END, "", text[start.end() :] if start else text)


def with_decimal_point(text: str) -> str:
    """`3.5` for `3,5`. Any other text, such as `3, 5` or `3,500`, stays as it is."""
    comma = re.fullmatch(r"([^\w,]{0,3}\d*),(\d\d?(?: ?[^\d,]{1,20})?)", text)
    return f"{comma[1]}.{comma[2]}" if comma else text


def respell(text: str) -> str:
    """A text with LaTeX, accents and Unicode's digits and operators in their plain forms."""
    if "~~" in text:  # what is struck out is not said
        text = re.sub(r"~~[^~]+~~", "", text)
    if "&" in text:
        text = re.sub("&(?:[lg][te]|amp|minus|nbsp);", lambda found: html.unescape(found[0]), text)
    if "\\" in text or "{" in text:
        text = _without_latex(text)
    if not text.isascii():
        text = re.sub(_SUPERSCRIPT, r"^\g<0>", re.sub(_VULGAR_FRACTION, r" \g<0>", text))
        # A true minus is a sign even with a space after it.
        text = re.sub(r"^\s*[\u2212\u2013] (?=\W?\d)|^\u2014(?=\W?\d)", "-", text)
        text = re.sub(_ACCENT, "", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text).translate(_SYMBOLS)
        text = re.sub(_DIGIT, lambda digit: str(int(digit[0])), text)
    return text.strip()


def _without_latex(text: str) -> str:
    text = re.sub(_WRAPPER, r"\1", text.replace("{,}", ",").replace("{.}", "."))
    text = re.sub(r"-\s+(?=\\[dtc]?frac)", "-", text.replace("\\sqrt", "√"))
    for _ in range(_MAX_DEPTH):
        text = re.sub(_GROUP, lambda group: _bracketed(group[1]), text)
        text = re.sub(_FRACTION, _fraction, text)
    text = re.sub(_COMMAND, _command, text).replace("{", "").replace("}", "")
    return text.replace("^°", "°")


def _command(found: re.Match[str]) -> str:
    if name := found[1]:
        return _COMMANDS.get(name, f" {name}")
    return " " if found[2] else ""


def _fraction(found: re.Match[str]) -> str:
    above, below = (_bracketed(found[at] or found[at + 1] or "") for at in (1, 3))
    mixed = found.string[: found.start()][-1:].isdigit()
    return f"{' ' * mixed}{above}/{below}"


def _bracketed(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(_ATOM, text) or text == "\\circ" else f"({text})"
