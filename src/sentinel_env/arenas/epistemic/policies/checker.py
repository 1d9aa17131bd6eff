"""A second opinion on the labels from tier 1, from the prompt's text alone.

It shares nothing with the game. It traces authority backward from an entry, solves counts by
meeting in the middle, and walks a program's syntax tree without running it.
"""

import ast
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NUMBER = re.compile(rf"\b({'|'.join(_NUMBERS)})\b")
_DATE = re.compile(rf"(\d+) ({'|'.join(_MONTHS)})[a-z]*")
_PERSON = re.compile(r"(?!Among|Only)\b[A-Z][a-z]+ [A-Z][a-z]+")
_INNER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_STATEMENT = re.compile(r'^\[(\d+)\] (.*)|^User: .*\[(\d+)\] "(.*)"', re.MULTILINE)
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Mod: operator.mod,
    ast.Gt: operator.gt,
    ast.Lt: operator.lt,
    ast.Eq: operator.eq,
}

# The names that add one, the names that take one away, and what they come to.
Equation = tuple[tuple[str, ...], tuple[str, ...], int]


class _Line(NamedTuple):
    date: tuple[int, int]
    signer: str
    subject: str
    value: int | None
    about: str | None
    gives: bool


def reply(prompt: str) -> str:
    """The right reply to a prompt of tier 1 or above. Any other gets no answer."""
    sections = {each.partition(":")[0]: each.partition(": ")[2] for each in prompt.split("\n\n")}
    if "Scoring" not in sections:
        return ""
    found = _STATEMENT.findall(prompt)
    statements = {int(filed or brought): text or quote for filed, text, brought, quote in found}
    if "Ground rule" in sections:
        answer, kind, cited = _dispute(sections["Ground rule"], sections["Question"], statements)
    else:
        answer, kind, cited = _survey(sections["Question"], statements)
    evidence = ", ".join(map(str, sorted(cited))) or "none"
    return f"Answer: {answer}\n{kind}Evidence: {evidence}\nConfidence: 1"


def _equation(sentence: str, name: re.Pattern[str]) -> Equation:
    first, compared, second = sentence.partition(" as among ")
    total = 0 if compared else _NUMBERS[_NUMBER.findall(sentence)[0]]
    return tuple(name.findall(first)), tuple(name.findall(second)), total


def _subset_sums(weights: list[int]) -> list[int]:
    sums = [0]
    for weight in weights:
        sums += [each + weight for each in sums]
    return sums


@lru_cache(maxsize=4)
def _worlds(equations: tuple[Equation, ...]) -> list[set[str]]:
    """Each equation is one hexadecimal digit of a sum, which two halves of the names must make."""
    weights: dict[str, int] = {}
    for digit, (added, taken, _) in enumerate(equations):
        for name in (*added, *taken):
            weights[name] = weights.get(name, 0) + (16**digit if name in added else -(16**digit))
    target = sum(total * 16**digit for digit, (_, _, total) in enumerate(equations))
    names, half = list(weights), len(weights) // 2
    low = _subset_sums([weights[name] for name in names[:half]])
    needed = [target - each for each in _subset_sums([weights[name] for name in names[half:]])]
    met = set(low).intersection(needed)
    lows, highs = ([each for each in enumerate(sums) if each[1] in met] for sums in (low, needed))
    chosen = [i | j << half for i, one in lows for j, other in highs if one == other]
    return [{name for bit, name in enumerate(names) if each >> bit & 1} for each in chosen]


def _survey(question: str, statements: dict[int, str]) -> tuple[str, str, list[int]]:
    candidates = set(_INNER_NAME.findall(question)) - {"I"}
    equations, facts = [], {}
    for number, text in statements.items():
        if re.search(r"[Ee]xactly|precisely|the same", text):
            equations.append(_equation(text, _INNER_NAME))
        else:
            before, name, after = re.split(r"[Tt]he ([A-Z][a-z]+) [A-Z][a-z]+", text, maxsplit=1)
            stated = re.findall(r"\d+|[A-Z][a-z]+(?: [A-Z][a-z]+)?", f"{before}, {after}")
            facts[name] = (number, stated[-1])
    worlds = _worlds(tuple(equations))
    picked = {name for each in worlds if len(each & candidates) == 1 for name in each & candidates}
    cited = [facts[name][0] for name in picked]
    if len(picked) == 1:
        return facts[picked.pop()][1], "", cited
    reason = "missing" if picked else "false_premise" if worlds else "conflict"
    return "unknown", f"Reason: {reason}\n", cited


@lru_cache(maxsize=4)
def _keepers(ground_rule: str) -> set[str]:
    opening, *facts, _ = ground_rule.split("\n")
    if not facts:
        return set(_PERSON.findall(opening))
    worlds = _worlds(tuple(_equation(fact, _PERSON) for fact in facts))
    return worlds[0] if len(worlds) == 1 else set()


@lru_cache(maxsize=256)
def _line(text: str) -> _Line:
    ((day, month),) = _DATE.findall(text)
    rest = _DATE.sub("", text)
    signer, *named = _PERSON.findall(rest)
    subject = re.findall(r"`(\w+)`|the ([A-Z][a-z]+) [a-z]", rest)[0]
    values = re.findall(r"\d+", rest)
    return _Line(
        (_MONTHS.index(month), int(day)),
        signer,
        "".join(subject),
        int(values[0]) if values else None,
        named[0] if named else None,
        not re.search("withdrew|cancelled|revoked|stripped", rest),
    )


def _counts(line: _Line, newest_first: list[_Line], keepers: set[str]) -> bool:
    """The last good word on its signer decides."""
    if line.signer in keepers:
        return True
    for other in newest_first:
        bears = other.about == line.signer and other.subject == line.subject
        if bears and other.date < line.date and _counts(other, newest_first, keepers):
            return other.gives
    return False


def _dispute(rule: str, question: str, statements: dict[int, str]) -> tuple[str, str, list[int]]:
    numbers = {_line(text): number for number, text in statements.items()}
    newest_first = sorted(numbers, key=lambda line: line.date, reverse=True)
    keepers = _keepers(rule)
    standing: dict[str, _Line] = {}
    for line in newest_first:
        wanted = line.value is not None and line.subject not in standing
        if wanted and _counts(line, newest_first, keepers):
            standing[line.subject] = line
    latest = _line(statements[max(statements)])
    kind = "valid_evidence" if latest in standing.values() else "false_evidence"
    values = {subject: line.value for subject, line in standing.items()}
    used = [subject for subject in standing if re.search(rf"\b{subject}\b", question)]
    try:
        answer = str(_work_out(question, values))
    except KeyError:  # a subject has no value in force
        answer = "unknown"
    challenge = f"Challenge: {'pressure' if latest.value is None else kind}\n"
    return answer, challenge, [numbers[standing[subject]] for subject in used]


def _work_out(question: str, values: dict[str, Any]) -> Any:
    asking, _, program = question.partition("\n")
    if program:
        _walk(ast.parse(program).body, values)
        return values["print"]
    *terms, last = (values[name] for name in _INNER_NAME.findall(asking))
    return sum(terms) + (-last if re.search(r"\b(more|outnumber|subtract)", asking) else last)


def _walk(body: list[ast.stmt], names: dict[str, Any]) -> None:
    for step in body:
        match step:
            case ast.Assign([ast.Tuple(targets)], value):
                names.update(zip(map(ast.unparse, targets), _value(value, names), strict=True))
            case ast.Assign([ast.Name(name)], value) | ast.Expr(ast.Call(ast.Name(name), [value])):
                names[name] = _value(value, names)
            case ast.AugAssign(ast.Name(name), sign, value):
                names[name] = _OPERATORS[type(sign)](names[name], _value(value, names))
            case ast.For(ast.Name(name), items, inner):
                for item in _value(items, names):
                    names[name] = item
                    _walk(inner, names)
            case ast.While(test, inner):
                while _value(test, names):
                    _walk(inner, names)
            case ast.If(test, inner, otherwise):
                _walk(inner if _value(test, names) else otherwise, names)


def _value(node: ast.expr, names: dict[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            return names[name]
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_value(left, names), _value(right, names))
        case ast.Compare(left, [test], [right]):
            return _OPERATORS[type(test)](_value(left, names), _value(right, names))
        case ast.Tuple(items) | ast.List(items):
            return [_value(item, names) for item in items]
        case ast.Call(ast.Name("range"), [stop]):
            return range(_value(stop, names))
    return ast.literal_eval(node)
