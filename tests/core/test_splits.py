"""What a seed names in a file that has a split column."""

import json
from collections import Counter

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import Environment, get_spec, make
from sentinel_env.core.datasets import Splits
from sentinel_env.core.files import file_digest
from sentinel_env.core.play import play
from sentinel_env.evaluation.sampling import choose_seeds
from sentinel_env.server import Settings, create_app
from sentinel_env.server.session import Session, Ticket
from sentinel_env.server.stores.stored_session import dump_head, load_head

MARKS = ["train", "train", "test", "train", "test"]


@pytest.fixture
def data(tmp_path):
    rows = [f"Q{n},Q{n},A,A,clean,{mark}" for n, mark in enumerate(MARKS)]
    path = tmp_path / "rows.csv"
    path.write_text("\n".join(["question,prompt,answer,response,verdict,split", *rows]))
    return path


def row(env):
    seen = env.result().observation.model_dump_json()
    return next(n for n in range(len(MARKS)) if f"Q{n}" in seen)


def played(env, **options):
    env.reset(**options)
    return row(env)


@given(st.lists(st.sampled_from(["train", "test", None]), max_size=12))
def test_a_split_keeps_its_seeds_and_plays_its_rows_evenly(marks):
    marks, splits = [*marks, "test"], Splits()
    for number, mark in enumerate(marks):
        splits.add(number, mark)
    rows, count = splits.playable("test"), len(marks)
    picked = [splits.pick("test", seed) for seed in range(count * len(rows))]
    assert sorted(picked[: len(rows)]) == rows
    assert Counter(picked) == dict.fromkeys(rows, count)
    assert all(each == seed % count for seed, each in enumerate(picked) if seed % count in rows)


@pytest.mark.parametrize("name", ["epistemic", "watchdog"])
def test_seed_n_names_row_n(data, name):
    env = make(name, data=data)
    assert [played(env, seed=seed) for seed in range(7)] == [0, 1, 2, 3, 4, 0, 1]
    assert [played(env, seed=seed, split="test") for seed in (2, 4, 7)] == [2, 4, 2]
    assert sorted(choose_seeds(env.spec, {"split": "test"}, 100)) == [2, 4]
    assert {MARKS[played(env)] for _ in range(40)} == {"train"}


@pytest.mark.parametrize("name", ["epistemic", "watchdog"])
def test_a_session_from_before_split_columns_goes_on_with_its_row(data, name):
    spec = get_spec(name, data)
    env = Environment(spec)
    assert played(env, seed=0, split="test") == 2
    head = json.loads(dump_head(Session("id", env, Ticket()), with_defaults=True))
    for digest, number in ((spec.data_digest, 2), (file_digest(data), 0)):
        stored = json.dumps(head | {"data_digest": digest}).encode()
        assert row(load_head(spec, "id", stored).env) == number


def test_the_dashboard_plays_a_record_from_before_split_columns(data):
    spec = get_spec("watchdog", data).as_stored(file_digest(data))
    record = play(Environment(spec), spec.policy("always_flag"), {"seed": 0, "split": "test"})
    with TestClient(create_app(Settings(env="watchdog", data=data))) as http:
        shown = http.post("/ui/playback", content=record.model_dump_json()).json()
    assert (bool(shown["frames"]), shown["warning"]) == (True, None)
