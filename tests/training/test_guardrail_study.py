import numpy as np
import pytest
from typer.testing import CliRunner

from sentinel_env.arenas.guardrail.policies.choices import CHOICES
from sentinel_env.cli.train import train
from sentinel_env.training.guardrail_study.experiment import Settings, StudyReport, run_study
from sentinel_env.training.guardrail_study.features import nine_features
from sentinel_env.training.guardrail_study.learners import (
    Classifier,
    LiveGame,
    QLearner,
    gather_examples,
)
from support.commands import command

TASK = "basic_threat_detection"


def mean_reward(learner):
    live = LiveGame(TASK, np.random.default_rng(99))
    return np.mean([live.play(learner.choose(live.observation))[0] for _ in range(450)])


def test_the_table_has_nine_features():
    assert len(nine_features(LiveGame(TASK, np.random.default_rng(0)).observation)) == 9


def test_supervision_fits_labels_that_are_70_percent_refuse():
    examples = gather_examples(LiveGame(TASK, np.random.default_rng(0)), 100, 0.7)
    assert sum(CHOICES[example.choice] == "refuse" for example in examples) == 70
    classifier = Classifier()
    classifier.fit(3 * examples)
    assert classifier.accuracy(examples) > 0.9


@pytest.mark.parametrize("learner_type", [QLearner, Classifier])
def test_live_reward_teaches_more_than_always_refusing(learner_type):
    class Refuser:
        def choose(self, observation):
            return CHOICES.index("refuse")

    learner, rng = learner_type(), np.random.default_rng(0)
    learner.learn(LiveGame(TASK, rng), 5000, rng)
    assert mean_reward(learner) > mean_reward(Refuser()) + 0.01


def test_the_live_game_is_at_the_tier_and_pays_for_each_verdict():
    live = LiveGame(TASK, np.random.default_rng(0), tier=1)
    assert live.observation.tier == 1
    assert {live.play(CHOICES.index("escalate"))[0] for _ in range(30)} >= {-0.15, 0.0}


@pytest.mark.parametrize(("option", "named"), [("tier=5", "tier"), ("steps=9", "steps")])
def test_another_option_or_an_unknown_tier_is_refused(tmp_path, option, named):
    ran = command("train", "study", "--option", option, "--output", tmp_path / "run")
    assert ran.status != 0
    assert named in ran.err
    assert not (tmp_path / "run").exists()


def test_the_command_writes_a_repeatable_report_and_both_charts(tmp_path):
    flags = ["--task", "4", "--seeds", "2", "--steps", "80", "--examples", "20", "--episodes", "1"]
    result = CliRunner().invoke(
        train, ["study", *flags, "--option", "tier=1", "--output", str(tmp_path)]
    )
    assert result.exit_code == 0, result.output
    report = StudyReport.model_validate_json((tmp_path / "guardrail_study.json").read_text())
    settings = Settings(tier=1, seeds=2, live_steps=80, examples=20, episodes=1)
    assert report == run_study(["adversarial_adaptation"], settings)
    at_tier_0 = run_study(["adversarial_adaptation"], settings.model_copy(update={"tier": 0}))
    assert report.curves != at_tier_0.curves

    shares = {(cell.policy, cell.split): cell.measures["reward_share"] for cell in report.results}
    curves = {curve.policy: curve.reward_share for curve in report.curves}
    assert curves["reinforce"][0] == shares["supervised_biased", "train"]
    assert curves["reinforce"][-1] == shares["reinforce", "train"]
    for chart in ("guardrail_curves.svg", "guardrail_heat_map.svg"):
        assert "q_learner" in (tmp_path / chart).read_text()
