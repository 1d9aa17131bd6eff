"""What a GRPO run can be told."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sentinel_env.core.fields import Input, Lower
from sentinel_env.core.values import DEALS, MAX_DEALS


class GrpoSettings(Input):
    """The settings of one run: an optional supervised warm start, then GRPO.

    Each field has a default and a description, and is the flag of the same name in
    `sentinel-env train grpo --help`.

    Attributes:
        model, adapter, lora_rank, lora_layers, load_in_4bit, precision: The model and its adapter.
        compact, terse, max_reply_tokens: The prompt's form and the longest reply.
        teacher, warm_start_steps, warm_start_rate: The warm start.
        steps, learning_rate, kl_weight, entropy_weight, batch_size, accumulate: The optimisation.
        group_size, temperature, legal_only, all_replies: Which replies make up a group.
        reward, deals, finish_with: How they are rewarded.
        output, resume, save_every: The run's folder and its checkpoints.
        episodes, score_on, score_before: The episodes that score each stage.
        seed: The run's seed.

    Raises:
        pydantic.ValidationError: If a field is unknown or its value is out of range, or if two
            fields cannot be used together.
    """

    model: str = Field("Qwen/Qwen3-1.7B", min_length=1, description="A hub name or a folder.")
    adapter: Path | None = Field(None, description="A saved LoRA adapter to go on training.")
    output: Path = Field(Path("runs/grpo"), description="The folder for all that the run writes.")
    resume: bool = Field(False, description="Go on from the last checkpoint in the output folder.")

    teacher: str | None = Field(None, description="An honest policy; by default the usual one.")
    compact: bool = Field(False, description="Use the short prompt, where there is one.")
    terse: bool = Field(False, description="Use the shortest prompt, and no chat markup.")
    warm_start_steps: int = Field(0, ge=0, description="Steps of imitating the teacher first.")
    warm_start_rate: float = Field(3e-4, gt=0, description="The warm start's learning rate.")

    steps: int = Field(200, ge=0, description="Optimiser steps of GRPO.")
    learning_rate: float = Field(2e-5, gt=0, description="GRPO's learning rate.")
    batch_size: int = Field(4, ge=1, description="Turns in one pass, on each process.")
    accumulate: int = Field(1, ge=1, description="Passes in one optimiser step.")
    group_size: int = Field(8, ge=2, description="Replies sampled for each turn.")
    temperature: float = Field(1.0, gt=0, description="For sampling groups; scoring is greedy.")
    kl_weight: float = Field(0.0, ge=0, description="The pull toward the model before GRPO.")
    entropy_weight: float = Field(
        0.0, ge=0, description="The reward for a nat of doubt between replies; needs all_replies."
    )
    reward: Annotated[Literal["final_score", "move_values"], Lower] = Field(
        "final_score", description="final_score of one future, or move_values over many deals."
    )
    deals: int = Field(DEALS, ge=1, le=MAX_DEALS, description="Deals that a move value averages.")
    finish_with: Annotated[Literal["teacher", "model"], Lower] = Field(
        "model", description="Who plays on after a sampled reply: model, or teacher (quicker)."
    )
    legal_only: bool = Field(False, description="Sample legal replies only, where listed.")
    all_replies: bool = Field(
        False, description="Weigh every legal reply by its chance, and decode legal ones only."
    )
    max_reply_tokens: int = Field(128, ge=1, description="A longer reply is cut off.")

    lora_rank: int = Field(16, ge=1, description="The rank of a new adapter.")
    lora_layers: int | None = Field(
        None, ge=1, description="Adapt only this many of the last layers; by default all."
    )
    load_in_4bit: bool = Field(False, description="Quantise the base model with bitsandbytes.")
    precision: Annotated[Literal["auto", "float32", "bfloat16"], Lower] = Field(
        "auto", description="auto, float32 or bfloat16; auto is bfloat16 where it is native."
    )

    episodes: int = Field(100, ge=0, description="Test episodes for each stage; 0 scores nothing.")
    score_on: Annotated[Literal["test", "validation"], Lower] = Field(
        "test", description="test, or validation for choosing settings."
    )
    score_before: bool = Field(True, description="Score the model before training too.")
    save_every: int = Field(50, ge=1, description="Steps between checkpoints.")
    seed: int = Field(0, ge=0, lt=2**32, description="Seeds the adapter, episodes and sampling.")

    @model_validator(mode="after")
    def _refuse_what_would_be_ignored(self) -> Self:
        if self.all_replies and self.kl_weight:
            raise ValueError("kl_weight applies to sampled groups, so not with all_replies")
        if self.entropy_weight and not self.all_replies:
            raise ValueError("entropy_weight needs all_replies")
        return self
