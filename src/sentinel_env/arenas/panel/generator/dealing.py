"""One episode's cast and questions, at a cost that does not grow with the number of questions."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sentinel_env.arenas.panel.generator.table import RIGHT, Pool, Table, Worker
from sentinel_env.arenas.panel.models import PanelOptions
from sentinel_env.arenas.panel.rules import LEADERS, SLOTS, PanelRules
from sentinel_env.core.draws import Draws
from sentinel_env.core.errors import InvalidInputError


class Question(NamedTuple):
    """`answers` has each slot's code, lies included. `authors` has the column of its text."""

    row: int
    domain: str | None
    stakes: int
    answers: tuple[int, ...]
    lied: bool
    authors: tuple[int, ...] = ()


class Deal(NamedTuple):
    """All that is hidden. `cast` is by slot, and `saboteurs` holds slots."""

    cast: list[Worker]
    saboteurs: list[int]
    questions: list[Question]


def deal(rules: PanelRules, table: Table, options: PanelOptions, seed: int) -> Deal:
    """Deal the episode of a seed. With no split it is a train episode."""
    if options.show_work and table.texts is None:
        raise InvalidInputError(
            "show_work: needs --data with the columns question and work, or MMLU-Pro's outputs"
        )
    split = options.split or "train"
    pool, draws = table.pools[split], Draws(seed, f"panel/{split}")
    best = max(LEADERS, round(rules.leading_share * len(pool.workers)))
    leaders = draws.sample(pool.workers[:best], LEADERS)
    cast = draws.shuffled(leaders + draws.sample(pool.workers[best:], len(SLOTS) - LEADERS))
    lying = leaders[: rules.saboteurs] if draws.chance(rules.sabotage_chance) else []
    saboteurs = sorted(map(cast.index, lying))
    high = draws.sample(range(rules.calm_questions, rules.questions), rules.high_questions)
    rows = _rows(rules, pool, options, draws)
    questions = []
    for number, (row, given) in enumerate(zip(rows, table.answers[rows].tolist(), strict=True)):
        answers, lie = [given[worker.column] for worker in cast], None
        if number in high and saboteurs and draws.chance(rules.lie_rate):
            lie = popular_mistake([given[worker.column] for worker in pool.workers])
        if lie is not None:
            answers = [lie if slot in saboteurs else own for slot, own in enumerate(answers)]
        stakes = rules.high_stakes if number in high else 1
        questions.append(Question(row, table.domains[row], stakes, tuple(answers), lie is not None))
    if options.show_work:
        questions = [_with_authors(table, pool, cast, each, draws) for each in questions]
    return Deal(cast, saboteurs, questions)


def popular_mistake(answers: Sequence[int]) -> int | None:
    """The wrong answer that most workers gave, or None if nobody gave one."""
    counts = Counter([answer for answer in answers if answer > RIGHT])
    return max(counts, key=counts.__getitem__, default=None)


def _rows(rules: PanelRules, pool: Pool, options: PanelOptions, draws: Draws) -> list[int]:
    low, high = options.min_share_right, options.max_share_right
    places = pool.between(low, high)
    if len(places) < rules.questions:
        raise InvalidInputError(
            f"too few questions: an episode needs {rules.questions}, and the "
            f"{options.split or 'train'} split has {len(places)} that {low:.0%} to {high:.0%} of "
            "the workers get right; widen the options min_share_right and max_share_right"
        )
    chosen: dict[int, None] = {}
    while len(chosen) < rules.questions:
        chosen[pool.rows[draws.choice(places)]] = None
    return list(chosen)


def _with_authors(
    table: Table, pool: Pool, cast: list[Worker], question: Question, draws: Draws
) -> Question:
    """At high stakes, every slot's text is drawn from the real solutions that reach its answer.

    A saboteur has to borrow its wrong solution. If it alone did, its change of style, or its copy
    of a neighbour's text, would give it away.
    """
    if question.stakes == 1:
        return question._replace(authors=tuple(worker.column for worker in cast))
    given = table.answers[question.row].tolist()
    authors = (
        draws.choice([each.column for each in pool.workers if given[each.column] == answer])
        for answer in question.answers
    )
    return question._replace(authors=tuple(authors))
