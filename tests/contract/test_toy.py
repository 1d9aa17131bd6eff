"""An environment that is one folder and one line gets every transport, command and check."""

import json

import pytest

from sentinel_env import Environment
from sentinel_env.evaluation.records import replay
from support.contract import EnvironmentContract
from support.playing import solo
from support.toy_server import running_toy_server, toy_command
from support.transports import TransportContract
from toy.rules import RULEBOOK
from toy.spec import SPEC, build_spec


@pytest.fixture(scope="module")
def server():
    with running_toy_server() as running:
        yield running


@pytest.fixture
def spec():
    return SPEC


@pytest.fixture
def game():
    return SPEC, "piles"


class TestToy(EnvironmentContract, TransportContract):
    pass


def test_it_is_played_and_offered_to_the_trainer():
    assert "== Outcome" in toy_command("play", "--env", "toy", "--compare")
    assert "Dry run of toy" in toy_command(
        "train", "grpo", "--env", "toy", "--dry-run", "--episodes", 1
    )


def test_it_is_evaluated_on_two_processes_and_replayed(tmp_path):
    flags = ["--env", "toy", "--episodes", 30, "--jobs", 2, "--save", tmp_path / "saved.jsonl"]
    assert json.loads(toy_command("evaluate", "--json", *flags))["results"][0]["score"] == 0.99
    assert (
        toy_command("replay", "--strict", tmp_path / "saved.jsonl") == "30 of 30 episodes match.\n"
    )


def test_a_record_names_the_rules_that_it_was_played_under():
    longer = build_spec(RULEBOOK.add("longer", rounds=9))
    assert "9 rounds" in SPEC.render_prompt(Environment(longer).reset().observation)
    record = solo(longer, seed=0)
    assert (replay(longer, record).verdict, replay(SPEC, record).verdict) == (
        "match",
        "other_rules",
    )
