import json

import pytest

from sentinel_env.evaluation.bench.folder import EPISODES
from sentinel_env.evaluation.bench.suite import choose
from support.bench import at_random, honest, scripted_run
from support.commands import command


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    scripted_run(choose(["watchdog"], 16), {"good": honest}, root / "good")
    scripted_run(choose(["watchdog"], 14), {"wild": at_random}, root / "wild")
    scripted_run(choose(["watchdog"], 4), {"good": honest, "wild": at_random}, root / "both")
    return root


def compared(*arguments):
    ran = command("compare", *arguments, "--json")
    assert ran.status == 0, ran.err
    return json.loads(ran.out)


def refusal(*arguments):
    ran = command("compare", *arguments)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    return ran.err


def test_a_real_difference_is_named_on_the_episodes_that_both_played(runs):
    found = compared(runs / "wild", runs / "good")
    assert (found["unpaired"], found["overall"]["difference"]) == (4, 1)
    assert [(gap["episodes"], gap["better"]) for gap in found["tasks"]] == [(14, "B")] * 2
    said = command("compare", runs / "good", runs / "wild").out
    assert "A is really better on: watchdog review, tier 1; watchdog review, tier 3." in said


def test_a_run_does_not_differ_from_itself(runs):
    found = compared(runs / "wild", runs / "wild" / EPISODES)
    assert {(gap["difference"], gap["better"]) for gap in found["tasks"]} == {(0, None)}


def test_a_large_gap_on_too_few_episodes_is_not_called_real(runs):
    found = compared(runs / "both", runs / "both", "--model-a", "wild", "--model-b", "good")
    assert found["overall"]["difference"] == 1
    assert [gap["better"] for gap in (found["overall"], *found["tasks"])] == [None] * 3


def test_the_files_of_evaluate_can_be_compared(tmp_path):
    flags = ["--task", "task1", "--episodes", 12, "--policy", "heuristic", "--policy", "random"]
    saved = tmp_path / "saved.jsonl"
    results = json.loads(command("evaluate", *flags, "--save", saved, "--json").out)["results"]
    found = compared(saved, saved, "--model-a", "heuristic", "--model-b", "random")
    ((gap,), overall) = found["tasks"], found["overall"]
    assert (gap["a"], gap["b"]) == pytest.approx([each["score"] for each in results], abs=1e-4)
    assert (gap["better"], overall) == ("A", None)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"suite": "sentinel-9"}, ["different suites", "'sentinel-1'", "'sentinel-9'"]),
        ({"rules_version": 99}, ["different rules for watchdog review, tier 1", "version", "99"]),
        ({"data_digest": "abc"}, ["different rules", "the data", "'abc'"]),
        ({"seed": 500}, ["no episode with the same"]),
    ],
)
def test_unlike_runs_are_refused_by_name(runs, tmp_path, change, words):
    first = json.loads((runs / "good" / EPISODES).read_text().splitlines()[0])
    (tmp_path / "other.jsonl").write_text(json.dumps(first | change))
    said = refusal(runs / "good", tmp_path / "other.jsonl")
    assert [each for each in words if each not in said] == []


def test_what_cannot_be_compared_is_one_line(runs, tmp_path):
    assert "holds good, wild; choose one with --model-b" in refusal(runs / "good", runs / "both")
    assert "not a folder of bench" in refusal(tmp_path, runs / "good")
    assert "missing.jsonl" in refusal(tmp_path / "missing.jsonl", runs / "good")
