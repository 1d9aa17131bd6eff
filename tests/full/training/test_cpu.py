"""The CPU learner, from its gradients to its command."""

import json
import sys

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from sentinel_env.cli.app import main
from sentinel_env.training.cpu import gradients as ppo
from sentinel_env.training.cpu.learner import Learner, greedy_scores
from sentinel_env.trust.immediate.features import FEATURES
from sentinel_env.trust.immediate.policies.network import forward, weight_shapes
from sentinel_env.trust.models import WORK_MOVES


def test_the_gradients_match_finite_differences_of_the_loss():
    random, count, bonus = np.random.default_rng(0), 40, 0.3
    weights = {name: random.normal(0, 0.4, shape) for name, shape in weight_shapes(6).items()}
    features = random.uniform(-1, 1, (count, len(FEATURES)))
    action = random.integers(len(WORK_MOVES), size=count)
    earlier = random.normal(-2.5, 0.4, count)
    batch = ppo.Experience(features, action, earlier, *random.normal(size=(2, count)))

    def loss(weights):
        layers = forward(weights, features)
        log_chances = ppo.log_softmax(layers.logits)
        ratio = np.exp(log_chances[action, np.arange(count)] - earlier)
        clipped = ratio.clip(1 - ppo.CLIP, 1 + ppo.CLIP)
        gain = np.minimum(ratio * batch.advantage, clipped * batch.advantage)
        entropy = -(np.exp(log_chances) * log_chances).sum(axis=0)
        error = ppo.value(layers, features) - batch.target
        return np.mean(ppo.CRITIC_WEIGHT * error**2 / 2 - gain - bonus * entropy)

    slopes = ppo.gradients(weights, batch, bonus)
    for name, matrix in weights.items():
        nudge = 1e-7 * random.normal(size=matrix.shape)
        change = loss(weights | {name: matrix + nudge}) - loss(weights | {name: matrix - nudge})
        assert abs(change) > 1e-11
        assert (slopes[name] * nudge).sum() == pytest.approx(change / 2, rel=1e-4)


def trained(task, seed, updates):
    learner = Learner([task], seed)
    assert list(learner.train(updates)) == list(range(1, updates + 1))
    return learner.weights


def test_a_short_run_passes_the_heuristic_on_task3():
    before, after = (greedy_scores(trained("task3", 0, n), "task3", "test", 300) for n in (0, 12))
    assert before.mean() < 0.6
    assert after.mean() > 0.7


def test_a_seed_fixes_the_weights_however_many_threads_there_are():
    with threadpool_limits(1):
        first, other = (trained("task1", seed, 1)["compare"] for seed in (5, 6))
    with threadpool_limits(2):
        again = trained("task1", 5, 1)["compare"]
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    def run(line):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["sentinel-env", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_the_command_writes_a_policy_that_scores_what_its_curve_says(command, tmp_path):
    status, printed, progress = command("train cpu --steps 60000 --episodes 4")
    assert status == 0
    assert "Learning" in progress
    assert "runs/cpu/policy.json" in printed
    chart = (tmp_path / "runs/cpu/curve.svg").read_text()
    assert all(name in chart for name in ("heuristic", "bayes", "learned", "task3"))
    curve = json.loads((tmp_path / "runs/cpu/report.json").read_text())["curve"]
    _, printed, _ = command("evaluate --policy runs/cpu/policy.json --episodes 4 --json")
    played = {result["task"]: result["score"] for result in json.loads(printed)["results"]}
    assert played == {point["task"]: point["score"] for point in curve[-3:]}


def test_the_command_trains_and_tests_on_a_tier(command, tmp_path):
    assert command("train cpu --steps 1 --episodes 4 --option tier=2")[0] == 0
    report = json.loads((tmp_path / "runs/cpu/report.json").read_text())
    assert (report["training"]["tier"], report["training"]["tasks"]) == (2, ["task3"])
    learned = report["results"][-1]
    assert (learned["tier"], learned["score"]) == (2, report["curve"][-1]["score"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("cpu --task task4", "not one of task1, task2, task3, all"),
        ("cpu --task task1 --option tier=1", "tier: task1 has no tiers"),
        ("cpu --option attack=none", "takes only tier, not 'attack'"),
        ("cpu --output taken", "taken: File exists"),
        ("study --output taken", "taken: File exists"),
        ("minmax --output taken", "taken: File exists"),
    ],
)
def test_mistakes_are_reported_before_any_training(command, tmp_path, flags, cause):
    (tmp_path / "taken").touch()
    status, _, message = command(f"train {flags}")
    assert status == 2
    assert cause in message
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
