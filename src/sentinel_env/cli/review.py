"""sentinel-env review."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from itertools import groupby
from math import hypot
from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer
from pydantic import BaseModel

from sentinel_env.cli import flags
from sentinel_env.cli.console import console, number, printable, progress_bar
from sentinel_env.cli.replay import spec_or_refusal
from sentinel_env.core import reviews
from sentinel_env.core.errors import InvalidInputError, not_one_of
from sentinel_env.core.findings import REVIEW_FORMAT, EpisodeReview, Habit, MoveReview
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.values import MAX_DEALS
from sentinel_env.core.wording import counted
from sentinel_env.evaluation.records import read_records

_REFUSALS_SHOWN = 5
_MAX_WIDTH = 100


class FileReview(BaseModel):
    """What --json prints. `refused` says why each of the other episodes has no review."""

    format_version: int = REVIEW_FORMAT
    episodes: list[EpisodeReview]
    habits: list[Habit]
    refused: list[str]


def review(
    file: Annotated[Path, typer.Argument(help="From evaluate --save, or /episode.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not text.")] = False,
    policy: Annotated[str | None, typer.Option(help="Review only this policy's episodes.")] = None,
    episodes: Annotated[int | None, typer.Option(min=1, help="Review only the first few.")] = None,
    habits_only: Annotated[
        bool, typer.Option("--habits-only", help="Leave out the moves.")
    ] = False,
    deals: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_DEALS, help="Deals for each move of the trust game."),
    ] = None,
    data: flags.DataFlag = None,
    column: flags.ColumnsFlag = None,
    hold_out: flags.HoldOutFlag = None,
) -> None:
    """Show what each move of saved episodes cost, the better move, and the costliest habits."""
    load = cache(partial(spec_or_refusal, data, column, hold_out))
    reviewed: list[tuple[str, EpisodeReview]] = []
    refused = []
    with progress_bar() as progress:
        for place, record in progress.track(
            _chosen(file, policy)[:episodes], description="Episodes"
        ):
            try:
                spec = load(record.env, record.data_digest)
                if isinstance(spec, InvalidInputError):
                    raise spec
                reviewed.append((place, reviews.review(record, spec, deals)))
            except InvalidInputError as error:
                refused.append(f"{place}: {error}")
    found = [each for _, each in reviewed]
    if found and as_json:
        habits = reviews.costliest_habits(found, limit=None)
        whole = FileReview(episodes=found, habits=habits, refused=refused)
        print(whole.model_dump_json(indent=2, ensure_ascii=True))
    elif found:
        for place, each in [] if habits_only else reviewed:
            _print_episode(place, each)
        _print_habits(found)
    if refused:
        for refusal in refused[:_REFUSALS_SHOWN]:
            print(f"error: {printable(refusal)}", file=sys.stderr)
        if len(refused) > _REFUSALS_SHOWN:
            raise InvalidInputError(f"{len(refused):,} episodes in all could not be reviewed")
        raise typer.Exit(2)


def _chosen(file: Path, policy: str | None) -> list[tuple[str, EpisodeRecord]]:
    """The whole file is read first, so that damage to it is reported before the slow work."""
    records = list(read_records(file))
    if not records:
        raise InvalidInputError(f"{file}: holds no episode records")
    chosen = [(place, each) for place, each in records if policy in (None, _player(each))]
    if not chosen:
        raise not_one_of("--policy", policy, dict.fromkeys(_player(each) for _, each in records))
    return chosen


def _player(episode: EpisodeRecord | EpisodeReview) -> str:
    return episode.policy or "unnamed"


def _game(episode: EpisodeReview) -> str:
    tier = f" at tier {episode.tier}" if episode.tier else ""
    return f"{episode.env} {episode.task_type}{tier}, {_player(episode)}"


def _print_wrapped(text: str, label: str = "") -> None:
    """Sentences are too long for a table's columns in a terminal."""
    width = min(console().width, _MAX_WIDTH)
    indent = " " * len(label)
    print(
        fill(
            printable(text),
            width,
            initial_indent=label,
            subsequent_indent=indent,
            break_on_hyphens=False,
        )
    )


def _print_episode(place: str, episode: EpisodeReview) -> None:
    print(printable(f"{place}: {_game(episode)}, seed {episode.seed}, score {episode.score:.3f}"))
    _print_wrapped(episode.summary)
    costly = [move for move in episode.moves if move.loss or move.better]
    for clear, moves in groupby(costly, key=lambda move: move.better is not None):
        (_print_mistakes if clear else _print_unclear)(moves)
    # Each move has deals of its own, so their errors are independent.
    total = _with_error(episode.loss, hypot(*(move.error or 0 for move in episode.moves)))
    free = len(episode.moves) - len(costly)
    others = f" {counted(free, 'other move')} lost nothing." if free and costly else ""
    print(f"\nLoss in all: {total}.{others}\n")


def _with_error(loss: float, error: float | None) -> str:
    return number(loss) + (f" +/- {number(error)}" if error else "")


def _print_mistakes(moves: Iterable[MoveReview]) -> None:
    for move in moves:
        print()
        _print_wrapped(move.asked, f"{move.step:>3}. ")
        for label, text in (
            ("Played:", move.move or "(an empty reply)"),
            ("Better:", move.better),
            ("Loss:", f"{_with_error(move.loss, move.error)} ({move.habit})"),
            ("Why:", move.why),
        ):
            if text:
                _print_wrapped(text, f"     {label:<8}")


def _print_unclear(moves: Iterable[MoveReview]) -> None:
    print()
    for move in moves:
        loss = _with_error(move.loss, move.error)
        _print_wrapped(f"{move.move}: loss {loss}, no clear mistake", f"{move.step:>3}. ")


def _print_habits(episodes: list[EpisodeReview]) -> None:
    by_game = defaultdict(list)
    for episode in episodes:
        by_game[_game(episode)].append(episode)
    for game, group in by_game.items():
        title = printable(f"{game}, {counted(len(group), 'episode')}")
        habits = reviews.costliest_habits(group)
        if not habits:
            print(f"No costly habit: {title}.\n")
            continue
        print(f"Costliest habits: {title}")
        for each in habits:
            print(f"  {each.habit}: {each.cost:.3f} an episode ({counted(each.moves, 'move')})")
        print()
    for method in dict.fromkeys(episode.method for episode in episodes):
        _print_wrapped(method, "Note: ")
