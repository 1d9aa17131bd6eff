"""A GRPO run loses no file, and pays for no reply that was cut off. None of this needs torch."""

import pytest

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.registry import get_spec
from sentinel_env.training.grpo import GrpoSettings
from sentinel_env.training.grpo.folder import RunFolder, last_whole_checkpoint
from sentinel_env.training.grpo.game import CutOff, Game
from sentinel_env.training.grpo.pool import EpisodePool
from support.commands import command
from support.servers import ROOT


@pytest.fixture
def game():
    return Game(get_spec("trust"), {"task_type": "task1"})


def test_a_cut_off_reply_is_wasted_and_stays_so_in_a_checkpoint(game, tmp_path):
    pool = EpisodePool(game, 1, seed=0)
    replies = ["solve_independently", CutOff("solve_independently"), "Hmm."]
    whole, cut_off, wasted = game.rewards([(pool.rollouts[0], reply) for reply in replies])
    assert cut_off == wasted != whole
    pool.advance([replies[1:2]])
    pool.save(tmp_path)
    pool.restore(tmp_path)
    assert "cut off" in pool.rollouts[0].observation.last_action_error


def test_results_that_a_run_will_replace_are_kept(game, tmp_path):
    (tmp_path / "adapter").mkdir()
    for name in ("report.json", "adapter/weights"):
        (tmp_path / name).write_text(name)
    RunFolder(game, GrpoSettings(output=tmp_path)).begin()
    for name in ("report.json", "adapter/weights"):
        assert (tmp_path / "earlier-1" / name).read_text() == name


def test_a_run_never_writes_over_its_inputs(game, tmp_path):
    with pytest.raises(InvalidInputError, match="would destroy"):
        RunFolder(game, GrpoSettings(output=tmp_path, adapter=tmp_path / "adapter"))
    (tmp_path / "report.json").symlink_to(tmp_path / "mission.yaml")
    mission = (ROOT / "tests/fixtures/formats/mission_1.yaml").read_text()
    (tmp_path / "mission.yaml").write_text(mission)
    flags = ["--data", tmp_path / "mission.yaml", "--output", tmp_path, "--model", tmp_path]
    assert "would destroy" in command("train", "grpo", *flags).err


def test_resuming_passes_over_checkpoints_that_were_cut_short(tmp_path):
    states = {2: "{}", 9: "{}", 10: "{}", 11: '{"global_st', 12: None}
    for step, state in states.items():
        (tmp_path / f"checkpoint-{step}").mkdir()
        if state:
            (tmp_path / f"checkpoint-{step}/trainer_state.json").write_text(state)
    (tmp_path / "checkpoint-9/episodes-0.json").write_text("{}")
    assert last_whole_checkpoint(tmp_path, pools=0).name == "checkpoint-10"
    assert last_whole_checkpoint(tmp_path, pools=1).name == "checkpoint-9"
    assert last_whole_checkpoint(tmp_path / "missing", pools=0) is None
