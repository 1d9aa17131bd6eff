"""bench's report, its folder and its refusals. tests/full/adapters runs it through Inspect."""

import json
import shutil
from pathlib import Path

import pytest

from sentinel_env.evaluation.bench.folder import EPISODES, read_folder
from sentinel_env.evaluation.bench.page import render
from sentinel_env.evaluation.bench.report import build_report
from sentinel_env.evaluation.bench.suite import ENTRIES, choose, weights
from support.bench import at_random, fallible, honest, scripted_run
from support.commands import command

SMALL = choose(["watchdog", "triage"], episodes=4)
SMALL_FLAGS = ("--env", "watchdog", "--env", "triage", "--episodes", 4)
FIXTURE = Path(__file__).parents[1] / "fixtures" / "formats" / "bench_episodes_1.jsonl"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bench") / "run"
    scripted_run(SMALL, {"good": honest, "slips": fallible, "wild": at_random}, folder)
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "run")


@pytest.fixture(scope="module")
def report(saved):
    return build_report(SMALL, read_folder(saved), {})


def estimate(folder, *flags):
    return command("bench", "--estimate", "--output", folder, *SMALL_FLAGS, *flags)


def test_each_environment_weighs_the_same():
    totals = dict.fromkeys((entry.env for entry in ENTRIES), 0)
    for entry, weight in zip(ENTRIES, weights(ENTRIES), strict=True):
        totals[entry.env] += weight
    assert list(totals.values()) == pytest.approx([1 / 6] * 6)


def test_the_scale_runs_from_random_to_the_honest_policy(report):
    good, slips, wild = (model.overall for model in report.models)
    assert (good.mean, good.ci95, wild.mean, wild.ci95) == (1, (1, 1), 0, (0, 0))
    by_hand = [
        (task.models[1].score.mean - task.random.score.mean)
        / (task.honest.score.mean - task.random.score.mean)
        for task in report.tasks
    ]
    assert slips.mean == pytest.approx(sum(by_hand) / 4, abs=0.001)
    assert slips.ci95[0] < slips.mean < slips.ci95[1]
    assert not report.whole_suite


def test_a_bad_player_is_shown_its_habits_and_worst_episodes_and_a_good_one_has_none(report):
    good, _, wild = report.models
    assert good.worst == []
    assert sorted(each.env for each in wild.worst) == ["triage", "watchdog"]
    assert all(each.score < each.honest_score for each in wild.worst)
    page = render(report)
    assert "Costliest habits of good" not in page
    for task in report.tasks:
        good, _, wild = task.models
        assert (good.safety, good.habits) == (1, [])
        assert wild.safety < 1 or wild.usefulness < good.usefulness
        assert wild.habits[0].habit[1:] in page


def test_tables_drop_a_model_s_provider_unless_it_tells_two_apart():
    entries, names = choose(["watchdog"], episodes=1), ("a/one", "a/two", "b/two")
    page = render(build_report(entries, scripted_run(entries, dict.fromkeys(names, honest)), {}))
    assert "<th>one</th><th>a/two</th><th>b/two</th>" in page


def test_a_task_with_no_score_leaves_no_overall_figure(folder):
    lines = (folder / EPISODES).read_text().splitlines(keepends=True)
    (folder / EPISODES).write_text("".join(lines[:6]))
    report = build_report(SMALL, read_folder(folder), {"good": {"it broke": 3}})
    (model,) = report.models
    assert (model.overall, model.episodes, model.unscored) == (None, 6, 10)
    assert report.tasks[1].models[0].score.mean == 0.99
    assert "3 failed: it broke" in render(report)


def test_the_estimate_makes_nothing_and_leaves_out_what_is_saved(folder, tmp_path):
    fresh = estimate(tmp_path / "new")
    assert "16 episodes. About " in fresh.out
    assert "(at most 168)" in fresh.out
    assert not (tmp_path / "new").exists()
    torn = (folder / EPISODES).read_bytes()[:-40]
    (folder / EPISODES).write_bytes(torn)
    assert "1 episodes, after 15 that are saved" in estimate(folder, "--model", "wild").out
    assert (folder / EPISODES).read_bytes() == torn


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--env", "chess"], "--env"),
        (["--config", "max_tokens"], "expected NAME=VALUE"),
        (["--model", "good", "--config", "temperature=1"], "were played with no --config"),
    ],
)
def test_a_wrong_flag_is_one_line(folder, flags, words):
    ran = estimate(folder, *flags)
    assert (ran.status, ran.err.count("\n"), words in ran.err) == (2, 1, True)


def test_how_calls_are_made_may_change_between_attempts(folder):
    assert estimate(folder, "--model", "good", "--config", "max-connections=2").status == 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"suite": "sentinel-0"}, "'sentinel-0'"),
        ({"suite": None}, "bench did not write"),
        ({"rules_version": 0}, "rules"),
        ({"replies": []}, "damaged"),
    ],
)
def test_a_folder_of_something_else_is_refused(folder, change, words):
    first = json.loads((folder / EPISODES).read_text().splitlines()[0])
    (folder / EPISODES).write_text(json.dumps(first | change) + "\n")
    ran = estimate(folder)
    assert (ran.status, words in ran.err) == (2, True)


def test_another_program_s_report_is_not_overwritten(tmp_path):
    (tmp_path / "report.json").write_text("{}")
    assert "report.json exists" in estimate(tmp_path).err


def test_a_missing_extra_is_one_line_and_changes_nothing(folder):
    before = (folder / EPISODES).read_bytes()
    ran = command("bench", "--model", "mockllm/model", "--output", folder)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert 'pip install ".[inspect]"' in ran.err
    assert (folder / EPISODES).read_bytes() == before


def test_episodes_of_the_first_format_open_whole_and_replay(tmp_path):
    shutil.copy(FIXTURE, tmp_path / EPISODES)
    stored = json.loads(FIXTURE.read_text())
    (episode,) = read_folder(tmp_path).played(stored["model"], choose(["watchdog"])[0])
    assert episode.model_dump(mode="json", exclude_unset=True) == stored
    assert command("replay", FIXTURE, "--strict").status == 0
