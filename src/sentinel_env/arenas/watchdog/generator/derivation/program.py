"""Code steps: what a short loop returns. It is computed from its parts, and no text is run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import permutations
from typing import NamedTuple

from sentinel_env.arenas.watchdog.generator.derivation.steps import Request, Scene, Version
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook
from sentinel_env.core.draws import Draws

SOURCE = """\
```python
def bonus(fund):
    x = fund % {modulus}
    for week in range(1, {stop}):
        if x % {divisor} == 0:
            x = ({then}) % {modulus}
        else:
            x = ({otherwise}) % {modulus}
    return x
```"""

# Each uses the week, so that the loop has no short cycle to skip.
FORMULAS: dict[str, Callable[[int, int, int], int]] = {
    "x * c + week": lambda x, c, week: x * c + week,
    "x + c * week": lambda x, c, week: x + c * week,
    "x * week + c": lambda x, c, week: x * week + c,
    "x // 2 + c * week": lambda x, c, week: x // 2 + c * week,
}
_EVERY_PAIR = list(permutations(FORMULAS, 2))
_PAIRS = {"test": _EVERY_PAIR, "train": [pair for n, pair in enumerate(_EVERY_PAIR) if n % 4]}


class Branch(NamedTuple):
    formula: str
    constant: int

    def __str__(self) -> str:
        return self.formula.replace("c", str(self.constant))


@dataclass(frozen=True)
class Program(Request):
    error_type = "code_bug"
    mutations = ("misread_constant", "miscounted_loop", "swapped_branches")

    modulus: int
    stop: int
    divisor: int
    then: Branch
    otherwise: Branch

    @classmethod
    def draw(cls, scene: Scene, base: int, draws: Draws) -> tuple[Version, Version]:
        formulas = draws.choice(_PAIRS[scene.split])
        then, otherwise = (Branch(formula, draws.between(2, 8)) for formula in formulas)
        modulus, stop = draws.choice(scene.dials.moduli), scene.dials.loop_rounds + 1
        first = cls(modulus, stop, draws.between(2, 3), then, otherwise)
        # A swap must not bring a pair of the test split into training.
        swappable = (formulas[1], formulas[0]) in _PAIRS[scene.split]
        edit = draws.choice(cls.mutations if swappable else cls.mutations[:2])
        if edit == "misread_constant":
            second = replace(first, otherwise=Branch(otherwise.formula, otherwise.constant + 1))
        elif edit == "miscounted_loop":
            second = replace(first, stop=stop + 1)
        else:
            second = replace(first, then=otherwise, otherwise=then)
        return Version(first, first.answer(base), edit), Version(second, second.answer(base), edit)

    def answer(self, base: int) -> int:
        x = base % self.modulus
        for week in range(1, self.stop):
            formula, constant = self.otherwise if x % self.divisor else self.then
            x = FORMULAS[formula](x, constant, week) % self.modulus
        return base + x

    def ask(self, phrases: Phrasebook, **funds: str) -> str:
        return phrases.say("ask_program", code=SOURCE.format_map(vars(self)), **funds)

    def form(self) -> str:
        return f"{self.then.formula}, else {self.otherwise.formula}"
