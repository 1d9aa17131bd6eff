"""A table of calls, or MMLU-Pro's outputs, as answers to play."""

from pathlib import Path

import numpy as np

from sentinel_env.arenas.panel.generator.table import NO_ANSWER, RIGHT, Codes, Table
from sentinel_env.arenas.panel.generator.texts import ANSWER_LENGTH, Texts, shortened
from sentinel_env.arenas.panel.rules import SLOTS, PanelRules
from sentinel_env.core.datasets import ReadOptions
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.routing.calls import UNKNOWN, Calls, read_calls


def read_table(rules: PanelRules, path: Path, reading: ReadOptions) -> tuple[Table, list[str]]:
    """Read the questions that have a truth and a call to every worker, and note what is left out.

    Raises:
        InvalidInputError: The file is bad, or lacks workers, questions, answers or the truth.
    """
    calls = read_calls(path, columns=reading.columns, texts=True)
    if lack := _what_is_missing(calls):
        raise InvalidInputError(f"{path}: {lack}")
    grid, notes = _complete_questions(calls), list(calls.notes)
    if left_out := len(np.unique(calls.item)) - len(grid):
        notes.append(
            f"Left out {left_out:,} questions that lack a single truth or a call to some worker."
        )
    test_share = reading.hold_out or 0.5
    test = round(test_share * len(grid))
    if min(test, len(grid) - test) < rules.questions:
        sizes = f"the file gives {len(grid) - test:,} for train and {test:,} for test."
        cause = f"too few questions: each split needs {rules.questions}, and {sizes}"
        raise InvalidInputError(" ".join([f"{path}: {cause}", *notes]))
    given = calls.answer[grid]
    answers = np.where(given < 0, NO_ANSWER, np.where(given == calls.truth[grid], RIGHT, given + 1))
    names = [shortened(name, ANSWER_LENGTH) for name in calls.domains]
    domains = [None if code < 0 else names[code] for code in calls.domain[grid].max(1).tolist()]
    return Table(answers, calls.workers, domains, _texts(calls, grid), test_share), notes


def _what_is_missing(calls: Calls) -> str | None:
    if len(calls.workers) < len(SLOTS):
        return (
            f"too few workers: the panel needs {len(SLOTS)}, and the file has {len(calls.workers)}"
        )
    for role, present in (
        ("item", bool(calls.items)),
        ("answer", (calls.answer >= 0).any()),
        ("truth", (calls.truth != UNKNOWN).any()),
    ):
        if not present:
            return f"no {role}: add that column, or name it with --column {role}=NAME"
    return None


def _complete_questions(calls: Calls) -> Codes:
    """The call for each question and worker. Where there are several, the last counts."""
    width, graded = len(calls.workers), np.flatnonzero(calls.truth != UNKNOWN)[::-1]
    cells = calls.item[graded].astype(np.int64) * width + calls.worker[graded]
    cells, latest = np.unique(cells, return_index=True)
    items = cells // width
    grid = graded[latest[np.bincount(items)[items] == width]].reshape(-1, width)
    truths = calls.truth[grid]
    agreed: Codes = grid[(truths == truths[:, :1]).all(1)]
    return agreed


def _texts(calls: Calls, grid: Codes) -> Texts | None:
    if not (calls.questions and any(calls.work)):
        return None
    return Texts(
        calls.workers,
        [calls.questions.get(item, "") for item in calls.item[grid[:, 0]].tolist()],
        [
            [calls.answers[code] if code >= 0 else "" for code in row]
            for row in calls.answer[grid].tolist()
        ],
        [[calls.work[call] for call in row] for row in grid.tolist()],
    )
