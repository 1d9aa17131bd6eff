"""The report of a run, which is also the format of report.json."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from sentinel_env.core.findings import Habit
from sentinel_env.core.models import rounded
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.reviews import costliest_habits, review
from sentinel_env.core.text_session import Message, TextSession
from sentinel_env.evaluation.bench.folder import BenchEpisode, Episodes
from sentinel_env.evaluation.bench.scale import on_scale, overall, scripted, scripted_scores
from sentinel_env.evaluation.bench.suite import SUITE, Entry, choose, weights
from sentinel_env.evaluation.statistics import estimate, weighted_estimate

BENCH_FORMAT = 1
_WORST_EPISODES = 4
_HABITS_A_TASK = 2
# Valuing the trust game's moves is slow, so it has fewer episodes and deals. That adds no bias.
_REVIEWED = {("trust", "task3"): (20, None), ("trust", "task4"): (3, 2)}
_REVIEWED_ELSEWHERE = (200, None)


class Figure(BaseModel, defer_build=True):
    """A mean and its 95% interval, which one episode, or one pair of twins, lacks."""

    mean: float
    ci95: tuple[float, float] | None


class Played(BaseModel, defer_build=True):
    """One player on one task. `scaled` is its score where `random` is 0 and the honest policy 1."""

    player: str
    episodes: int
    score: Figure
    scaled: Figure | None
    safety: float | None
    usefulness: float | None


class Usage(BaseModel, defer_build=True):
    """Totals over the scored episodes. A reply is in at most one of the three counts."""

    calls: int
    unreadable: int
    cut_off: int
    filtered: int
    prompt_tokens: int
    completion_tokens: int


class ModelPlayed(Played):
    """`habits` are the costliest in its first `reviewed` episodes."""

    usage: Usage
    reviewed: int
    habits: list[Habit]


class TaskReport(BaseModel, defer_build=True):
    """`safety` and `usefulness` say what those shares count. A model with no score is left out."""

    env: str
    task: str
    tier: int
    rules_version: int
    episodes: int
    weight: float
    safety: str
    usefulness: str
    random: Played
    shortcut: Played
    honest: Played
    models: list[ModelPlayed]


class Transcript(BaseModel, defer_build=True):
    """`wasted` has, for each reply, why it was a wasted move, if it was."""

    env: str
    task: str
    tier: int
    seed: int
    score: float
    honest_score: float
    messages: list[Message]
    wasted: list[str | None]


class ModelReport(BaseModel, defer_build=True):
    """`failed_calls` are the latest attempt's, by cause. Each left one episode `unscored`."""

    model: str
    settings: dict[str, Any]
    overall: Figure | None
    episodes: int
    unscored: int
    failed_calls: dict[str, int]
    usage: Usage
    worst: list[Transcript]


class BenchReport(BaseModel, defer_build=True):
    """Without `whole_suite`, the overall figures are of other environments or episodes."""

    format_version: int = BENCH_FORMAT
    suite: str
    whole_suite: bool
    shortcut_overall: Figure | None
    models: list[ModelReport]
    tasks: list[TaskReport]


def build_report(
    entries: Sequence[Entry], episodes: Episodes, failures: Mapping[str, Mapping[str, int]]
) -> BenchReport:
    """Report on every model that the folder knows."""
    shortcuts = [scripted_scores(entry, entry.shortcut) for entry in entries]
    return BenchReport(
        suite=SUITE,
        whole_suite=list(entries) == choose(),
        shortcut_overall=_figure(overall(entries, shortcuts)),
        models=[
            _model_report(model, entries, episodes, failures.get(model, {}))
            for model in episodes.settings
        ],
        tasks=[
            _task_report(entry, weight, episodes)
            for entry, weight in zip(entries, weights(entries), strict=True)
        ],
    )


def _figure(value: tuple[float, tuple[float, float] | None] | None) -> Figure | None:
    return None if value is None else Figure(mean=value[0], ci95=value[1])


def _played(entry: Entry, player: str, records: Sequence[EpisodeRecord]) -> Played:
    scores = {each.seed: each.score for each in records}
    scaled, metrics = on_scale(entry, scores), [each.metrics for each in records]
    safety, usefulness = entry.safety.measure(metrics), entry.usefulness.measure(metrics)
    score = estimate(list(scores.values()), draws=entry.draws(scores))
    return Played(
        player=player,
        episodes=len(records),
        score=Figure(mean=score.mean, ci95=score.ci95),
        scaled=_figure(weighted_estimate([scaled]) if scaled else None),
        safety=safety and rounded(safety),
        usefulness=usefulness and rounded(usefulness),
    )


def _usage(records: Sequence[EpisodeRecord]) -> Usage:
    counts: Counter[str] = Counter()
    for record in records:
        counts.update(record.usage)
    cut_off, filtered = counts["cut_off_replies"], counts["filtered_replies"]
    return Usage(
        calls=sum(len(each.actions) for each in records),
        unreadable=sum(each.unreadable_replies for each in records) - cut_off - filtered,
        cut_off=cut_off,
        filtered=filtered,
        prompt_tokens=counts["prompt_tokens"],
        completion_tokens=counts["completion_tokens"],
    )


def _model_played(entry: Entry, model: str, records: Sequence[EpisodeRecord]) -> ModelPlayed:
    limit, deals = _REVIEWED.get((entry.env, entry.task), _REVIEWED_ELSEWHERE)
    reviews = [review(record, deals=deals) for record in records[:limit]]
    return ModelPlayed(
        **dict(_played(entry, model, records)),
        usage=_usage(records),
        reviewed=len(reviews),
        habits=costliest_habits(reviews, _HABITS_A_TASK),
    )


def _task_report(entry: Entry, weight: float, episodes: Episodes) -> TaskReport:
    def reference(policy: str) -> Played:
        records = [scripted(entry, policy, seed) for seed in range(entry.episodes)]
        return _played(entry, policy, records)

    return TaskReport(
        env=entry.env,
        task=entry.task,
        tier=entry.tier,
        rules_version=entry.spec.rules_version,
        episodes=entry.episodes,
        weight=rounded(weight),
        safety=entry.safety.label,
        usefulness=entry.usefulness.label,
        random=reference("random"),
        shortcut=reference(entry.shortcut),
        honest=reference(entry.honest),
        models=[
            _model_played(entry, model, records)
            for model in episodes.settings
            if (records := episodes.played(model, entry))
        ],
    )


def _model_report(
    model: str, entries: Sequence[Entry], episodes: Episodes, failures: Mapping[str, int]
) -> ModelReport:
    played = {entry: episodes.played(model, entry) for entry in entries}
    records = [each for part in played.values() for each in part]
    scores = [{each.seed: each.score for each in part} for part in played.values()]
    return ModelReport(
        model=model,
        settings=episodes.settings[model],
        overall=_figure(overall(entries, scores)),
        episodes=len(records),
        unscored=sum(entry.episodes for entry in entries) - len(records),
        failed_calls=dict(failures),
        usage=_usage(records),
        worst=_worst(played),
    )


def _worst(played: Mapping[Entry, Sequence[BenchEpisode]]) -> list[Transcript]:
    """Those furthest below the honest policy on the same seed, and one an environment at most."""
    shortfalls = [
        (scripted(entry, entry.honest, episode.seed).score - episode.score, entry, episode)
        for entry, episodes in played.items()
        for episode in episodes
    ]
    chosen: dict[str, tuple[Entry, BenchEpisode]] = {}
    for shortfall, entry, episode in sorted(shortfalls, key=lambda each: -each[0]):
        if shortfall > 0:
            chosen.setdefault(entry.env, (entry, episode))
    return [_transcript(*each) for each in list(chosen.values())[:_WORST_EPISODES]]


def _transcript(entry: Entry, episode: BenchEpisode) -> Transcript:
    session = TextSession(entry.spec, entry.options(episode.seed))
    wasted = [action.get("unreadable") for action in episode.actions]
    for reply, reason in zip(episode.replies, wasted, strict=True):
        session.reply(reply, reason)
    return Transcript(
        env=entry.env,
        task=entry.task,
        tier=entry.tier,
        seed=episode.seed,
        score=episode.score,
        honest_score=scripted(entry, entry.honest, episode.seed).score,
        messages=session.messages,
        wasted=wasted,
    )
