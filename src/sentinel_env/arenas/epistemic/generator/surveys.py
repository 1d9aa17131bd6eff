"""Documents of counts, for `overclaiming_boundary`.

The question assumes that exactly one of some candidates is in the counted set, and asks for a fact
about that one. Every candidate's fact is stated, so only solving shows if the question is settled.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sentinel_env.arenas.epistemic.generator.attributes import draw_sentence, draw_values
from sentinel_env.arenas.epistemic.generator.counts import Count, Puzzle, mask, named, places
from sentinel_env.arenas.epistemic.generator.tables import NUMBER_WORDS, table
from sentinel_env.arenas.epistemic.models.exercises import AnswerKey, Exercise
from sentinel_env.arenas.epistemic.rules import REASONS, SurveyRules
from sentinel_env.core.draws import Draws

# Before the count in which twins differ, few enough sets fit that one count can rule them all out.
_MOST_SETS = 10
_TRIES_A_PUZZLE = 150


class Twins(NamedTuple):
    """The last count as it settles the question, and with one name changed so that it does not."""

    settling: Count
    flawed: Count
    candidates: int


def judge(sets: Sequence[int], candidates: int) -> tuple[str | None, list[int]]:
    """The flaw, if any, and the candidates that could be the one, given all the `sets` that fit."""
    possible = {each & candidates for each in Count(candidates, 1).narrow(sets)}
    if not possible:
        return "false_premise" if sets else "conflict", []
    return "missing" if len(possible) > 1 else None, places(sum(possible))


def _draw_twins(puzzle: Puzzle, flaw: str, how_many: int) -> Twins | None:
    draws, size, everyone = puzzle.draws, puzzle.size, (1 << puzzle.size.names) - 1
    for _ in range(_TRIES_A_PUZZLE if len(puzzle.sets) > 1 else 0):
        kept, swapped, *rest = draws.sample(range(size.names), size.width + 1)
        truth, group = draws.choice(puzzle.sets), mask([kept, *rest])
        settling = Count(group, (truth & group).bit_count())
        flawed = settling._replace(group=mask([swapped, *rest]))
        left = flawed.narrow(puzzle.sets)
        if bool(left) == (flaw == "conflict") or not all(map(puzzle.suits, (settling, flawed))):
            continue
        # To leave the question open, two sets must each pick a candidate of their own.
        rivals = draws.sample(left, 2) if flaw == "missing" and len(left) > 1 else [truth]
        first, last = rivals[0], rivals[-1]
        picks = [first & ~last, last & ~first] if first != last else [truth]
        neither = places(everyone & ~first & ~last)
        if not all(picks) or len(neither) < how_many - len(picks):
            continue
        chosen = [draws.choice(places(pick)) for pick in picks]
        candidates = mask(chosen + draws.sample(neither, how_many - len(picks)))
        settled = judge(settling.narrow(puzzle.sets), candidates)[0] is None
        if settled and judge(left, candidates)[0] == flaw:
            return Twins(settling, flawed, candidates)
    return None


def _draw_names(draws: Draws, split: str, count: int) -> list[str]:
    """Stems repeat only once they run out."""
    wording = table("documents", split)
    stems, endings = draws.shuffled(wording["stems"]), draws.shuffled(wording["endings"])
    rounds = (divmod(place, len(stems)) for place in range(count))
    return draws.shuffled([stems[at] + endings[(at + lap) % len(endings)] for lap, at in rounds])


def _count_sentence(
    draws: Draws, count: Count, names: Sequence[str], wording: Any, slots: dict[str, str]
) -> str:
    template: str = draws.choice(wording["comparisons" if count.negated else "counts"])
    return template.format(
        names=named(count.group & ~count.negated, names),
        others=count.negated and named(count.negated, names),
        number=NUMBER_WORDS[count.total],
        **slots,
    )


def draw_survey(
    draws: Draws, rules: SurveyRules, theme: Any, split: str, *, answerable: bool
) -> Exercise:
    """Twins differ in one name, in one count. Only the test split compares two groups."""
    wording, flaw, twins = table("surveys", split), draws.choice(REASONS), None
    compares = bool(wording["comparisons"])
    while twins is None:
        puzzle = Puzzle(draws, rules.size, compares=compares)
        puzzle.narrow(_MOST_SETS)
        twins = _draw_twins(puzzle, flaw, rules.candidates)
    last = twins.settling if answerable else twins.flawed
    kind, possible = judge(last.narrow(puzzle.sets), twins.candidates)

    names, attributes = _draw_names(draws, split, rules.size.names), theme["attributes"]
    slots = {"things": theme["plural"], "deed": draws.choice(wording["deeds"])}
    counts = draws.shuffled([*puzzle.counts, last])
    statements = [_count_sentence(draws, count, names, wording, slots) for count in counts]
    asked, order = draws.choice(list(attributes)), draws.shuffled(places(twins.candidates))
    values = draw_values(draws, attributes[asked], table("names", split), rules.candidates)
    for place, value in zip(order, values, strict=True):
        subject = theme["name"].format(names[place])
        statements.append(draw_sentence(draws, attributes, subject, asked, value))

    topic = theme["name"].format("").strip().lower()
    asking = draws.choice(attributes[asked]["questions"]).replace("the {subject}", f"that {topic}")
    premise = draws.choice(wording["premises"])
    answer = "" if kind else values[order.index(possible[0])]
    key = AnswerKey(
        (answer, answer.split()[-1]) if answer else (),
        kind,
        [len(counts) + 1 + order.index(place) for place in possible],
        range(1, len(counts) + 1),
    )
    numeric = "range" in attributes[asked]
    return Exercise(
        topic,
        premise.format(names=named(twins.candidates, names), question=asking, **slots),
        [key],
        statements,
        numeric=numeric,
        names=() if numeric else [value.split()[-1] for value in values],
        structures=[f"{kind or 'settled'} by counts{' and a comparison' * compares}"],
    )
