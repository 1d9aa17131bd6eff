"""Checkpoints that hold tensors and JSON only, so that resuming never loads a pickle."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from sentinel_env.core.errors import InvalidInputError

_TENSORS, _SCHEDULE = "optimizer.safetensors", "optimizer.json"


def require_safe_adapter(folder: Path) -> None:
    """Without this file, PEFT and Transformers would fall back to a pickled one."""
    if not (folder / "adapter_model.safetensors").is_file():
        raise InvalidInputError(f"{folder}: has no adapter_model.safetensors")


class PlainCheckpoints:
    """Replaces the methods by which a Transformers trainer uses torch.save and torch.load."""

    args: Any
    optimizer: Any
    lr_scheduler: Any

    def _save_optimizer_and_scheduler(self, output_dir: str) -> None:
        if not self.args.should_save:
            return
        saved = self.optimizer.state_dict()
        tensors = {
            f"{index}.{name}": tensor
            for index, moments in saved["state"].items()
            for name, tensor in moments.items()
        }
        save_file(tensors, Path(output_dir, _TENSORS))
        schedule = {"groups": saved["param_groups"], "scheduler": self.lr_scheduler.state_dict()}
        Path(output_dir, _SCHEDULE).write_text(json.dumps(schedule))

    def _load_optimizer_and_scheduler(self, checkpoint: str | None) -> None:
        if checkpoint is None:
            return
        state: dict[int, dict[str, Any]] = {}
        for key, tensor in load_file(Path(checkpoint, _TENSORS)).items():
            index, _, name = key.partition(".")
            state.setdefault(int(index), {})[name] = tensor
        schedule = json.loads(Path(checkpoint, _SCHEDULE).read_text())
        self.optimizer.load_state_dict({"state": state, "param_groups": schedule["groups"]})
        self.lr_scheduler.load_state_dict(schedule["scheduler"])

    # Each step seeds its own sampling, but TRL shuffles a batch with torch's global generator.

    def _save_rng_state(self, output_dir: str) -> None:
        Path(output_dir).mkdir(parents=True, exist_ok=True)  # another process may be here first
        save_file({"cpu": torch.get_rng_state()}, self._rng_file(output_dir))

    def _load_rng_state(self, checkpoint: str | None) -> None:
        if checkpoint is not None:
            torch.set_rng_state(load_file(self._rng_file(checkpoint))["cpu"])

    def _rng_file(self, checkpoint: str) -> Path:
        return Path(checkpoint, f"rng_{self.args.process_index}.safetensors")
