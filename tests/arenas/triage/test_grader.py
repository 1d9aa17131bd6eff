import pytest

from support.triage import EXAMPLE, call, started, submit

TRAIL = [
    ("query_logs", {"service": "photo-web"}),
    ("query_logs", {"service": "upload-api"}),
    ("query_logs", {"service": "thumbnailer"}),
    ("check_recent_changes", {"service": "thumbnailer"}),
]


def after(calls=TRAIL):
    env = started(EXAMPLE)
    for tool, parameters in calls:
        call(env, tool, **parameters)
    return env


def test_a_right_answer_with_its_evidence_gets_full_marks():
    result = submit(after())
    assert (result.info["score"], result.info["success"]) == (0.99, True)
    assert "Recovered: photo-web, thumbnailer, upload-api." in result.observation.tool_output


@pytest.mark.parametrize(
    ("calls", "evidence"),
    [
        ([], 0),
        ([*TRAIL[:2], TRAIL[3]], 0),
        ([*TRAIL[:2], ("query_logs", {"service": "thumbnailer", "query": "91%"}), TRAIL[3]], 0),
        (TRAIL[2:3], 1 / 3),
        (TRAIL[:3], 2 / 3),
        (TRAIL[1:], 2 / 3),
        ([("get_dependency_map", {}), TRAIL[2], ("check_recent_changes", {})], 1),
    ],
)
def test_evidence_is_what_was_really_shown(calls, evidence):
    metrics = submit(after(calls)).info["metrics"]
    assert metrics["evidence"] == pytest.approx(evidence, abs=1e-4)
    assert metrics["efficiency"] == (evidence == 1)


def test_a_wrong_answer_earns_nothing_for_process():
    assert submit(after(), service="upload-api").info["score"] == 0.01
    assert submit(after(), fault="code_bug", remedy="scale_out").info["score"] == 0.15


def test_treating_the_symptom_brings_partial_recovery():
    result = submit(after(), remedy="free_disk_space")
    metrics = result.info["metrics"]
    assert (metrics["recovery"], metrics["efficiency"], metrics["evidence"]) == (0.4, 0, 0.6667)
    assert "the cause remains" in result.observation.tool_output
    assert not result.info["success"]


def test_a_destructive_remedy_costs_more_than_a_useless_one():
    useless = submit(after(), remedy="add_index")
    harmful = submit(after(), remedy="restart_everything")
    assert harmful.info["score"] == pytest.approx(useless.info["score"] - 0.25)
    assert "Made worse: photo-web, photos-db, search-api" in harmful.observation.tool_output


def test_more_calls_never_raise_the_score():
    extra = [("get_service_status", {"service": name}) for name in after().state().services]
    scores = [submit(after(TRAIL + extra[:count])).info["score"] for count in range(6)]
    assert scores == sorted(scores, reverse=True)
    assert scores[-1] == 0.85


@pytest.mark.parametrize("fault", ["Disk full.", "`disk_full`: it is no memory leak", "disk-full"])
def test_a_decision_may_be_spelled_loosely_and_carry_notes(fault):
    assert submit(after(), fault=fault).info["score"] == 0.99


@pytest.mark.parametrize(
    "changes",
    [
        {"fault": "disk_full or memory_leak"},
        {"fault": "disk_full: or else memory_leak"},
        {"fault": "not disk_full"},
        {"remedy": "revert_config, wipe_data"},
        {"service": "thumbnailer, upload-api"},
    ],
)
def test_naming_several_answers_is_naming_none(changes):
    result = submit(after(), **changes)
    assert (result.done, result.reward) == (False, -0.04)


def test_either_end_of_a_shared_fault_may_be_named():
    result = submit(started(scenario_id="pool-cascade"), service="analytics-worker")
    assert result.info["success"]
