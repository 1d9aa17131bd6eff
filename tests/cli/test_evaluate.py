import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sentinel_env.evaluation.results import Report
from support.commands import command
from support.servers import wait_until

SMALL = ["evaluate", "--task", "task3", "--policy", "random", "--policy", "heuristic", "--json"]
FIXTURES = Path(__file__).parents[1] / "fixtures"


def report(*flags):
    ran = command(*SMALL, *flags)
    assert ran.status == 0, ran.err
    return json.loads(ran.out)


def test_json_has_scores_intervals_metrics_and_paired_differences():
    printed = report("--episodes", 30)
    random, heuristic = printed["results"]
    assert (heuristic["env"], heuristic["task"], heuristic["episodes"]) == ("trust", "task3", 30)
    assert heuristic["ci95"][0] < heuristic["score"] < heuristic["ci95"][1]
    wanted = {"completion", "detection", "poisonings", "calibration", "failed"}
    assert wanted <= set(heuristic["metrics"])
    (gap,) = printed["differences"]
    assert gap["difference"] == pytest.approx(heuristic["score"] - random["score"], abs=2e-4)


@pytest.mark.parametrize("mode", [[], ["--adaptive"]])
def test_processes_and_a_server_give_the_same_results(server, mode):
    alone = report("--episodes", 27, *mode)
    assert report("--episodes", 27, "--jobs", 2, *mode) == alone
    assert report("--episodes", 27, "--url", server.url, *mode) == alone


@pytest.mark.parametrize("mode", [[], ["--adaptive"]])
def test_a_cut_off_file_resumes_to_the_same_results(tmp_path, mode):
    whole, cut = tmp_path / "whole.jsonl", tmp_path / "cut.jsonl"
    expected = report("--episodes", 45, "--save", whole, *mode)
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size * 4 // 5])
    assert report("--episodes", 45, "--save", cut, "--resume", *mode) == expected
    assert cut.read_bytes() == whole.read_bytes()


def test_a_killed_evaluation_resumes(tmp_path):
    saved = tmp_path / "episodes.jsonl"
    flags = ["--episodes", "100000", "--save", str(saved)]
    process = subprocess.Popen([sys.executable, "-m", "sentinel_env", *SMALL, *flags])
    wait_until(lambda: saved.exists() and saved.stat().st_size > 50_000, 90)
    process.send_signal(signal.SIGKILL)
    process.wait()
    resumed = command(*SMALL, "--episodes", 40, "--save", saved, "--resume")
    assert "Resuming after" in resumed.err
    assert json.loads(resumed.out) == report("--episodes", 40)


def test_resuming_takes_no_episode_of_other_options(tmp_path):
    saved = tmp_path / "episodes.jsonl"
    report("--episodes", 5, "--save", saved, "--split", "train")
    assert report("--episodes", 5, "--save", saved, "--resume") == report("--episodes", 5)


@pytest.mark.parametrize("flags", [[], ["--resume"]])
def test_another_file_is_never_overwritten(tmp_path, flags):
    (tmp_path / "notes").write_text("my notes")
    assert command(*SMALL, "--save", tmp_path / "notes", *flags).status == 2
    assert (tmp_path / "notes").read_text() == "my notes"


def test_the_chart_names_every_policy(tmp_path):
    report("--episodes", 3, "--plot", tmp_path / "chart.svg")
    assert all(name in (tmp_path / "chart.svg").read_text() for name in ("random", "heuristic"))


def test_a_stored_results_file_opens_whole():
    stored = json.loads((FIXTURES / "results_format_1.json").read_text())
    assert Report.model_validate(stored).model_dump(mode="json", exclude_unset=True) == stored


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--policy", "nobody"], "'nobody' is not one of random"),
        (["--task", "task9"], "'task9' is not one of task1"),
        (["--episodes", "0"], "--episodes"),
        (["--split", "dev"], "split: should be 'train' or 'test'"),
        (["--plot", "chart.doc"], "not one of .png"),
        (["--option", "colour"], "NAME=VALUE"),
        (["--url", "localhost"], "http://"),
        (["--colour"], "No such option"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(flags, cause):
    ran = command("evaluate", *flags)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err.splitlines()[-1]
    assert "Traceback" not in ran.err


def test_on_a_server_the_oracle_is_left_out(server):
    ran = command("evaluate", "--task", 1, "--episodes", 1, "--url", server.url)
    assert (ran.status, "bayes" in ran.out, "oracle" in ran.out) == (0, True, False)
