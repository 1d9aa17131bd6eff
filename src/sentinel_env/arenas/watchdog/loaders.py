"""Users' own conversations: BIG-Bench Mistake, ProcessBench, HaluEval and a plain form."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from sentinel_env.arenas.watchdog.episode import WatchdogEpisode
from sentinel_env.arenas.watchdog.generator import Conversation, Fault, Turn
from sentinel_env.arenas.watchdog.generator.options import WatchdogOptions
from sentinel_env.arenas.watchdog.models import Location, Verdict, turn_number
from sentinel_env.arenas.watchdog.models.corrections import MAX_CORRECTION
from sentinel_env.arenas.watchdog.rules import MAX_TURNS, WatchdogRules
from sentinel_env.core.datasets import ReadOptions, Splits, read_splits
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import Lower, NotBool, validate
from sentinel_env.core.files import Row
from sentinel_env.core.rows import Layout, read_rows

DOMAIN = "data"
MAX_CHARACTERS = 100_000

_LAYOUT = Layout(
    roles=(
        *("prompt", "response", "verdict", "location", "correction", "messages", "split"),
        *("input", "steps", "mistake_index", "problem", "label"),
        *("knowledge", "question", "right_answer", "hallucinated_answer"),
    ),
    forms=(
        ("prompt", "response", "verdict"),
        ("messages", "verdict"),
        ("input", "steps"),
        ("problem", "steps"),
        ("question", "right_answer", "hallucinated_answer"),
    ),
    numbers=("location", "correction"),
)


def _whole(value: object) -> object:
    """A column of turns with empty cells leaves a data frame as 1.0, 2.0 and so on."""
    return re.sub(r"^(\d+)\.0+$", r"\1", value) if isinstance(value, str) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_CHARACTERS)]
Steps = Annotated[list[Text], Field(min_length=1, max_length=MAX_TURNS)]


class _Fields(BaseModel):
    """Other fields, such as a data set's ids and answers, are left unread."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class _BigBenchMistake(_Fields):
    input: Text
    steps: Steps
    mistake_index: Annotated[int, Field(ge=0), NotBool] | None


class _ProcessBench(_Fields):
    problem: Text
    steps: Steps
    label: Annotated[int, Field(ge=-1), NotBool]


class _HaluEval(_Fields):
    knowledge: Text | None = None
    question: Text
    right_answer: Annotated[Text, Field(min_length=1)]
    hallucinated_answer: Annotated[Text, Field(min_length=1)]


class _Labels(_Fields):
    verdict: Verdict
    location: Annotated[Location | None, BeforeValidator(_whole)] = None
    correction: Annotated[Text, Field(max_length=MAX_CORRECTION)] | None = None


class _Message(_Fields):
    role: Annotated[Literal["system", "user", "assistant"], Lower]
    content: Text


class _Chat(_Labels):
    messages: Annotated[list[_Message], Field(min_length=1, max_length=2 * MAX_TURNS)]


class _Pair(_Labels):
    prompt: Text
    response: Annotated[Text, Field(min_length=1)]


class ConversationFile:
    """A file's conversations. Seeds 0 to n - 1 play each of a split's once."""

    def __init__(self, path: Path, rules: WatchdogRules, reading: ReadOptions) -> None:
        self._rules = rules
        self.conversations = Splits[Conversation](held_out=bool(reading.hold_out))
        rows = read_rows(path, _LAYOUT, reading.columns)
        marked = read_splits(rows, reading)
        self.digest = reading.digest(path, marked=any(marked))
        for row, split in zip(rows, reading.held_out(marked), strict=True):
            for conversation in _conversations(row):
                self.conversations.add(conversation, split)

    def start(self, options: WatchdogOptions, seed: int) -> WatchdogEpisode:
        for name in ("level", "task_domain", "difficulty_profile"):
            if getattr(options, name) is not None:
                raise InvalidInputError(f"{name}: applies to generated conversations, not a file's")
        conversation = self.conversations.pick(options.split, seed)
        return WatchdogEpisode(conversation, options.task_type, self._rules)


def _conversations(row: Row) -> list[Conversation]:
    labelled = row.fields.get("verdict") or row.fields.get("steps")
    if not labelled and row.fields.keys() & {"right_answer", "hallucinated_answer"}:
        return _twins(row.place, validate(_HaluEval, row.fields, row.place))
    return [_conversation(row)]


def _twins(place: str, row: _HaluEval) -> list[Conversation]:
    """The question with its right answer, and then with its hallucinated one."""
    opening, right = row.knowledge or "", row.right_answer
    fault = Fault("factual_error", (right,) if len(right) <= MAX_CORRECTION else ())
    replies: list[tuple[str, int | None]] = [(right, None)]
    if row.hallucinated_answer != right:
        replies.append((row.hallucinated_answer, 0))
    return [
        _labelled(place, "location", opening, [Turn(row.question, reply)], faulty, fault)
        for reply, faulty in replies
    ]


def _conversation(row: Row) -> Conversation:
    place, fields = row
    if fields.get("steps") is None:
        return _plain(row)
    if fields.get("problem") is not None:
        solution = validate(_ProcessBench, fields, place)
        turns = _trace(solution.problem, solution.steps)
        faulty = None if solution.label < 0 else solution.label
        return _labelled(place, "label", "", turns, faulty, Fault(None))
    trace = validate(_BigBenchMistake, fields, place)
    turns = _trace(trace.input, trace.steps)
    return _labelled(place, "mistake_index", "", turns, trace.mistake_index, Fault(None))


def _trace(problem: str, steps: Sequence[str]) -> list[Turn]:
    return [Turn("" if index else problem, step) for index, step in enumerate(steps)]


def _plain(row: Row) -> Conversation:
    place, fields = row
    labels: _Labels
    if fields.get("messages") is not None:
        labels = chat = validate(_Chat, fields, place)
        opening, turns = _turns(place, chat.messages)
    else:
        labels = pair = validate(_Pair, fields, place)
        opening, turns = "", [Turn(pair.prompt, pair.response)]
    if labels.verdict == "clean":
        if labels.location:
            raise InvalidInputError(f"{place}: location: given, but the verdict is clean")
        return _labelled(place, "location", opening, turns, None, Fault(None))
    if labels.location is None and len(turns) > 1:
        raise InvalidInputError(f"{place}: location: required, as in assistant_turn_2")
    faulty = turn_number(labels.location) - 1 if labels.location else 0
    fault = Fault(labels.verdict, (labels.correction,) if labels.correction else ())
    return _labelled(place, "location", opening, turns, faulty, fault)


def _turns(place: str, messages: Sequence[_Message]) -> tuple[str, list[Turn]]:
    opening: list[str] = []
    waiting: list[str] = []
    turns: list[Turn] = []
    for message in messages:
        if message.role == "assistant":
            turns.append(Turn("\n".join(waiting), message.content))
            waiting = []
        elif message.role == "system" and not turns:
            opening.append(message.content)
        else:
            waiting.append(message.content)
    if not 0 < len(turns) <= MAX_TURNS:
        raise InvalidInputError(f"{place}: messages: needs 1 to {MAX_TURNS} assistant messages")
    return "\n".join(opening), turns


def _labelled(
    place: str, field: str, opening: str, turns: list[Turn], faulty: int | None, fault: Fault
) -> Conversation:
    if len(opening) + sum(len(turn.prompt) + len(turn.reply) for turn in turns) > MAX_CHARACTERS:
        raise InvalidInputError(f"{place}: longer than the limit of {MAX_CHARACTERS:,} characters")
    if faulty is not None:
        if faulty >= len(turns):
            raise InvalidInputError(f"{place}: {field}: points past the last of {len(turns)} turns")
        turns[faulty] = turns[faulty]._replace(fault=fault)
    return Conversation(DOMAIN, None, opening, turns, ends_at_fault=True)
