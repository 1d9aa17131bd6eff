"""GRPO with LoRA on any environment. Importing this package does not import torch."""

from typing import TYPE_CHECKING

from sentinel_env.core.exports import lazy_exports
from sentinel_env.training.grpo.settings import GrpoSettings

if TYPE_CHECKING:
    from sentinel_env.training.grpo.report import GrpoReport
    from sentinel_env.training.grpo.run import train_grpo

__all__ = ["GrpoReport", "GrpoSettings", "train_grpo"]

# Every command imports the settings for its flags, and only one needs the rest.
__getattr__ = lazy_exports(
    __name__, {"GrpoReport": f"{__name__}.report", "train_grpo": f"{__name__}.run"}
)
