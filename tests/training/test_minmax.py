import json

import pytest
from typer.testing import CliRunner

from sentinel_env import Environment, InvalidInputError
from sentinel_env.cli.train import train
from sentinel_env.training.minmax.cpu import MinMaxReport, play_rounds, sample_turns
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


def test_the_command_writes_its_curves(tmp_path):
    sizes = ["--seeds=2", "--rounds=2", "--episodes-per-round=6", "--episodes=6"]
    run = tmp_path / "new" / "run"
    result = CliRunner().invoke(train, ["minmax", *sizes, f"--output={run}"])
    assert result.exit_code == 0
    report = MinMaxReport.model_validate(json.loads((run / "watchdog_minmax.json").read_text()))
    assert [len(curves["f1"]) for curves in report.curves.values()] == [2, 2]
    assert "trained on fixed mutations" in (run / "watchdog_minmax.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--mutator-steps=3"], "needs --model"),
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
