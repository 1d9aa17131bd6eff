"""A whole run: score, warm start, score, GRPO, score, report."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from time import process_time
from typing import TYPE_CHECKING, Any

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import require_extra
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.results import Tally, build_report
from sentinel_env.evaluation.runs import Connect, Run, play_run
from sentinel_env.evaluation.sampling import shared_rows_warning
from sentinel_env.training.grpo.folder import RunFolder
from sentinel_env.training.grpo.game import Game, scored_split
from sentinel_env.training.grpo.report import GrpoReport, GrpoStep, move_mix
from sentinel_env.training.grpo.settings import GrpoSettings

if TYPE_CHECKING:
    from sentinel_env.training.grpo.language_model import LanguageModel

# Called with a stage's name, the work done and the work in all.
OnProgress = Callable[[str, int, int], None]

_EPISODES_AT_ONCE = 50
# The more prompts a token tree is given, the more of them begin alike.
_EPISODES_IN_TREES = 500

_log = logging.getLogger(__name__)


def train_grpo(
    spec: AnySpec,
    settings: GrpoSettings,
    options: Mapping[str, Any] | None = None,
    *,
    connect: Connect = Environment,
    on_progress: OnProgress = lambda stage, done, total: None,
) -> GrpoReport:
    """Train a LoRA adapter with an optional warm start and GRPO, and score each stage.

    Args:
        spec: The environment, which need not be registered.
        settings: The model, the output folder and the hyperparameters.
        options: Reset options, such as `task_type`. The run chooses seeds and splits itself, and
            uses no curriculum.
        connect: Opens an environment for a spec, by default in this process.
        on_progress: Called with a stage's name, the work done and the total work.

    Returns:
        The report. It is also saved in `settings.output`, beside the folder `adapter`.

    Raises:
        InvalidInputError: If an option is refused, the teacher is an oracle or does not play the
            task, the folder holds a run and `resume` is off, or `resume` finds no matching run.
        MissingExtraError: If the `train` extra is not installed.
    """
    if os.environ.get("RANK", "0") == "0" and (warning := shared_rows_warning(spec, options or {})):
        _log.warning(warning)
    game = Game(
        spec,
        options or {},
        teacher=settings.teacher,
        compact=settings.compact,
        terse=settings.terse,
        connect=connect,
    )
    folder = RunFolder(game, settings)
    require_extra("train", "torch", "trl", "peft")
    with closing(game):
        game.check(settings)
        return _run(game, settings, folder, on_progress)


def _run(
    game: Game, settings: GrpoSettings, folder: RunFolder, on_progress: OnProgress
) -> GrpoReport:
    from sentinel_env.training.grpo import trainers
    from sentinel_env.training.grpo.language_model import LanguageModel, process_state

    model, process = LanguageModel(settings), process_state()
    process.wait_for_everyone()
    if process.is_main_process:
        folder.begin()
        on_progress = _timed(on_progress, folder)
    stages: dict[str, list[EpisodeRecord]] = {}

    def score(stage: str) -> None:
        if not settings.episodes:
            return
        played = folder.episodes(stage)
        stages[stage] = played or _test(model, game, settings, stage, on_progress)
        process.wait_for_everyone()
        if process.is_main_process:
            folder.keep_episodes(stage, stages[stage])

    def stepping(stage: str, total: int) -> Callable[[int], None]:
        on_progress(stage, 0, total)
        return lambda step: on_progress(stage, step, total)

    losses: list[float] = []
    steps: list[GrpoStep] = []
    if settings.score_before:
        score("before")
    if total := settings.warm_start_steps:
        losses = trainers.warm_start(model, game, settings, stepping("Warm start", total))
        score("warm_start")
    if total := settings.steps:
        steps = trainers.reinforce(model, game, settings, stepping("GRPO", total))
    if process.is_main_process:
        model.save(folder.adapter)
    if settings.steps:
        score("grpo")
    report = _report(game, settings, stages, losses, steps)
    report.cpu_seconds.update(folder.cpu_seconds)
    if process.is_main_process:
        folder.finish(report)
    process.wait_for_everyone()
    return report


def _timed(on_progress: OnProgress, folder: RunFolder) -> OnProgress:
    """Charge the time between two reports of a stage's progress to that stage."""
    last = process_time()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last
        began, last = last, process_time()
        if done:
            folder.spend(stage, last - began)
        on_progress(stage, done, total)

    return report


def _test(
    model: "LanguageModel",
    game: Game,
    settings: GrpoSettings,
    stage: str,
    on_progress: OnProgress,
) -> list[EpisodeRecord]:
    """The model's greedy play on the scored split, shared among the processes."""
    from accelerate.utils import gather_object

    from sentinel_env.training.grpo.language_model import process_state

    process = process_state()
    seeds = game.test_seeds(settings)[process.process_index :: process.num_processes]
    advance = partial(on_progress, f"Scoring: {stage}")
    player = model.player(game)
    records: list[EpisodeRecord] = []
    advance(0, len(seeds))
    size = _EPISODES_IN_TREES if settings.all_replies else _EPISODES_AT_ONCE
    for start in range(0, len(seeds), size):
        records += game.test(seeds[start : start + size], player, stage, scored_split(settings))
        advance(len(records), len(seeds))
    return sorted(gather_object(records), key=lambda record: record.seed)


def _report(
    game: Game,
    settings: GrpoSettings,
    stages: Mapping[str, Sequence[EpisodeRecord]],
    losses: list[float],
    steps: list[GrpoStep],
) -> GrpoReport:
    spec = game.spec
    options = {**game.options, "split": scored_split(settings)}
    run = Run(spec, game.task, game.teacher, game.test_seeds(settings), options)
    shown = [each for each in spec.baselines if each.name in ("random", spec.default_policy)]
    baselines = {each.name: each for each in (*shown, game.teacher) if each.plays(game.task)}
    played = [
        (each, list(play_run(replace(run, policy=each), game.connect)))
        for each in baselines.values()
        if stages
    ]
    played += [(replace(game.teacher, name=name), list(stages[name])) for name in stages]
    compared = build_report([Tally(replace(run, policy=each), records) for each, records in played])
    return GrpoReport(
        env=spec.name,
        options=spec.parse_options(game.options).model_dump(mode="json", exclude_unset=True),
        settings=settings.model_dump(mode="json", exclude={"resume"}),
        results=compared.results,
        differences=compared.differences,
        mixes={each.name: move_mix(spec, records) for each, records in played},
        warm_start_losses=losses,
        steps=steps,
    )
