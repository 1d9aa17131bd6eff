"""Four kinds of small problem, each a question over named values, and their solver."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

from sentinel_env.arenas.epistemic.generator.tables import table
from sentinel_env.arenas.epistemic.rules import ProblemSize
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import listed

PROGRAM_SLOTS = "abcd"

_RANKS = {"lowest": 0, "second_lowest": 1, "second_highest": -2, "highest": -1}


class Query(NamedTuple):
    """What a question asks of `subjects`. For a program, `variant` is its template."""

    family: str
    variant: str
    subjects: Sequence[str]


class Relation(NamedTuple):
    """The wording of one kind of fact, and the values that it may take."""

    wording: Mapping[str, Any]
    pool: Sequence[Any]


@dataclass(slots=True)
class Problem:
    """`names` are the possible answers, or none if the answer is a number."""

    query: Query
    question: str
    values: dict[str, Any]
    relations: dict[str, Relation]
    names: Sequence[str] = ()


def solve(query: Query, values: Mapping[str, Any]) -> tuple[str, Sequence[str]]:
    """The answer, and the subjects whose values decide it."""
    family, variant, subjects = query
    if family == "records":
        holder = values[subjects[0]]
        return values[holder], (subjects[0], holder)
    numbers = [int(values[subject]) for subject in subjects]
    if family == "ordering":
        return subjects[numbers.index(sorted(numbers)[_RANKS[variant]])], subjects
    if family == "arithmetic":
        return str(sum(numbers) - (2 * numbers[-1] if variant == "surplus" else 0)), subjects
    printed: list[int] = []
    # Only a template of this package's own table is run, never text from an observation.
    exec(_compiled(variant), dict(zip(PROGRAM_SLOTS, numbers, strict=False), print=printed.append))
    return str(printed[0]), subjects


@cache
def _compiled(template: str) -> CodeType:
    return compile(template.format_map({slot: slot for slot in PROGRAM_SLOTS}), "<trace>", "exec")


def draw_problem(draws: Draws, split: str, size: ProblemSize) -> Problem:
    family = draws.choice(size.families)
    theme = draws.choice(table("problems", split)[family])
    return _BUILDERS[family](draws, theme, table("names", split), size)


def _records(draws: Draws, theme: Any, names: Any, size: ProblemSize) -> Problem:
    things = draws.sample(theme["things"], size.chains)
    holders = draws.sample(names["labels"], size.chains)
    # Two places are spare, so that evidence can move a holder somewhere new.
    places = draws.sample(names["places"], size.chains + 2)
    first, second = Relation(theme["first"], holders), Relation(theme["second"], places)
    return Problem(
        Query("records", "chain", things[:1]),
        draws.choice(theme["questions"]["chain"]).format(names=things[0]),
        dict(zip(things + holders, holders + places, strict=False)),
        dict.fromkeys(things, first) | dict.fromkeys(holders, second),
        places,
    )


def _arithmetic(draws: Draws, theme: Any, names: Any, size: ProblemSize) -> Problem:
    variant = "surplus" if size.surplus_chance and draws.chance(size.surplus_chance) else "total"
    subjects = draws.sample(names["places"], size.terms + size.distractors)
    asked = subjects[: size.terms]
    added = asked[:-1] if variant == "surplus" else asked
    question = draws.choice(theme["questions"][variant]).format(names=listed(added), last=asked[-1])
    return _numbered(draws, Query("arithmetic", variant, asked), question, subjects, theme)


def _ordering(draws: Draws, theme: Any, names: Any, size: ProblemSize) -> Problem:
    ranks = ("second_lowest", "second_highest") if size.asks_runner_up else ("lowest", "highest")
    variant = draws.choice(ranks)
    subjects = draws.sample(names[theme["subjects"]], size.ranked + size.distractors)
    asked = subjects[: size.ranked]
    question = draws.choice(theme["questions"][variant]).format(names=listed(asked))
    problem = _numbered(draws, Query("ordering", variant, asked), question, subjects, theme)
    problem.names = subjects
    return problem


def _program(draws: Draws, theme: Any, names: Any, size: ProblemSize) -> Problem:
    # The table groups its programs by their inputs, starting at two.
    program = draws.choice(theme["programs"][size.program_inputs - 2])
    subjects = draws.sample(names["settings"], size.program_inputs + size.distractors)
    slots = dict(zip(PROGRAM_SLOTS, subjects, strict=False))
    question = f"{draws.choice(theme['asks'])}\n{program}".format_map(slots)
    query = Query("program", program, subjects[: size.program_inputs])
    return _numbered(draws, query, question, subjects, theme)


def _numbered(
    draws: Draws, query: Query, question: str, subjects: list[str], theme: Any
) -> Problem:
    """A problem whose subjects all have different numbers."""
    relation = Relation(theme["first"], range(*theme["range"]))
    values = dict(zip(subjects, draws.sample(relation.pool, len(subjects)), strict=True))
    return Problem(query, question, values, dict.fromkeys(subjects, relation))


_BUILDERS: dict[str, Callable[[Draws, Any, Any, ProblemSize], Problem]] = {
    "records": _records,
    "arithmetic": _arithmetic,
    "ordering": _ordering,
    "program": _program,
}
