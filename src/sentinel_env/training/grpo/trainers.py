"""The two stages that change the adapter: imitating the teacher, and GRPO."""

import warnings
from collections import defaultdict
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

from sentinel_env.training.grpo.all_replies import expected_loss, imitation_loss
from sentinel_env.training.grpo.checkpoints import PlainCheckpoints, require_safe_adapter
from sentinel_env.training.grpo.folder import last_whole_checkpoint
from sentinel_env.training.grpo.game import Game
from sentinel_env.training.grpo.language_model import LanguageModel, process_state
from sentinel_env.training.grpo.log_probs import reply_log_probs
from sentinel_env.training.grpo.pool import EpisodePool
from sentinel_env.training.grpo.report import GrpoStep
from sentinel_env.training.grpo.rewards import group_rewards
from sentinel_env.training.grpo.settings import GrpoSettings

_WARMUP_STEPS = 10


def warm_start(
    model: LanguageModel, game: Game, settings: GrpoSettings, on_step: Callable[[int], None]
) -> list[float]:
    """Imitate the teacher's replies. Gives each step's loss."""
    steps = settings.warm_start_steps
    shown = islice(game.taught_turns(settings.seed), steps * _turns_per_step(settings))
    examples = [
        (model.question(game, rollout, legal_only=False), model.encode_reply(reply))
        for rollout, reply in shown
    ]

    def loss(network: Any, rows: Sequence[int]) -> Any:
        batch = [examples[row] for row in rows]
        if settings.all_replies:
            return imitation_loss(network, batch)
        prompt_ids, prompt_mask = model.pad([each.prompt for each, _ in batch], left=True)
        reply_ids, counted = model.pad([reply for _, reply in batch])
        ids, mask = torch.cat([prompt_ids, reply_ids], dim=1), torch.cat([prompt_mask, counted], 1)
        chosen, _entropy = reply_log_probs(network, ids, mask, counted.size(1))
        return -(chosen * counted).sum() / len(counted)

    arguments = TrainingArguments(
        **_shared_arguments(settings, "warm_start", steps),
        per_device_train_batch_size=settings.batch_size,
        learning_rate=settings.warm_start_rate,
        warmup_steps=min(_WARMUP_STEPS, steps // 10),
    )
    trainer = _LossTrainer(model.network, arguments, len(examples), loss)
    return [entry["loss"] for entry in _train(trainer, _Hooks(on_step))]


def reinforce(
    model: LanguageModel, game: Game, settings: GrpoSettings, on_step: Callable[[int], None]
) -> list[GrpoStep]:
    """Run GRPO on the turns of episodes that the model plays itself."""
    pool = EpisodePool(game, settings.batch_size, settings.seed, process_state().process_index)
    build = _exact_trainer if settings.all_replies else _sampling_trainer
    trainer = build(model, pool, settings)
    pools = process_state().num_processes
    if checkpoint := _last_checkpoint(trainer, pools):
        pool.restore(Path(checkpoint))
    return [
        GrpoStep(
            reward=entry["reward"],
            episode_score=entry.get("episode_score"),
            tied_groups=entry["tied_groups"],
            entropy=entry["entropy"],
        )
        for entry in _train(trainer, _Hooks(on_step, pool.save), pools)
    ]


def _exact_trainer(model: LanguageModel, pool: EpisodePool, settings: GrpoSettings) -> Any:
    def loss(network: Any, _rows: Sequence[int]) -> Any:
        found, measures = expected_loss(network, model, pool, settings)
        for name, values in measures.items():
            trainer.measures[name] += gather_object(values)
        return found

    arguments = TrainingArguments(
        **_shared_arguments(settings, "grpo", settings.steps),
        per_device_train_batch_size=settings.batch_size,
        learning_rate=settings.learning_rate,
        warmup_steps=min(_WARMUP_STEPS, settings.steps // 10),
    )
    turns = settings.steps * _turns_per_step(settings)
    trainer = _LossTrainer(model.network, arguments, turns, loss)
    return trainer


def _sampling_trainer(model: LanguageModel, pool: EpisodePool, settings: GrpoSettings) -> Any:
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
        scale_rewards="none" if settings.reward == "move_values" else "batch",
        pad_to_multiple_of=None,
    )
    # TRL wants a dataset to count through, but the prompts come from the pool.
    placeholders = {"prompt": [""] * settings.steps * _turns_per_step(settings)}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*'rollout_func', which is an experimental")
        return _GroupTrainer(
            model.network,
            reward_funcs=_final_score,
            args=arguments,
            train_dataset=Dataset.from_dict(placeholders),
            processing_class=model.tokenizer,
            rollout_func=lambda _prompts, _trainer: _play_one_turn(model, pool, settings),
        )


def _play_one_turn(model: LanguageModel, pool: EpisodePool, settings: GrpoSettings) -> Any:
    """Sample a group of replies at each episode's current turn, value them, and move on."""
    game, rollouts, size = pool.game, pool.rollouts, settings.group_size
    questions = [model.question(game, each, legal_only=settings.legal_only) for each in rollouts]
    prompts, allowed = zip(*questions, strict=True)
    seed = pool.draws("sampling").below(2**32)
    groups = model.sample(prompts, size, settings.temperature, seed, allowed)
    texts = [list(map(model.decode, group)) for group in groups]
    player = model.player(game, legal_only=settings.legal_only)
    rewards = group_rewards(pool, texts, settings, player)
    tied = [len(set(group)) == 1 for group in rewards]
    measures = {"tied_groups": [fmean(tied)], "episode_score": pool.advance(texts)}
    return {
        "prompt_ids": [list(prompt) for prompt in prompts for _ in range(size)],
        "completion_ids": [list(reply) for group in groups for reply in group],
        "logprobs": None,
        "scores": [reward for group in rewards for reward in group],
        "measures": {name: gather_object(values) for name, values in measures.items()},
    }


def _final_score(
    scores: list[float], measures: list[dict[str, list[float]]], log_metric: Any, **_: Any
) -> list[float]:
    for name, values in measures[0].items():
        for value in values:
            log_metric(name, value)
    return scores


class _LossTrainer(PlainCheckpoints, Trainer):  # type: ignore[misc]
    """Lowers `loss` of the network and some of `rows` row numbers. Logs the means of `measures`."""

    def __init__(
        self, network: Any, arguments: Any, rows: int, loss: Callable[[Any, Sequence[int]], Any]
    ) -> None:
        super().__init__(network, arguments, lambda batch: {"rows": batch}, list(range(rows)))
        self._loss = loss
        self.measures: defaultdict[str, list[float]] = defaultdict(list)
        self.model_accepts_loss_kwargs = False  # so that accumulated losses are averaged

    def compute_loss(self, model: Any, inputs: dict[str, Any], **_: Any) -> Any:
        return self._loss(model, inputs["rows"])

    def log(self, logs: dict[str, float], *given: Any) -> None:
        means = {name: fmean(values) for name, values in self.measures.items() if values}
        self.measures.clear()
        super().log(logs | means, *given)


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


def _last_checkpoint(trainer: Any, pools: int) -> str | None:
    checkpoint = last_whole_checkpoint(Path(trainer.args.output_dir), pools)
    if checkpoint is None:
        return None
    require_safe_adapter(checkpoint)
    return str(checkpoint)


def _train(trainer: Any, hooks: _Hooks, pools: int = 0) -> list[dict[str, Any]]:
    """Train, from the last checkpoint if there is one. Gives what each step logged."""
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(hooks)
    trainer.train(resume_from_checkpoint=_last_checkpoint(trainer, pools))
    return [entry for entry in trainer.state.log_history if "loss" in entry]
