"""No command destroys a file that the user had."""

import errno
import json
import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sentinel_env.core.reports import new_run, write_file
from sentinel_env.evaluation.records import read_records
from support.commands import command

FIXTURES = Path(__file__).parents[1] / "fixtures"
EVALUATE = ["evaluate", "--task", "task1", "--policy", "random", "--episodes", "2", "--json"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files(folder=Path()):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def in_a_child(*flags, room=resource.RLIM_INFINITY, stdout=subprocess.PIPE):
    """With `room`, the disk is full once a file has that many bytes."""
    return subprocess.run(
        [sys.executable, "-B", "-m", "sentinel_env", *EVALUATE, *flags],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.parametrize(
    "flags",
    [
        "--save a --output a",
        "--save a --output sub/../a",
        "--save a --output a/report.json",
        "--save a --output to-a",
        "--output a.svg --plot a.svg",
        "--mission mission.yaml --output mission.yaml",
        "--mission mission.yaml --output soft.svg",
        "--mission mission.yaml --plot hard.svg",
        "--mission mission.yaml --frontier soft.svg",
        "--policy policy.json --output ./policy.json",
        "--output episodes.jsonl",
        "--save episodes.jsonl --resume --output episodes.jsonl",
    ],
)
def test_a_collision_is_refused_before_any_work(flags):
    shutil.copy(FIXTURES / "formats" / "mission_1.yaml", "mission.yaml")
    shutil.copy(FIXTURES / "policy_v1.json", "policy.json")
    shutil.copy(FIXTURES / "records" / "trust.jsonl", "episodes.jsonl")
    Path("soft.svg").symlink_to("mission.yaml")
    Path("hard.svg").hardlink_to("mission.yaml")
    Path("to-a").symlink_to("a")
    before = files()
    ran = command(*EVALUATE, *flags.split())
    assert (ran.status, ran.out) == (2, "")
    assert "would destroy" in ran.err or "holds saved episodes" in ran.err
    assert files() == before


def test_a_report_is_replaced_through_a_symlink_with_its_permissions():
    assert command(*EVALUATE, "--output", "report.json").status == 0
    Path("report.json").chmod(0o640)
    Path("link").symlink_to("report.json")
    printed = command(*EVALUATE, "--output", "link", "--seed", 5).out
    assert files() == dict.fromkeys(("link", "report.json"), printed.encode())
    assert Path("link").is_symlink()
    assert Path("report.json").stat().st_mode & 0o777 == 0o640


def test_a_file_that_is_mounted_by_itself_is_written_in_place(monkeypatch):
    def busy(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    monkeypatch.setattr(Path, "replace", busy)
    write_file(Path("report.json"), "new")
    assert files() == {"report.json": b"new"}


def test_a_pipe_and_standard_output_can_be_written():
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as threads:
        piped = threads.submit(Path("pipe").read_text)
        printed = command(*EVALUATE, "--output", "pipe").out
    assert piped.result() == printed
    with Path("log").open("w") as log:
        assert in_a_child("--output", "/dev/stdout", stdout=log).returncode == 0
    assert Path("log").read_text() == printed * 2


def test_a_full_disk_leaves_the_old_report():
    Path("report.json").write_text("the old report")
    ran = in_a_child("--output", "report.json", room=100)
    assert (ran.returncode, ran.stderr.splitlines()[-1]) == (
        2,
        "error: report.json: File too large",
    )
    assert files() == {"report.json": b"the old report"}


def test_a_full_disk_leaves_the_saved_episodes_whole():
    command(*EVALUATE, "--save", "saved")
    before = files()
    flags = ["--save", "saved", "--resume", "--episodes", "3"]
    assert in_a_child(*flags, room=len(before["saved"]) + 50).returncode == 2
    assert files() == before


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("copies", [1, 2])
def test_resuming_keeps_a_last_record_with_no_newline(indent, copies):
    command(*EVALUATE, "--save", "one", "--episodes", 1, "--seed", 7)
    separators = None if indent else (",", ":")
    text = json.dumps(json.loads(Path("one").read_text()), indent=indent, separators=separators)
    Path("saved").write_text(text * copies)
    assert command(*EVALUATE, "--save", "saved", "--resume").status == 0
    assert Path("saved").read_text().startswith(text * copies + "\n")
    assert [each.seed for _, each in read_records(Path("saved"))] == [7] * copies + [0, 1]


def test_resuming_plays_again_what_was_graded_before_a_correction(caplog):
    flags = ["evaluate", "--env", "triage", "--task", "task1", "--policy", "random", "--json"]
    flags += ["--episodes", 1, "--save", "saved"]
    fresh = command(*flags).out
    old = json.loads(Path("saved").read_text()) | {"score": 0.123}
    del old["corrections"]
    Path("saved").write_text(json.dumps(old))
    assert [command(*flags, "--resume").out for _ in range(2)] == [fresh, fresh]
    kept, _again = (each for _, each in read_records(Path("saved")))
    assert kept.score == 0.123
    assert caplog.text.count("played again") == 1


def test_resuming_with_a_changed_policy_file_is_refused():
    policy = json.loads((FIXTURES / "policy_v1.json").read_text())
    flags = ["--policy", "policy.json", "--save", "saved", "--resume"]
    Path("policy.json").write_text(json.dumps(policy))
    assert [command(*EVALUATE, *flags).status for _ in range(2)] == [0, 0]
    policy["weights"]["slot"][0][0] += 1
    Path("policy.json").write_text(json.dumps(policy))
    assert "was played by the file with digest" in command(*EVALUATE, *flags).err


@pytest.mark.parametrize(
    "flags",
    [
        "cpu --task task1 --steps 1",
        "study --task task1 --seeds 1 --steps 8 --examples 20",
        "minmax --seeds 1 --rounds 1 --episodes-per-round 4",
    ],
)
def test_a_second_training_run_keeps_the_first(flags, caplog):
    train = ["train", *flags.split(), "--output", "run", "--episodes"]
    assert command(*train, 2).status == 0
    first = files(Path("run"))
    assert command(*train, 4).status == 0
    assert files(Path("run/earlier-1")) == first != files(Path("run"))
    assert {path.name for path in Path("run").iterdir()} == {*first, "earlier-1"}
    assert "run/earlier-1" in caplog.text


def test_an_interrupted_second_run_loses_nothing():
    Path("policy").write_text("first")
    with pytest.raises(KeyboardInterrupt), new_run(Path(), ["policy", "report"]) as draft:
        write_file(draft / "policy", "second")
        raise KeyboardInterrupt
    assert files() == {"policy": b"first"}
    assert files(Path("unfinished-1")) == {"policy": b"second"}
