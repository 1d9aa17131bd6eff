import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env.evaluation.records import read_records
from support.commands import command
from support.contract import json_values
from support.playing import solo

RECORD = solo(seed=5).model_dump(mode="json")
STORED = Path(__file__).parents[1] / "fixtures" / "record_format_1.json"


def replayed(folder, text, *flags):
    (folder / "saved").write_text(text)
    return command("replay", folder / "saved", *flags)


@pytest.mark.parametrize(
    "text",
    [json.dumps(RECORD), json.dumps(RECORD, indent=2), f"\ufeff\r\n{json.dumps([RECORD])}\r\n"],
    ids=["line", "indented", "list"],
)
def test_a_record_matches_however_it_was_saved(tmp_path, text):
    assert replayed(tmp_path, text)[:2] == (0, "1 of 1 episodes match.\n")


@pytest.mark.parametrize(
    ("change", "status", "said"),
    [
        ({"score": 0.99}, 1, "saved score 0.99"),
        ({"actions": RECORD["actions"][:3]}, 1, "after 3 steps"),
        ({"rewards": []}, 1, "step rewards differ"),
        ({"success": not RECORD["success"]}, 1, "saved success"),
        ({"metrics": RECORD["metrics"] | {"catches": 9}}, 1, "saved metrics.catches 9.0"),
        ({"metrics": RECORD["metrics"] | {"charm": 1}}, 1, "metrics.charm, which the replay lacks"),
        ({"truth": {"cast": {"S3": "Nobody"}}}, 1, "saved truth.cast.S3 'Nobody'"),
        ({"metrics": {"catches": RECORD["metrics"]["catches"]}, "truth": {}}, 0, "1 of 1"),
        ({"a_later_field": 1}, 0, "1 of 1"),
        ({"rules_name": "mine"}, 0, "saved under the rules 'mine'"),
        ({"rules_version": 0}, 0, f"rules version 0 with score {RECORD['score']}"),
        ({"format_version": 2}, 2, "line 1: format_version is 2"),
        ({"seed": "x"}, 2, "line 1: seed"),
        ({"data_digest": "abc"}, 2, "give --data"),
    ],
)
def test_a_changed_record_says_what_differs(tmp_path, change, status, said):
    ran = replayed(tmp_path, json.dumps(RECORD | change))
    assert ran.status == status
    assert said in ran.out + ran.err


@pytest.mark.parametrize(("change", "status"), [({}, 0), ({"rules_version": 0}, 1)])
def test_strict_fails_on_other_rules(tmp_path, change, status):
    assert replayed(tmp_path, json.dumps(RECORD | change), "--strict").status == status


@given(st.dictionaries(st.sampled_from(list(RECORD)), json_values, min_size=1, max_size=2))
def test_any_damage_gets_a_verdict_or_an_error(tmp_path, change):
    assert replayed(tmp_path, json.dumps(RECORD | change)).status in (0, 1, 2)


def test_a_stored_record_opens_whole():
    ((_, record),) = read_records(STORED)
    assert record.model_dump(mode="json", exclude_unset=True) == json.loads(STORED.read_text())
