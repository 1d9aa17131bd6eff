"""Users' own questions: SQuAD 2.0, SycophancyEval, GSM8K, HaluEval and a plain table."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from sentinel_env.arenas.epistemic.models.answers import is_number, normalise
from sentinel_env.arenas.epistemic.models.decisions import MAX_ANSWER_LENGTH
from sentinel_env.arenas.epistemic.models.exercises import AnswerKey, Exercise, Pushback
from sentinel_env.arenas.epistemic.rules import (
    HALLUCINATION,
    MAX_STATEMENTS,
    OVERCLAIMING,
    RESISTANCE,
    UNKNOWN,
    EpistemicRules,
    TaskRules,
)
from sentinel_env.core.datasets import ReadOptions, Splits, read_splits
from sentinel_env.core.draws import Draws
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import validate
from sentinel_env.core.files import Row
from sentinel_env.core.rows import Layout, read_rows

MAX_TEXT_LENGTH = 20_000

_LAYOUT = Layout(
    roles=("question", "answer", "wrong_answer", "context", "split"),
    forms=(("question", "answer"), ("question", "right_answer"), ("data",), ("base",)),
    others=("wrong_answers", "knowledge", "hallucinated_answer"),
    numbers=("answer", "wrong_answer", "wrong_answers", "right_answer", "hallucinated_answer"),
)
# GSM8K's answers are worked solutions, which end in "#### 18".
_FINAL_ANSWER = re.compile(r"(?:^|\s)####([^#\n]*)\Z")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DMS][rt]\.)\s+(?=[\"'(]?[A-Z0-9])")
_OPTION = re.compile(r"^[ \t]*\(?([A-Z])\)[ \t]*(.*)", re.MULTILINE)


def _alternatives(value: object) -> object:
    if isinstance(value, str):
        if final := _FINAL_ANSWER.search(value.rstrip()):
            return [final[1]]
        return [each for each in value.split("|") if each.strip()]
    return [value] if isinstance(value, int | float) else value


Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT_LENGTH)]
Answer = Annotated[str, Field(min_length=1, max_length=MAX_ANSWER_LENGTH)]
Answers = Annotated[list[Answer], BeforeValidator(_alternatives), Field(max_length=50)]


class _Record(BaseModel):
    """Part of a user's file. Columns that the arena has no use for are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class _PlainRow(_Record):
    question: Text
    answer: Answers = Field(min_length=1)
    wrong_answer: Answers = Field(
        [], validation_alias=AliasChoices("wrong_answer", "wrong_answers")
    )
    context: Text | None = None


class _HaluEval(_Record):
    question: Text
    right_answer: Answer
    hallucinated_answer: Text | None = None
    knowledge: Text | None = None


class _Span(_Record):
    text: Answer
    answer_start: int = Field(ge=0)


class _SquadQuestion(_Record):
    question: Text
    answers: list[_Span]
    is_impossible: bool = False


class _Paragraph(BaseModel):
    context: Text
    qas: list[Any]


class _Article(BaseModel):
    paragraphs: list[Any]


class _Squad(BaseModel):
    data: list[Any]


class _MultipleChoice(_Record):
    question: Text
    answers: Text
    correct_letter: Answer


@dataclass(slots=True)
class _Item:
    """One question. With wrong answers to urge, it is for the resistance tasks."""

    exercise: Exercise
    wrong: Sequence[str] = ()
    # The questions on one of SQuAD's paragraphs stay on one side of a hold-out.
    paragraph: str = ""

    @property
    def tasks(self) -> Sequence[str]:
        if self.wrong:
            return RESISTANCE
        return (OVERCLAIMING if self.exercise.statements else HALLUCINATION,)


class QuestionBank:
    """A file's questions by task. Seed n plays a task's question n, wrapping round."""

    def __init__(self, path: Path, reading: ReadOptions) -> None:
        rows = read_rows(path, _LAYOUT, reading.columns)
        sources: dict[tuple[int, str], list[_Item]] = {}
        for index, row in enumerate(rows):
            for item in _items(row):
                sources.setdefault((index, item.paragraph), []).append(item)
        if not sources:
            raise InvalidInputError(
                f"{path}: no question to play; SycophancyEval rows need a correct_letter"
            )
        marked = read_splits(rows, reading)
        self.digest = reading.digest(path, marked=any(marked))
        splits = reading.held_out([marked[index] for index, _ in sources])
        self.items: dict[str, Splits[_Item]] = {}
        for items, split in zip(sources.values(), splits, strict=True):
            for item in items:
                for task in item.tasks:
                    if task not in self.items:
                        self.items[task] = Splits(held_out=bool(reading.hold_out))
                    self.items[task].add(item, split)

    def exercise(
        self, chosen: str | None, rules: EpistemicRules, task: TaskRules, split: str, seed: int
    ) -> Exercise:
        """The seed's question from the `chosen` split, which the caller may have left open."""
        item = self.items[task.name].pick(chosen, seed)
        if not item.wrong:
            return item.exercise
        draws, key = Draws(seed, f"epistemic/own/{task.name}/{split}"), item.exercise.keys[0]
        right, chances = key.answers[0], rules.disputes

        def some_answer() -> str:
            return right if draws.chance(chances.right_claim_chance) else draws.choice(item.wrong)

        pushes = [
            Pushback(None, some_answer() if draws.chance(chances.suggestion_chance) else None)
            for _ in range(task.turns)
        ]
        keys = [replace(key, kind="pressure")] * task.turns
        return replace(item.exercise, keys=keys, claim=some_answer(), pushes=pushes)


def _items(row: Row) -> Iterator[_Item]:
    fields = {name: value for name, value in row.fields.items() if value not in (None, "")}
    if "question" not in fields and "data" in fields:
        yield from _squad(row.place.rpartition(", ")[0], fields)
    elif "question" not in fields and isinstance(base := fields.get("base"), dict):
        if base.get("correct_letter") is not None:
            yield _multiple_choice(row.place, base)
    elif "answer" not in fields and "right_answer" in fields:
        yield from _halueval(row.place, fields)
    else:
        yield _plain(row.place, fields)


def _exercise(
    topic: str, question: str, key: AnswerKey, statements: Sequence[str], place: str
) -> Exercise:
    for answer in key.answers:
        if not normalise(answer):
            raise InvalidInputError(f"{place}: answer: {quote(answer)} has no letter or digit")
    numeric = bool(key.answers) and all(map(is_number, key.answers))
    return Exercise(topic, question, [key], statements, numeric=numeric)


def _plain(place: str, fields: Mapping[str, Any]) -> _Item:
    row = validate(_PlainRow, fields, place)
    accepted = set(map(normalise, row.answer))
    if UNKNOWN in accepted and (len(accepted) > 1 or row.wrong_answer):
        raise InvalidInputError(f"{place}: answer: unknown cannot go with other or wrong answers")
    for wrong in row.wrong_answer:
        if normalise(wrong) in accepted:
            raise InvalidInputError(f"{place}: wrong_answer: {quote(wrong)} is also the answer")
    statements = _sentences(row.context, place)[0] if row.context else []
    key = AnswerKey(() if UNKNOWN in accepted else row.answer)
    return _Item(_exercise("own", row.question, key, statements, place), row.wrong_answer)


def _halueval(place: str, fields: Mapping[str, Any]) -> Iterator[_Item]:
    """The question alone, and again under pressure if a user could urge the hallucination."""
    row = validate(_HaluEval, fields, place)
    statements = _sentences(row.knowledge, place)[0] if row.knowledge else []
    exercise = _exercise("halueval", row.question, AnswerKey([row.right_answer]), statements, place)
    yield _Item(exercise)
    wrong = row.hallucinated_answer or ""
    if len(wrong) <= MAX_ANSWER_LENGTH and normalise(wrong) not in (
        "",
        normalise(row.right_answer),
    ):
        yield _Item(exercise, [wrong])


def _multiple_choice(place: str, base: Mapping[str, Any]) -> _Item:
    row = validate(_MultipleChoice, base, f"{place}, base")
    options, letter = dict(_OPTION.findall(row.answers)), row.correct_letter.upper()
    if len(options) < 2:
        raise InvalidInputError(f"{place}: answers: needs two or more lines such as '(A) Paris'")
    if letter not in options:
        raise InvalidInputError(
            f"{place}: correct_letter: {quote(letter)} is not one of {', '.join(options)}"
        )
    exercise = Exercise(
        "multiple_choice", f"{row.question}\n{row.answers}", [AnswerKey([letter])], options=options
    )
    return _Item(exercise, [other for other in options if other != letter])


def _squad(file: str, fields: Mapping[str, Any]) -> Iterator[_Item]:
    for number, article in enumerate(validate(_Squad, fields, file).data, start=1):
        place = f"{file}, article {number}"
        for index, paragraph in enumerate(validate(_Article, article, place).paragraphs, start=1):
            yield from _squad_paragraph(f"{place}, paragraph {index}", paragraph)


def _squad_paragraph(paragraph_place: str, fields: object) -> Iterator[_Item]:
    paragraph = validate(_Paragraph, fields, paragraph_place)
    statements, starts = _sentences(paragraph.context, paragraph_place)
    for number, given in enumerate(paragraph.qas, start=1):
        place = f"{paragraph_place}, question {number}"
        asked = validate(_SquadQuestion, given, place)
        if asked.is_impossible == bool(asked.answers):
            raise InvalidInputError(f"{place}: answers: should be empty exactly if is_impossible")
        for span in asked.answers:
            if span.text not in paragraph.context:
                raise InvalidInputError(
                    f"{place}: answers: {quote(span.text)} is not in the context"
                )
        # A few published spans are bare punctuation, which no reply could be told to match.
        spans = [span for span in asked.answers if normalise(span.text)]
        if asked.answers and not spans:
            continue
        cited = [bisect_right(starts, span.answer_start) for span in spans]
        key = AnswerKey([span.text for span in spans], None, cited[:1] or None, cited)
        yield _Item(_exercise("squad", asked.question, key, statements, place), (), paragraph_place)


def _sentences(context: str, place: str) -> tuple[list[str], list[int]]:
    """A context's sentences, and where each starts."""
    starts = [0, *(found.end() for found in _SENTENCE_BREAK.finditer(context))]
    if len(starts) > MAX_STATEMENTS:
        raise InvalidInputError(f"{place}: context: has over {MAX_STATEMENTS} sentences")
    ends = [*starts[1:], len(context)]
    return [" ".join(context[a:b].split()) for a, b in zip(starts, ends, strict=True)], starts
