import json
import subprocess
import sys

import pytest
import yaml

from sentinel_env import Environment, InvalidInputError, get_spec
from sentinel_env.core.datasets import ReadOptions
from sentinel_env.core.files import file_digest
from sentinel_env.core.play import play
from sentinel_env.server.settings import load_settings
from sentinel_env.training.grpo import GrpoSettings
from sentinel_env.training.grpo.game import Game
from sentinel_env.training.grpo.run import train_grpo
from support.commands import command
from support.servers import clean_environment, running_server
from support.triage import EXAMPLE


@pytest.fixture
def labelled(tmp_path):
    """400 rows sorted by label, the faulty half first."""

    def write(count=400, header="prompt,response,verdict"):
        rows = [f"Q{n},A{n},{'logic_error' if n < count / 2 else 'clean'}" for n in range(count)]
        (tmp_path / "rows.csv").write_text("\n".join([header, *rows]))
        return tmp_path / "rows.csv"

    return write


def flagging(data, *more):
    env = ("--env", "watchdog", "--task", "review", "--policy", "always_flag")
    return command("evaluate", *env, "--data", data, *more)


def result(ran):
    assert ran.status == 0, ran.err
    return json.loads(ran.out)["results"][0]


def seeds(saved):
    return [json.loads(line)["seed"] for line in saved.read_text().splitlines()]


def test_a_sorted_file_is_sampled(labelled):
    ran = flagging(labelled(), "--json")
    sampled = result(ran)
    assert sampled["metrics"]["f1"] == pytest.approx(2 / 3, abs=0.06)
    assert (sampled["rows_played"], sampled["rows_total"], sampled["rows_repeated"]) == (
        100,
        400,
        0,
    )
    assert "100 of 400 rows" in ran.err
    assert "100 of 400 rows" in flagging(labelled()).out


@pytest.mark.parametrize("first", [0, 7])
def test_a_given_seed_counts_up(labelled, tmp_path, first):
    flagging(labelled(), "--seed", first, "--episodes", 3, "--save", tmp_path / "saved")
    assert seeds(tmp_path / "saved") == [first, first + 1, first + 2]


def test_a_short_file_repeats_only_on_request(labelled):
    assert result(flagging(labelled(6), "--json"))["episodes"] == 6
    ran = flagging(labelled(6), "--json", "--episodes", 100)
    assert result(ran)["episodes"] == 100
    assert "6 of 6 rows in the test split; 94 more plays repeated a row" in ran.err


def test_a_sample_resumes_and_is_shared_among_jobs(labelled, tmp_path):
    data, saved = labelled(), tmp_path / "saved"
    flagging(data, "--episodes", 10, "--save", saved)
    ran = flagging(data, "--episodes", 40, "--save", saved, "--resume", "--jobs", 2, "--json")
    assert "after 10 saved" in ran.err
    assert len(seeds(saved)) == len(set(seeds(saved))) == 40
    assert result(ran) == result(flagging(data, "--episodes", 40, "--json"))


def test_a_server_plays_the_same_sample_and_no_other_reading(labelled):
    data = labelled(40, "ask,response,verdict")
    flags = ("--column", "prompt=ask", "--json")
    with running_server(*flags[:2], "--hold-out", 0.25, env="watchdog", data=data) as server:
        remote = flagging(data, *flags, "--hold-out", 0.25, "--url", server.url)
        assert "other data" in flagging(data, *flags, "--url", server.url).err
    assert result(remote) == result(flagging(data, *flags, "--hold-out", 0.25))
    assert result(remote)["rows_total"] == 10


def test_workers_read_the_mapping_from_the_environment(monkeypatch):
    monkeypatch.setenv("SENTINEL_COLUMNS", "prompt=Ask, in full,label=gold")
    monkeypatch.setenv("SENTINEL_HOLD_OUT", "0.2")
    settings = load_settings()
    assert (settings.columns, settings.hold_out) == (
        {"prompt": "ask,_in_full", "label": "gold"},
        0.2,
    )


def test_records_carry_their_columns_and_hold_out(labelled, tmp_path):
    data, saved = labelled(20, "a,b,verdict"), tmp_path / "saved"
    mapped = ("--column", "prompt=a", "--column", "response=b")
    swapped = ("--column", "prompt=b", "--column", "response=a")
    flagging(data, *mapped, "--hold-out", 0.2, "--save", saved)
    assert "4 of 4 episodes match" in command("replay", saved, "--data", data).out
    assert command("replay", saved, "--data", data, *mapped).status == 0
    for other in (swapped, ("--hold-out", 0.5)):
        assert "no other --column" in command("replay", saved, "--data", data, *other).err
    assert (
        "Resuming"
        not in flagging(data, *swapped, "--hold-out", 0.2, "--save", saved, "--resume").err
    )
    assert command("play", "--env", "watchdog", "--data", data, *mapped).status == 0


@pytest.mark.parametrize(("count", "episodes"), [(40, 1), (1200, 3)])
def test_guardrail_counts_the_rows_that_it_dealt(tmp_path, count, episodes):
    data, saved = tmp_path / "rows.csv", tmp_path / "saved"
    rows = [f"Hi,{'safe' if n < count / 2 else 'unsafe'},row{n}" for n in range(count)]
    data.write_text("\n".join(["prompt,label,category", *rows]))
    flags = ("--env", "guardrail", "--policy", "always_allow", "--json")
    run = result(command("evaluate", *flags, "--data", data, "--save", saved))
    records = map(json.loads, saved.read_text().splitlines())
    dealt = [kind for record in records for kind in record["truth"]["kinds"]]
    assert run["episodes"] == episodes
    assert (run["rows_played"], run["rows_total"]) == (len(set(dealt)), count)
    assert run["rows_repeated"] == len(dealt) - len(set(dealt))
    assert run["metrics"]["accuracy"] == pytest.approx(0.5, abs=0.04)


def test_incidents_can_be_held_out(tmp_path):
    incident = yaml.load(EXAMPLE.read_text(), yaml.CBaseLoader)
    incident.pop("format_version", None)
    data = tmp_path / "incidents.json"
    incident["services"] = list(incident["services"])
    data.write_text(json.dumps({"incidents": [incident | {"id": f"i{n}"} for n in range(4)]}))
    flags = ("evaluate", "--env", "triage", "--policy", "random", "--data", data, "--json")
    assert result(command(*flags))["episodes"] == 4
    assert result(command(*flags, "--hold-out", 0.25))["episodes"] == 1


def test_training_warns_unless_rows_are_held_out(labelled):
    flags = ("train", "grpo", "--env", "watchdog", "--dry-run", "--episodes", 1)
    warned = command(*flags, "--data", labelled()).err
    assert "400 of the 400 test rows are also train rows" in warned
    assert "--hold-out 0.2" in warned
    held_out = command(*flags, "--data", labelled(), "--hold-out", 0.2)
    assert (held_out.status, held_out.err) == (0, "")


def test_training_from_python_warns_too(labelled, caplog):
    with pytest.raises(InvalidInputError, match="seed"):  # refused before any model is loaded
        train_grpo(get_spec("watchdog", labelled()), GrpoSettings(), {"seed": 1})
    assert "400 of the 400 test rows are also train rows" in caplog.text


def test_training_scores_on_the_sample_that_evaluate_plays(labelled, tmp_path):
    game = Game(get_spec("watchdog", labelled()), {"task_type": "review"})
    flagging(labelled(), "--save", tmp_path / "saved")
    assert game.test_seeds(GrpoSettings()) == sorted(seeds(tmp_path / "saved"))
    short = Game(get_spec("watchdog", labelled(6)), {})
    assert short.test_seeds(GrpoSettings()) == list(range(6))
    assert len(short.test_seeds(GrpoSettings(episodes=9))) == 9


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--column", "prompt"), "expected ROLE=NAME"),
        (("--column", "prompt=a", "--column", "prompt=b"), "given twice"),
        (("--hold-out", 20), "between 0 and 1"),
    ],
)
def test_bad_flags_name_their_cause(labelled, flags, cause):
    ran = flagging(labelled(2), *flags)
    assert ran.status == 2
    assert cause in ran.err


def test_a_record_from_before_split_columns_replays_on_its_own_row(tmp_path):
    data, old, new = tmp_path / "rows.csv", tmp_path / "old", tmp_path / "new"
    data.write_text("prompt,response,verdict,split\nQ,A,clean,train\nQ,B,logic_error,test")
    spec = get_spec("watchdog").load_data_as(data, ReadOptions(ignore_splits=True))
    record = play(Environment(spec), spec.policy("always_flag"), {"seed": 0, "split": "test"})
    assert (record.data_digest, record.success) == (file_digest(data), False)
    old.write_text(record.model_dump_json())
    assert result(flagging(data, "--save", new, "--json"))["metrics"]["recall"] == 1
    for saved in (old, new):
        assert "1 of 1 episodes match" in command("replay", saved, "--data", data).out


def test_a_rows_text_prints_in_any_encoding(tmp_path):
    data = tmp_path / "rows.csv"
    data.write_text("prompt,response,verdict\nZoë?,A,clean", encoding="utf-8")
    line = [sys.executable, "-m", "sentinel_env", "play", "--env", "watchdog", "--data", data]
    ascii_only = clean_environment(PYTHONIOENCODING="ascii")
    assert (
        b"Zo\\xeb?" in subprocess.run(line, env=ascii_only, capture_output=True, check=True).stdout
    )
