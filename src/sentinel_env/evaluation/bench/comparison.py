"""Two runs on the same episodes: their paired differences, and which of those are real."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.files import json_rows, read_text
from sentinel_env.core.models import rounded
from sentinel_env.core.record import EpisodeRecord, parse_record
from sentinel_env.core.registry import environment_names, get_spec
from sentinel_env.evaluation.bench.folder import EPISODES
from sentinel_env.evaluation.bench.scale import on_scale, weighted
from sentinel_env.evaluation.bench.suite import ENTRIES, SUITE, title_of
from sentinel_env.evaluation.journal import whole_rows
from sentinel_env.evaluation.records import MAX_RECORD_FILE_BYTES
from sentinel_env.evaluation.statistics import Stratum, holm, sign_flip_p, weighted_estimate

COMPARISON_FORMAT = 1
_LEVEL = 0.05
_RULES = {
    "rules_version": "rules version",
    "rules_name": "the rules",
    "corrections": "round of corrections",
    "data_digest": "the data",
}
# These change what is shown or paid along the way, and never the score.
_IDLE_OPTIONS = ("reward_mode", "include_prompt", "episode_id")

Pairs = list[tuple[EpisodeRecord, EpisodeRecord]]


class Gap(BaseModel, defer_build=True):
    """B less A. `p` is after Holm's correction over the tasks; the overall gap has its own."""

    task: str
    episodes: int
    a: float
    b: float
    difference: float
    ci95: tuple[float, float] | None
    p: float
    better: Literal["A", "B"] | None


class Comparison(BaseModel, defer_build=True):
    """`overall` is on the suite's scale, so only two runs of `bench` have it."""

    format_version: int = COMPARISON_FORMAT
    a: str
    b: str
    unpaired: int
    overall: Gap | None
    tasks: list[Gap]


@dataclass(frozen=True)
class Side:
    """One player's episodes, by what they were played on."""

    path: Path
    player: str
    suite: str | None
    episodes: dict[tuple[str, str, int], EpisodeRecord]


def read_side(path: Path, player: str | None, flag: str) -> Side:
    """Read a folder of `bench`, or a file of records. `flag` is how the user names a `player`."""
    if path.is_dir() and not (path / EPISODES).is_file():
        raise InvalidInputError(f"{path}: not a folder of bench, as it has no {EPISODES}")
    rows = (
        whole_rows(path / EPISODES)
        if path.is_dir()
        else json_rows(path, read_text(path, MAX_RECORD_FILE_BYTES))
    )
    players: defaultdict[str, list[tuple[EpisodeRecord, object]]] = defaultdict(list)
    for place, fields in rows:
        record = parse_record(fields, place)
        if not 0 <= record.score <= 1:
            raise InvalidInputError(f"{place}: the score should be from 0 to 1")
        name = record.model if record.policy == "llm" else record.policy
        players[name or record.policy or "unnamed"].append((record, fields.get("suite")))
    if not players:
        raise InvalidInputError(f"{path}: holds no episodes")
    if player is None and len(players) > 1:
        raise InvalidInputError(f"{path}: holds {', '.join(players)}; choose one with {flag}")
    player = next(iter(players)) if player is None else player
    if player not in players:
        raise not_one_of(flag, player, players)
    suites = sorted({str(suite) for _, suite in players[player] if suite is not None})
    if len(suites) > 1:
        raise InvalidInputError(f"{path}: mixes the suites {' and '.join(map(quote, suites))}")
    episodes = {_episode(record): record for record, _ in reversed(players[player])}
    return Side(path, player, suites[0] if suites else None, dict(reversed(episodes.items())))


def _episode(record: EpisodeRecord) -> tuple[str, str, int]:
    options = {name: value for name, value in record.options.items() if name not in _IDLE_OPTIONS}
    return title_of(record), json.dumps(options, sort_keys=True), record.seed


def compare(a: Side, b: Side) -> Comparison:
    """Pair the episodes that both played. Runs of different suites or rules are refused."""
    _refuse_unlike(a, b)
    tasks: defaultdict[str, Pairs] = defaultdict(list)
    for key, record in a.episodes.items():
        if key in b.episodes:
            tasks[key[0]].append((record, b.episodes[key]))
    if not tasks:
        raise InvalidInputError(
            f"{a.path} and {b.path} have no episode with the same task, tier, options and seed"
        )
    titles = sorted(tasks)
    strata = [
        Stratum([y.score - x.score for x, y in tasks[title]], _draws(tasks[title]))
        for title in titles
    ]
    p_values = holm([sign_flip_p([each]) for each in strata])
    return Comparison(
        a=a.player,
        b=b.player,
        unpaired=len(a.episodes.keys() ^ b.episodes.keys()),
        overall=_overall(tasks) if a.suite == b.suite == SUITE else None,
        tasks=[
            _gap(title, fmean(x.score for x, _ in tasks[title]), [stratum], p)
            for title, stratum, p in zip(titles, strata, p_values, strict=True)
        ],
    )


def _refuse_unlike(a: Side, b: Side) -> None:
    if a.suite and b.suite and a.suite != b.suite:
        raise InvalidInputError(
            f"different suites: {a.path} is of {quote(a.suite)}, and {b.path} of {quote(b.suite)}"
        )
    first: dict[str, tuple[Side, EpisodeRecord]] = {}
    for side in (a, b):
        for (title, _, _), record in side.episodes.items():
            other_side, other = first.setdefault(title, (side, record))
            for name, words in _RULES.items():
                if (theirs := getattr(other, name)) != (ours := getattr(record, name)):
                    raise InvalidInputError(
                        f"different rules for {title}: {other_side.path} has {words} "
                        f"{quote(theirs)}, and {side.path} has {quote(ours)}"
                    )


def _draws(pairs: Pairs) -> list[int]:
    """Episodes that share a seed, or are twins, are one draw."""
    record = pairs[0][0]
    generated = record.env in environment_names() and not record.data_digest
    twins = generated and get_spec(record.env).at_tier(record.tier).twin_seeds
    return [each.seed // 2 if twins else each.seed for each, _ in pairs]


def _gap(task: str, a: float, strata: list[Stratum], p: float) -> Gap:
    difference = weighted_estimate(strata)
    real = p < _LEVEL and difference.ci95 and not difference.ci95[0] <= 0 <= difference.ci95[1]
    return Gap(
        task=task,
        episodes=sum(len(each.values) for each in strata),
        a=rounded(a),
        b=rounded(a + _mean(strata)),
        difference=difference.mean,
        ci95=difference.ci95,
        p=rounded(p),
        better=("B" if difference.mean > 0 else "A") if real else None,
    )


def _mean(strata: Iterable[Stratum]) -> float:
    return sum(each.weight * fmean(each.values) for each in strata)


def _overall(tasks: dict[str, Pairs]) -> Gap | None:
    entries = [entry for entry in ENTRIES if entry.title in tasks]
    own, gaps = [], []
    for entry in entries:
        a, b = ({e.seed: e.score for e in side} for side in zip(*tasks[entry.title], strict=True))
        own.append(on_scale(entry, a))
        gaps.append(on_scale(entry, b, a))
    if not (strata := weighted(entries, gaps)):
        return None
    return _gap("overall", _mean(weighted(entries, own)), strata, sign_flip_p(strata))
