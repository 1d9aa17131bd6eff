"""GRPO with LoRA on any environment. Importing this package does not import torch."""

from sentinel_env.training.grpo.report import GrpoReport
from sentinel_env.training.grpo.run import train_grpo
from sentinel_env.training.grpo.settings import GrpoSettings

__all__ = ["GrpoReport", "GrpoSettings", "train_grpo"]
