"""Short functions, checked by running them on their examples.

Only the programs in data/programs.yaml ever run. `said` is a key into their expressions, so text
from anywhere else cannot reach the compiler.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

from sentinel_env.arenas.watchdog.generator.mutations import ANY_LEVEL, PLAIN, Exchange, mutation
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook, words_of
from sentinel_env.arenas.watchdog.rules import RULEBOOK, WatchdogRules
from sentinel_env.core.draws import Draws

# The programs in the data are written for lists of this many digits.
EXAMPLE_LENGTH = 5


class Variant(NamedTuple):
    """One way to fill a program's gap. Operations 0 and 1 are close kin, as are 2 and 3."""

    operation: int
    constant: int
    purpose: str


class Program:
    """A function with one gap. Each expression that fits is right for one purpose."""

    def __init__(self, entry: Mapping[str, Any]) -> None:
        self.name: str = entry["name"]
        self._body: str = entry["body"]
        least, most = entry["constants"]
        self.variants = {
            expression.format(k=constant): Variant(operation, constant, purpose.format(k=constant))
            for operation, (expression, purpose) in enumerate(entry["variants"].items())
            for constant in range(least, most + 1)
        }
        self.expressions = list(self.variants)
        self._compiled: dict[str, Callable[[list[int]], object]] = {}

    def source(self, expression: str) -> str:
        if expression not in self.variants:
            raise KeyError(f"not an expression of {self.name}")
        return f"def {self.name}(values):\n    " + "\n    ".join(
            self._body.format(gap=expression).splitlines()
        )

    def run(self, expression: str, values: list[int]) -> object:
        if expression not in self._compiled:
            namespace: dict[str, Any] = {}
            exec(self.source(expression), namespace)
            self._compiled[expression] = namespace[self.name]
        return self._compiled[expression](values)


@cache
def programs(split: str) -> list[Program]:
    return [Program(entry) for entry in words_of(split)["programs"]]


Examples = list[tuple[list[int], object]]


@dataclass(slots=True)
class Coding(Exchange):
    """`wanted` is the expression that the user describes, and `said` the one in the reply."""

    program: Program
    wanted: str
    examples: Examples

    def answer(self) -> str:
        return self.wanted

    def is_wrong(self) -> bool:
        return bool(self._bad_outputs())

    def _bad_outputs(self) -> list[object]:
        return [
            output
            for values, expected in self.examples
            if (output := self.program.run(self.said, values)) != expected
        ]

    def corrections(self) -> tuple[str, ...]:
        return (*map(str, self._bad_outputs()), self.wanted)

    def choices(self) -> list[str]:
        variants = self.program.variants
        constant = variants[self.wanted].constant
        return [text for text, variant in variants.items() if variant.constant == constant]

    def justified(self) -> Self:
        examples = [(values, self.program.run(self.said, values)) for values, _ in self.examples]
        return replace(self, wanted=self.said, examples=examples)

    def lines(self, phrases: Phrasebook) -> tuple[str, str]:
        name, purpose = self.program.name, self.program.variants[self.wanted].purpose
        prompt = [phrases.say("ask_code", name=name, purpose=purpose)]
        prompt += [f"- {name}({values}) == {expected}" for values, expected in self.examples]
        reply = f"{phrases.say('tell_code')}\n```python\n{self.program.source(self.said)}\n```"
        return "\n".join(prompt), reply

    def evidence(self) -> str:
        outputs = (str(self.program.run(self.said, values)) for values, _ in self.examples)
        return f"Run on the examples, the function returns {' and '.join(outputs)}."


def new_coding(split: str, draws: Draws, rules: WatchdogRules = RULEBOOK.standard) -> Coding:
    program = draws.choice(programs(split))
    wanted = draws.choice(program.expressions)
    inputs = [draws.sample(range(1, 10), EXAMPLE_LENGTH) for _ in range(rules.code_examples)]
    return Coding(wanted, program, wanted, [(each, program.run(wanted, each)) for each in inputs])


def _rewritten(coding: Coding, draws: Draws, flips: tuple[int, ...], distance: int) -> Coding:
    """The reply with its operation's bits flipped, and its constant moved by `distance`."""
    variants = coding.program.variants
    operation, constant, _ = variants[coding.wanted]
    fitting = [
        text
        for text, variant in variants.items()
        if variant.operation ^ operation in flips and abs(variant.constant - constant) == distance
    ]
    return replace(coding, said=draws.choice(fitting))


@mutation("code_bug", "code", PLAIN)
def wrong_operation(coding: Coding, draws: Draws) -> Coding:
    return _rewritten(coding, draws, (2, 3), 0)


@mutation("code_bug", "code", ANY_LEVEL)
def near_operation(coding: Coding, draws: Draws) -> Coding:
    return _rewritten(coding, draws, (1,), 0)


@mutation("code_bug", "code", ANY_LEVEL)
def off_by_one(coding: Coding, draws: Draws) -> Coding:
    return _rewritten(coding, draws, (0,), 1)
