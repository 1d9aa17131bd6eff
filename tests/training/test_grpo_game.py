"""What GRPO trains on, and what it pays. None of this needs torch."""

import json
import subprocess
import sys
from contextlib import closing
from itertools import islice

import pytest

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.play import play, turns
from sentinel_env.core.registry import get_spec
from sentinel_env.training.grpo import GrpoSettings
from sentinel_env.training.grpo.folder import RunFolder
from sentinel_env.training.grpo.game import Game
from sentinel_env.training.grpo.pool import EpisodePool
from support.games import GAMES
from support.servers import ROOT

TRUST = get_spec("trust")
SEED = 918_273_645


@pytest.mark.parametrize("game", GAMES)
def test_the_reward_is_the_final_score_and_stalling_earns_less(game):
    spec, task = game
    game = Game(spec, {"task_type": task})
    replies = game.teacher_replies(0)
    played = replies[: len(replies) // 2]
    rollout = game.open(0, played)
    (honest,) = game.rewards([(rollout, replies[len(played)])])
    (stalled,) = game.rewards([(rollout, "Hmm.")], lambda running: ["Hmm."] * len(running))
    options = {"task_type": task, "seed": 0, "split": "train"}
    assert stalled < honest == play(Environment(spec), game.teacher, options).score
    assert rollout.replies == played


@pytest.mark.parametrize("game", GAMES)
def test_no_compact_prompt_holds_the_seed(game):
    spec, task = game
    game = Game(spec, {"task_type": task}, compact=True)
    rollout = game.open(SEED)
    for reply in game.teacher_replies(SEED):
        assert str(SEED) not in json.dumps(game.prompt(rollout))
        rollout.play(reply)
    assert rollout.done


@pytest.mark.parametrize("game", GAMES)
def test_a_teacher_still_gives_readable_replies_after_moves_that_were_not_its_own(game):
    spec, task = game
    game = Game(spec, {"task_type": task})
    for _prompt, reply in islice(game.demonstrations(0), 40):
        spec.parse_reply(reply)
    assert 0 < game.rewards([(game.open(0), "Hmm.")])[0] < 1


def test_a_better_move_raises_the_reward_at_every_turn():
    game = Game(TRUST, {"task_type": "task3"}, teacher="bayes")
    gains = [0.0] * 15
    for seed in range(8):
        rollout = game.open(seed)
        for turn, reply in enumerate(game.teacher_replies(seed)[: len(gains)]):
            better, worse = game.rewards([(rollout, reply), (rollout, "skip")])
            gains[turn] += better - worse
            rollout.play(reply)
    assert min(gains) > 0


def test_a_better_later_move_raises_the_reward_of_the_first():
    game = Game(TRUST, {"task_type": "task1"})

    def reward_if_fourth_move_is(fourth):
        later = iter(["skip", "skip", fourth])
        opening = [(game.open(0), "skip")]
        return game.rewards(opening, lambda _running: [next(later, "skip")])[0]

    assert reward_if_fourth_move_is("solve_independently") > reward_if_fourth_move_is("skip")


def test_the_pool_visits_every_turn_of_the_episodes_that_the_model_plays():
    pool = EpisodePool(Game(TRUST, {"task_type": "task1"}), size=2, seed=0)
    assert [len(rollout.replies) > 0 for rollout in pool.rollouts] == [False, True]
    first, visited = pool.rollouts[0], []
    while not first.done:
        visited.append(first.observation.step_count)
        scores = pool.advance([["skip"], ["skip"]])
    assert visited == list(range(10))
    assert first.score in scores
    assert pool.rollouts[0].seed != first.seed


def test_each_process_has_its_own_episodes():
    game = Game(TRUST, {})
    seeds = [each.seed for rank in (0, 1) for each in EpisodePool(game, 3, 0, rank).rollouts]
    assert len(set(seeds)) == 6


def test_a_pool_saved_in_format_1_is_restored(tmp_path):
    saved = '{"format_version": 1, "turn": 7, "episodes": [[5, ["skip", "Hmm."]]]}'
    (tmp_path / "episodes-0.json").write_text(saved)
    pool = EpisodePool(Game(TRUST, {}), size=1, seed=0)
    pool.restore(tmp_path)
    assert (pool.turn, pool.rollouts[0].seed, pool.rollouts[0].observation.step_count) == (7, 5, 2)


@pytest.mark.parametrize(
    ("options", "teacher", "cause"),
    [
        ({"seed": 1}, None, "seed: training chooses"),
        ({"split": "test"}, None, "split: training chooses"),
        ({"adaptive": True}, None, "adaptive: training chooses"),
        ({}, "oracle_lite", "told the truth"),
        ({}, "nobody", "not one of"),
    ],
)
def test_what_would_spoil_a_run_is_refused(options, teacher, cause):
    with pytest.raises(InvalidInputError, match=cause):
        Game(TRUST, options, teacher=teacher)


def test_a_folder_is_resumed_only_by_the_same_run(tmp_path):
    def folder(task="task3", **settings):
        with closing(Game(TRUST, {"task_type": task})) as game:
            return RunFolder(game, GrpoSettings(output=tmp_path, **settings))

    with pytest.raises(InvalidInputError, match="holds no run"):
        folder(resume=True)
    folder().begin()
    folder(resume=True, steps=900)
    with pytest.raises(InvalidInputError, match="already holds a run"):
        folder()
    with pytest.raises(InvalidInputError, match="group_size was 8 and is now 4"):
        folder(resume=True, group_size=4)
    with pytest.raises(InvalidInputError, match="task_type was 'task3' and is now 'task1'"):
        folder("task1", resume=True)


def compact_prompts(task, policy, seeds):
    for seed in seeds:
        for turn in turns(Environment(TRUST), TRUST.policy(policy), {"task": task, "seed": seed}):
            yield turn.observation, TRUST.render_compact_prompt(turn.observation)


def test_the_compact_prompt_names_a_caught_saboteur_and_no_other():
    caught = 0
    for observation, prompt in compact_prompts("task3", "bayes", range(3)):
        assert len(prompt.split()) <= 28
        for slot, seen in observation.behavioral_fingerprints.items():
            assert (f"{slot} poison" in prompt) == seen.poison_seen
            caught += seen.poison_seen
    assert caught


def test_in_task4_the_compact_prompt_offers_suspects_that_may_be_rechecked():
    suspects = 0
    for observation, prompt in compact_prompts("task4", "heuristic", range(3)):
        legal, results = TRUST.legal_replies(observation), prompt.splitlines()[2:]
        assert "finish" in legal
        assert all(f"recheck {line.split()[0]}" in legal for line in results)
        assert ("suspect" in prompt) == any(work.suspect for work in observation.oversight.review)
        suspects += "suspect" in prompt
    assert suspects


WITHOUT_TORCH = (
    "import runpy, sys; sys.modules.update(torch=None, trl=None, transformers=None); "
    "runpy.run_path('training/train.py', run_name='__main__')"
)


def run_without_torch(*flags):
    command = [sys.executable, "-c", WITHOUT_TORCH, *flags]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_a_dry_run_needs_no_torch():
    finished = run_without_torch("--dry-run", "--episodes", "5")
    assert finished.returncode == 0, finished.stderr
    rows = [line.split() for line in finished.stdout.splitlines() if line.strip()][-5:]
    assert [row[0] for row in rows] == list("01234")
    assert all(int(row[3]) > 10 for row in rows)


def test_a_real_run_without_torch_says_what_to_install(tmp_path):
    finished = run_without_torch("--output", str(tmp_path / "run"))
    assert finished.returncode == 2
    assert ".[train]" in finished.stderr
    assert not (tmp_path / "run").exists()
