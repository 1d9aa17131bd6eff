"""Stored episodes pin each environment's rules, and the record format.

After a deliberate change of rules, move its rules_version, delete its file and run:
sentinel-env evaluate --env E --episodes 1 --save tests/fixtures/records/E.jsonl
"""

from pathlib import Path

import pytest

from sentinel_env.core.registry import environment_names, get_spec
from sentinel_env.evaluation.records import read_records, replay

RECORDS = Path(__file__).parents[1] / "fixtures" / "records"


@pytest.mark.parametrize("name", environment_names())
def test_golden_episodes_replay_exactly(name):
    spec = get_spec(name)
    records = [record for _, record in read_records(RECORDS / f"{name}.jsonl")]
    assert {record.options["task_type"] for record in records} == {task.name for task in spec.tasks}
    assert {replay(spec, record).verdict for record in records} == {"match"}
