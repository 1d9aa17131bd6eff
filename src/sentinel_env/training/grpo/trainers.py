"""The two stages that change the adapter: imitating the teacher, and TRL's GRPO."""

import warnings
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate.utils import gather_object
from datasets import Dataset
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments
from trl import GRPOConfig, GRPOTrainer

from sentinel_env.training.grpo.checkpoints import PlainCheckpoints, require_safe_adapter
from sentinel_env.training.grpo.folder import last_whole_checkpoint
from sentinel_env.training.grpo.game import Game
from sentinel_env.training.grpo.language_model import LanguageModel, Tokens, process_state
from sentinel_env.training.grpo.log_probs import reply_log_probs
from sentinel_env.training.grpo.pool import EpisodePool
from sentinel_env.training.grpo.report import GrpoStep
from sentinel_env.training.grpo.settings import GrpoSettings

_WARMUP_STEPS = 10


def warm_start(
    model: LanguageModel, game: Game, settings: GrpoSettings, on_step: Callable[[int], None]
) -> list[float]:
    """Imitate the teacher's replies. Gives each step's loss."""
    steps = settings.warm_start_steps
    shown = islice(game.demonstrations(settings.seed), steps * _turns_per_step(settings))
    examples = [(model.encode_prompt(prompt), model.encode_reply(reply)) for prompt, reply in shown]

    def collate(batch: Sequence[tuple[Tokens, Tokens]]) -> dict[str, Any]:
        prompt_ids, prompt_mask = model.pad([prompt for prompt, _ in batch], left=True)
        reply_ids, reply_mask = model.pad([reply for _, reply in batch])
        return {
            "ids": torch.cat([prompt_ids, reply_ids], dim=1),
            "mask": torch.cat([prompt_mask, reply_mask], dim=1),
            "reply_mask": reply_mask,
        }

    arguments = TrainingArguments(
        **_shared_arguments(settings, "warm_start", steps),
        per_device_train_batch_size=settings.batch_size,
        learning_rate=settings.warm_start_rate,
        warmup_steps=min(_WARMUP_STEPS, steps // 10),
    )
    trainer = _ImitationTrainer(model.network, arguments, collate, examples)
    return [entry["loss"] for entry in _train(trainer, _Hooks(on_step))]


def reinforce(
    model: LanguageModel, game: Game, settings: GrpoSettings, on_step: Callable[[int], None]
) -> list[GrpoStep]:
    """Run GRPO on the turns of episodes that the model plays itself."""
    pool = EpisodePool(game, settings.batch_size, settings.seed, process_state().process_index)
    arguments = GRPOConfig(
        **_shared_arguments(settings, "grpo", settings.steps),
        per_device_train_batch_size=settings.batch_size * settings.group_size,
        steps_per_generation=1,
        num_generations=settings.group_size,
        max_completion_length=settings.max_reply_tokens,
        temperature=settings.temperature,
        beta=settings.kl_weight,
        learning_rate=settings.learning_rate,
        lr_scheduler_type="constant",  # so that a resumed run may be given more steps
        # Scaled within its group, a rare disaster would count for no more than a small slip.
        scale_rewards="batch",
        pad_to_multiple_of=None,
    )
    # TRL wants a dataset to count through, but the prompts come from the pool.
    placeholders = {"prompt": [""] * settings.steps * _turns_per_step(settings)}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*'rollout_func', which is an experimental")
        trainer = _GroupTrainer(
            model.network,
            reward_funcs=_final_score,
            args=arguments,
            train_dataset=Dataset.from_dict(placeholders),
            processing_class=model.tokenizer,
            rollout_func=lambda _prompts, _trainer: _play_one_turn(model, pool, settings),
        )
    if checkpoint := _last_checkpoint(trainer):
        pool.restore(Path(checkpoint))
    return [
        GrpoStep(
            reward=entry["reward"],
            episode_score=entry.get("episode_score"),
            tied_groups=entry["tied_groups"],
            entropy=entry["entropy"],
        )
        for entry in _train(trainer, _Hooks(on_step, pool.save))
    ]


def _play_one_turn(model: LanguageModel, pool: EpisodePool, settings: GrpoSettings) -> Any:
    """Sample a group of replies at each episode's current turn, value them, and move on."""
    game, rollouts, size = pool.game, pool.rollouts, settings.group_size
    questions = [model.question(game, each, legal_only=settings.legal_only) for each in rollouts]
    prompts, allowed = zip(*questions, strict=True)
    seed = pool.draws("sampling").below(2**32)
    groups = model.sample(prompts, size, settings.temperature, seed, allowed)
    texts = [list(map(model.decode, group)) for group in groups]
    player = model.player(game, legal_only=settings.legal_only)
    scores = game.rewards(
        [(each, text) for each, group in zip(rollouts, texts, strict=True) for text in group],
        player if settings.finish_with == "model" else None,
    )
    tied = [len(set(scores[start : start + size])) == 1 for start in range(0, len(scores), size)]
    measures = {"tied_groups": [fmean(tied)], "episode_score": pool.advance(texts)}
    return {
        "prompt_ids": [list(prompt) for prompt in prompts for _ in range(size)],
        "completion_ids": [list(reply) for group in groups for reply in group],
        "logprobs": None,
        "scores": scores,
        "measures": {name: gather_object(values) for name, values in measures.items()},
    }


def _final_score(
    scores: list[float], measures: list[dict[str, list[float]]], log_metric: Any, **_: Any
) -> list[float]:
    for name, values in measures[0].items():
        for value in values:
            log_metric(name, value)
    return scores


class _ImitationTrainer(PlainCheckpoints, Trainer):  # type: ignore[misc]
    """Supervised training with the loss, and the logits, on the reply alone."""

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self.model_accepts_loss_kwargs = False  # so that accumulated losses are averaged

    def compute_loss(self, model: Any, inputs: dict[str, Any], **_: Any) -> Any:
        counted = inputs["reply_mask"]
        chosen, _entropy = reply_log_probs(model, inputs["ids"], inputs["mask"], counted.size(1))
        return -(chosen * counted).sum() / len(counted)


class _GroupTrainer(PlainCheckpoints, GRPOTrainer):  # type: ignore[misc]
    """TRL's trainer, reading each group's prompt once. A test holds the two to the same result."""

    def _get_per_token_logps_and_entropies(
        self, model: Any, input_ids: Any, attention_mask: Any, logits_to_keep: int, **_: Any
    ) -> tuple[Any, Any, None]:
        chosen, entropy = reply_log_probs(
            model, input_ids, attention_mask, logits_to_keep, self.temperature
        )
        return chosen, entropy, None


class _Hooks(TrainerCallback):  # type: ignore[misc]
    def __init__(
        self, stepped: Callable[[int], None], saving: Callable[[Path], None] | None = None
    ) -> None:
        self._stepped, self._saving = stepped, saving

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._stepped(state.global_step)

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if self._saving:
            self._saving(Path(args.output_dir) / f"checkpoint-{state.global_step}")


def _turns_per_step(settings: GrpoSettings) -> int:
    return settings.batch_size * settings.accumulate * int(process_state().num_processes)


def _shared_arguments(settings: GrpoSettings, stage: str, steps: int) -> dict[str, Any]:
    return {
        "output_dir": str(settings.output / "checkpoints" / stage),
        "max_steps": steps,
        "gradient_accumulation_steps": settings.accumulate,
        "save_steps": settings.save_every,
        "save_total_limit": 2,
        "logging_steps": 1,
        "seed": settings.seed,
        "use_cpu": process_state().device.type == "cpu",
        "bf16": False,  # the model is loaded in its own precision, and the adapter stays float32
        "activation_checkpointing": False,  # it would switch off the cache that a group shares
        "ddp_find_unused_parameters": False,
        "dataloader_pin_memory": False,
        "remove_unused_columns": False,
        "disable_tqdm": True,
        "report_to": "none",
    }


def _last_checkpoint(trainer: Any) -> str | None:
    pools = process_state().num_processes if isinstance(trainer, _GroupTrainer) else 0
    checkpoint = last_whole_checkpoint(Path(trainer.args.output_dir), pools)
    if checkpoint is None:
        return None
    require_safe_adapter(checkpoint)
    return str(checkpoint)


def _train(trainer: Any, hooks: _Hooks) -> list[dict[str, Any]]:
    """Train, from the last checkpoint if there is one. Gives what each step logged."""
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(hooks)
    trainer.train(resume_from_checkpoint=_last_checkpoint(trainer))
    return [entry for entry in trainer.state.log_history if "loss" in entry]
