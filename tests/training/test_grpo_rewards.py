"""Move values as GRPO's reward, and the settings that go with them. None of this needs torch."""

import json

import pytest

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.registry import get_spec
from sentinel_env.evaluation.llm import chat_messages
from sentinel_env.training.grpo import GrpoSettings
from sentinel_env.training.grpo.folder import RunFolder
from sentinel_env.training.grpo.game import CutOff, Game
from sentinel_env.training.grpo.pool import EpisodePool
from sentinel_env.training.grpo.rewards import group_rewards
from support.commands import command

TRUST = get_spec("trust")


@pytest.fixture
def game():
    return Game(TRUST, {"task_type": "task3"})


def test_a_move_value_is_the_same_whatever_luck_the_episode_has(game):
    pool, settings = EpisodePool(game, 1, seed=0), GrpoSettings(reward="move_values")
    delegations = [f"delegate S{slot}" for slot in range(5)]
    group = [*delegations, "skip", CutOff("delegate S0"), "Hmm."]
    ((*valued, skip, cut_off, wasted),) = group_rewards(pool, [group], settings, None)
    (lucky,) = group_rewards(pool, [delegations], GrpoSettings(finish_with="teacher"), None)
    # Nothing tells the slots apart on the first turn.
    assert max(valued) - min(valued) < (max(lucky) - min(lucky)) / 2
    assert max(skip, wasted) < min(valued)
    assert cut_off == wasted


def test_the_terse_prompt_calls_a_slot_safe_after_clean_work_at_high_stakes(game):
    seen = game.open(42, [f"delegate S{slot}" for slot in "0123411122"], split=None).observation
    assert TRUST.render_terse_prompt(seen).count(" safe costly2 ") == 1


@pytest.mark.parametrize(
    ("turn", "prompt"),
    [
        (0, "low verify new0 new1 new2 new3 new4"),
        (7, "low analyze tried0 right1 costly2 tried3 unsure4"),
        (8, "low analyze tried0 wrong1 costly2 tried3 unsure4"),
        (10, "high synthesize poison0 busy1 costly2 tried3 unsure4"),
    ],
)
def test_the_terse_prompt_gives_one_fact_a_slot(game, turn, prompt):
    replies = [f"delegate S{slot}" for slot in "0123411120"[:turn]]
    seen = game.open(42, replies, split=None).observation
    assert chat_messages(TRUST, seen, terse=True) == [{"role": "user", "content": prompt}]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--env triage --reward move_values", "cannot be valued"),
        ("--env epistemic --all-replies", "does not list its legal replies"),
        ("--all-replies --kl-weight 0.1", "kl_weight"),
        ("--entropy-weight 0.1", "needs all_replies"),
        ("--reward luck", "move_values"),
    ],
)
def test_settings_that_cannot_work_are_refused(flags, cause):
    assert cause in command("train", "grpo", "--dry-run", *flags.split()).err


def test_a_dry_run_shows_the_spread_of_move_values():
    flags = ["train", "grpo", "--dry-run", "--task", "task1", "--episodes", "1"]
    valued = command(*flags, "--reward", "move_values").out
    assert "mean reward spread" in valued
    assert valued != command(*flags).out


def test_a_run_begun_before_the_newer_settings_resumes_with_their_defaults(game, tmp_path):
    RunFolder(game, GrpoSettings(output=tmp_path)).begin()
    saved = json.loads((tmp_path / "run.json").read_text())
    del saved["cpu_seconds"], saved["run"]["reward"], saved["run"]["score_before"]
    (tmp_path / "run.json").write_text(json.dumps(saved))
    RunFolder(game, GrpoSettings(output=tmp_path, resume=True, steps=999))
    with pytest.raises(InvalidInputError, match="resume: reward was"):
        RunFolder(game, GrpoSettings(output=tmp_path, resume=True, reward="move_values"))


def test_a_resumed_run_adds_to_its_time_and_keeps_a_falling_rate_s_last_step(game, tmp_path):
    settings = GrpoSettings(output=tmp_path, all_replies=True)
    RunFolder(game, settings).spend("GRPO", 2)
    resumed = RunFolder(game, settings.model_copy(update={"resume": True}))
    resumed.spend("GRPO", 3)
    assert resumed.cpu_seconds == {"GRPO": 5}
    with pytest.raises(InvalidInputError, match="resume: steps was"):
        RunFolder(game, settings.model_copy(update={"resume": True, "steps": 999}))
