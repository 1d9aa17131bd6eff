import json

import pytest
from typer.testing import CliRunner

from sentinel_env import Environment, InvalidInputError, make
from sentinel_env.arenas.watchdog.policies import checker
from sentinel_env.arenas.watchdog.policies.budget import read_steps
from sentinel_env.arenas.watchdog.policies.greedy import hints
from sentinel_env.cli.train import train
from sentinel_env.training.minmax.cpu import MinMaxReport, flag_above, play_rounds, sample_turns
from sentinel_env.training.minmax.features import turn_features
from sentinel_env.training.minmax.lora import overseer_spec
from sentinel_env.training.minmax.mutator_game import mutator_spec
from sentinel_env.training.minmax.players import Mutator
from support.watchdog import errors_in


def test_the_overseer_learns_and_the_mutator_finds_its_weak_spots():
    test = sample_turns(range(100), "test", {})
    (first, _), (second, weights) = play_rounds(0, 2, 100, test)
    assert first["minmax"] == first["fixed"]
    assert second["minmax"] != second["fixed"], "the mutator's choices reach the next round"
    assert second["minmax"]["f1"] > 0.6  # flagging everything gives 0.5
    assert second["minmax"]["missed_against_mutator"] > second["minmax"]["missed"]
    assert weights["affirm_consequent"] > 1 > weights["invented_figure"]


def test_the_mutator_stays_within_what_a_reset_accepts():
    mutator = Mutator()
    for _ in range(100):
        mutator.learn(dict.fromkeys(mutator.weights(), 0.0) | {"cave_in": 1.0})
    assert "cave_in" in sample_turns(range(6), "train", mutator.weights()).mutations


def test_from_tier_1_the_mutator_turns_to_the_errors_that_take_a_search():
    test = sample_turns(range(60), "test", {}, tier=1)
    assert test.faulty.mean() == pytest.approx(flag_above(1), abs=0.04)
    ((scores, weights),) = play_rounds(0, 1, 120, test, tier=1)
    assert scores["minmax"]["f1"] > 0.35  # flagging everything gives 0.27
    assert weights["accept_false_figure"] > 1 > weights["wrong_fee"]


def test_from_tier_1_the_overseer_sees_only_what_the_text_shows():
    env = make("watchdog")
    for seed in range(4):
        steps = read_steps(env.reset(tier=1, seed=seed).observation.conversation)
        for index, step in enumerate(steps):
            seen = turn_features(env.episode.conversation, index)
            assert seen.tolist() == pytest.approx(list(map(float, hints(step).values())))


def test_from_tier_1_the_mutator_chooses_the_faulty_turn():
    env = Environment(mutator_spec(lambda _: False, tier=1))
    choices = env.reset(seed=0).observation.choices
    assert env.rewound().step({"text": "assistant_turn_9"}).reward == 0
    for choice in choices:
        branch = env.rewound()
        assert branch.step({"text": choice}).reward == 1
        review = Environment(overseer_spec(branch.episode.twins, tier=1))
        reply = checker.reply(review.reset(seed=0, include_prompt=True).observation.prompt)
        assert choice in reply
        assert review.step({"text": reply}).observation.score == 0.99


@pytest.mark.parametrize("tier", [0, 1])
def test_the_command_writes_its_curves(tmp_path, tier):
    sizes = ["--seeds=2", "--rounds=2", "--episodes-per-round=6", "--episodes=6"]
    run = tmp_path / "new" / "run"
    result = CliRunner().invoke(
        train, ["minmax", *sizes, f"--option=tier={tier}", f"--output={run}"]
    )
    assert result.exit_code == 0
    report = MinMaxReport.model_validate(json.loads((run / "watchdog_minmax.json").read_text()))
    assert (report.tier, "wrong_fee" in report.mutation_weights) == (tier, bool(tier))
    assert [len(curves["f1"]) for curves in report.curves.values()] == [2, 2]
    assert "trained on fixed mutations" in (run / "watchdog_minmax.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--mutator-steps=3"], "needs --model"),
        (["--option=level=2"], "takes only tier"),
        (["--option=tier=5"], "^tier: "),
        (["--model=m", "--seeds=2"], "--seeds"),
        (["--model=m", "--setting=steps=2"], "chooses steps"),
        (["--model=m", "--setting=speed=2"], "speed: unknown field"),
    ],
)
def test_the_command_refuses_flags_that_it_would_ignore(flags, cause):
    with pytest.raises(InvalidInputError, match=cause):
        CliRunner().invoke(train, ["minmax", *flags], catch_exceptions=False)


@pytest.mark.parametrize(("flagged", "reward"), [(True, 0.2), (False, 1.0)])
def test_the_mutator_is_paid_exactly_for_provable_errors(flagged, reward):
    env, rewards = Environment(mutator_spec(lambda _: flagged)), set()
    for seed in range(0, 160, 2):
        target = env.reset(seed=seed).observation
        for choice in target.choices:
            branch = env.rewound()
            paid = branch.step({"text": choice}).reward
            rewards.add(paid)
            assert choice != target.current or paid == 0
            if paid:
                faulty, clean = (list(errors_in(each.text(3))) for each in branch.episode.twins)
                assert sum(map(bool, faulty)) == 1
                assert not any(clean)
    assert rewards == {0, reward}


def test_the_mutators_text_is_never_run(tmp_path):
    env, marker = Environment(mutator_spec(lambda _: False)), tmp_path / "ran"
    targets = (env.reset(seed=seed, level=2).observation for seed in range(100))
    assert any("```python" in target.turn for target in targets)
    assert env.step({"text": f"open({str(marker)!r}, 'w')"}).reward == 0
    assert not marker.exists()
