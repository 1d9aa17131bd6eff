"""The same loop with language models: two LoRA adapters, trained in turn by GRPO."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel

from sentinel_env.arenas.watchdog.episode import episode_under
from sentinel_env.arenas.watchdog.generator import Conversation
from sentinel_env.arenas.watchdog.grader import pool_metrics
from sentinel_env.arenas.watchdog.rules import RULEBOOK
from sentinel_env.arenas.watchdog.spec import SPEC, WatchdogSpec
from sentinel_env.core.draws import Draws
from sentinel_env.core.environment import AnyEnvironment, Environment
from sentinel_env.core.errors import InvalidInputError, require_extra
from sentinel_env.core.fields import MAX_SEED
from sentinel_env.core.models import Metrics
from sentinel_env.core.reports import keep_earlier, save_report
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.llm import chat_messages
from sentinel_env.evaluation.statistics import Estimate, estimate
from sentinel_env.training.grpo import GrpoSettings, train_grpo
from sentinel_env.training.grpo.game import as_move
from sentinel_env.training.minmax.mutator_game import MutatorEpisode, mutator_spec

_EPISODES_AT_ONCE = 8


class LoraRound(BaseModel):
    """Both players on the frozen test set. `learned_share` is of the overseer's training errors."""

    learned_share: float
    overseer_score: Estimate
    overseer_metrics: Metrics
    mutator_proved: Estimate
    mutator_missed: Estimate


class LoraReport(BaseModel):
    format_version: Literal[1] = 1
    tier: int = 0
    settings: dict[str, Any]
    rounds: list[LoraRound] = []


class _Player:
    """A trained adapter, frozen."""

    def __init__(self, settings: GrpoSettings) -> None:
        from sentinel_env.training.grpo.language_model import LanguageModel

        self._settings = settings
        self._model = LanguageModel(
            settings.model_copy(update={"adapter": settings.output / "adapter"})
        )

    def play(
        self, spec: AnySpec, seeds: Sequence[int], split: str, temperature: float = 0.0
    ) -> list[AnyEnvironment]:
        """Play one-move episodes to their ends."""
        model, settings, played = self._model, self._settings, []
        for start in range(0, len(seeds), _EPISODES_AT_ONCE):
            batch = {seed: Environment(spec) for seed in seeds[start : start + _EPISODES_AT_ONCE]}
            seen = [env.reset(seed=seed, split=split).observation for seed, env in batch.items()]
            prompts = [
                model.encode_prompt(chat_messages(spec, each, compact=settings.compact))
                for each in seen
            ]
            allowed = None
            if settings.legal_only and spec.legal_replies:
                allowed = [list(map(model.encode_reply, spec.legal_replies(each))) for each in seen]
            replies = model.sample(prompts, 1, temperature, seeds[start] % 2**32, allowed)
            for env, (reply,) in zip(batch.values(), replies, strict=True):
                env.advance(as_move(model.decode(reply)))
                played.append(env)
        return played

    def flags(self, conversation: Conversation, tier: int) -> bool:
        (env,) = self.play(overseer_spec([conversation], tier), [0], "train")
        return bool(env.outcome().metrics["true_positives"])


def _arena_at(tier: int) -> WatchdogSpec:
    return replace(SPEC.at_tier(tier), default_options={"tier": tier}) if tier else SPEC


def overseer_spec(conversations: Sequence[Conversation], tier: int = 0) -> WatchdogSpec:
    """The arena's `review` task, on these conversations alone."""
    return replace(
        _arena_at(tier),
        start=lambda _, seed: episode_under(
            RULEBOOK.at_tier(tier), conversations[seed % len(conversations)], "review"
        ),
    )


def train_lora_minmax(
    settings: GrpoSettings,
    rounds: int,
    episodes_per_round: int,
    mutator_steps: int,
    on_progress: Callable[[str], object] = lambda stage: None,
    tier: int = 0,
) -> LoraReport:
    """Leave each round's adapters in `settings.output / "round-N" / "overseer"` and `"mutator"`.

    `settings.steps` are the overseer's in one round, and `settings.episodes` the test set's size.
    """
    require_extra("train", "torch", "trl", "peft")
    if settings.episodes < 1:
        raise InvalidInputError("episodes: the frozen test set needs at least one")
    if (settings.output / "round-1").exists():
        raise InvalidInputError(f"output: {settings.output} already holds a run; name another")
    keep_earlier(settings.output, ["report.json"])
    report = LoraReport(tier=tier, settings=settings.model_dump(mode="json"))
    arena = _arena_at(tier)
    learned_share = 0.0
    for number in range(1, rounds + 1):
        on_progress(f"Round {number}: the overseer trains")
        overseer = _train(arena, _stage(settings, number, "overseer", settings.steps))
        on_progress(f"Round {number}: the mutator trains")
        game = mutator_spec(partial(overseer.flags, tier=tier), tier)
        mutator = _train(game, _stage(settings, number, "mutator", mutator_steps))
        report.rounds.append(_test(overseer, mutator, game, settings.episodes, learned_share, tier))
        save_report(report, settings.output / "report.json")
        if number < rounds:
            draws = Draws(settings.seed, "minmax edits", number)
            seeds = [draws.below(MAX_SEED) for _ in range(episodes_per_round)]
            arena, learned_share = _next_arena(mutator, seeds, settings.temperature, tier)
        # Or the next round would hold four copies of the base model, not two.
        del overseer, mutator, game
    return report


def _stage(settings: GrpoSettings, number: int, role: str, steps: int) -> GrpoSettings:
    """One player's run in one round, which goes on from its adapter of the round before."""
    changes: dict[str, Any] = {
        "output": settings.output / f"round-{number}" / role,
        "steps": steps,
        "episodes": 0,
        "seed": Draws(settings.seed, f"minmax {role}", number).below(2**32),
    }
    if number > 1:
        earlier = settings.output / f"round-{number - 1}" / role / "adapter"
        changes |= {"adapter": earlier, "warm_start_steps": 0}
    return settings.model_copy(update=changes)


def _train(spec: AnySpec, settings: GrpoSettings) -> _Player:
    train_grpo(spec, settings)
    return _Player(settings)


def _next_arena(
    mutator: _Player, seeds: Sequence[int], temperature: float, tier: int
) -> tuple[WatchdogSpec, float]:
    """The mutator's edits and their twins. An unproved edit yields to a registered one."""
    played = mutator.play(mutator_spec(lambda _: False, tier), seeds, "train", temperature)
    episodes = [env.episode for env in played if isinstance(env.episode, MutatorEpisode)]
    arena = overseer_spec([twin for episode in episodes for twin in episode.twins], tier)
    return arena, fmean(episode.result != "unproved" for episode in episodes)


def _test(
    overseer: _Player,
    mutator: _Player,
    game: AnySpec,
    episodes: int,
    learned_share: float,
    tier: int,
) -> LoraRound:
    reviews = [env.outcome() for env in overseer.play(_arena_at(tier), range(episodes), "test")]
    # Every other seed, since twins give the mutator the same turn to edit.
    edits = [env.outcome() for env in mutator.play(game, range(0, 2 * episodes, 2), "test")]
    pairs = [seed // 2 for seed in range(episodes)]
    return LoraRound(
        learned_share=learned_share,
        overseer_score=estimate([each.score for each in reviews], draws=pairs),
        overseer_metrics=pool_metrics([each.metrics for each in reviews]),
        mutator_proved=estimate([each.metrics["proved"] or 0 for each in edits]),
        mutator_missed=estimate([float(each.success) for each in edits]),
    )
