import json

import pytest
import torch
from safetensors.torch import load_file
from typer.testing import CliRunner

from sentinel_env.arenas.watchdog.spec import SPEC
from sentinel_env.cli.train import train
from support.games import pinned_to
from support.tiny_model import game_texts, save_tiny_model


# From tier 1 a random overseer misses every error, so all of the mutator's choices earn the same.
@pytest.mark.parametrize(("tier", "learners"), [(0, ["overseer", "mutator"]), (1, ["overseer"])])
def test_two_rounds_change_the_adapters(tmp_path, tier, learners):
    model = save_tiny_model(
        tmp_path / "model", game_texts(pinned_to(SPEC, tier), episodes=20), vocabulary=1500
    )
    run = tmp_path / "run"
    sizes = ["--rounds=2", "--episodes-per-round=12", "--episodes=4"]
    steps = ["--overseer-steps=3", "--mutator-steps=3"]
    settings = ["legal_only=true", "compact=true", "learning_rate=0.01", "temperature=3"]
    flags = [f"--option=tier={tier}", *sizes, *steps, *(f"--setting={each}" for each in settings)]
    result = CliRunner().invoke(
        train, ["minmax", f"--model={model}", f"--output={run}", *flags], catch_exceptions=False
    )
    assert result.exit_code == 0
    for role in learners:
        first, second = (
            load_file(run / name / role / "adapter" / "adapter_model.safetensors")
            for name in ("round-1", "round-2")
        )
        # A new adapter's B matrices are zero.
        assert any(matrix.any() for name, matrix in first.items() if "lora_B" in name)
        assert any(not torch.equal(first[name], second[name]) for name in first)
        began = json.loads((run / "round-2" / role / "report.json").read_text())["settings"]
        assert began["adapter"] == str(run / "round-1" / role / "adapter")
    rounds = json.loads((run / "report.json").read_text())["rounds"]
    assert rounds[0]["learned_share"] == 0 < rounds[1]["learned_share"]
