import copy
import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError, make
from support.contract import json_values
from support.triage import EXAMPLE, output, played, started

INCIDENT = yaml.safe_load(EXAMPLE.read_text())
SMALL = {
    "alert": {"service": "Web", "time": "2026-03-10T00:02:00Z", "summary": "Down"},
    "services": ["Web"],
    "logs": {
        "web": [
            {"time": "2026-03-10T01:01:00+01:00", "level": "Critical", "message": "second"},
            "2026-03-09 23:59:30.250 [ERROR] certificate has expired",
        ]
    },
    "answer": {"service": "web", "fault": "Expired certificate", "remedy": "renew_certificate"},
}


def changed(place, value):
    incident = copy.deepcopy(INCIDENT)
    *parents, last = place.split(".")
    node = incident
    for key in parents:
        node = node[key]
    node[last] = value
    return incident


def save(folder, document):
    path = folder / "incidents.json"
    path.write_text(json.dumps(document))
    return path


def test_the_example_is_solved_alike_as_yaml_and_as_json(tmp_path):
    records = [played("reference", path) for path in (EXAMPLE, save(tmp_path, INCIDENT))]
    assert records[0].score == records[1].score == 0.99
    assert records[0].actions == records[1].actions
    assert records[0].data_digest != records[1].data_digest


def test_dated_times_are_sorted_across_midnight_and_zones(tmp_path):
    path = save(tmp_path, SMALL)
    assert output(started(path), "query_logs", service="web").splitlines()[1:] == [
        "-1d 23:59:30 ERROR certificate has expired",
        "00:01:00 FATAL second",
    ]
    assert played("reference", path).score == 0.99


def test_seeds_take_turns_and_an_id_picks_one(tmp_path):
    first = {key: value for key, value in INCIDENT.items() if key != "format_version"}
    path = save(tmp_path, {"incidents": [first, {**SMALL, "id": "TLS"}]})
    alerting = [started(path, seed=seed).state().alerting_service for seed in range(3)]
    assert alerting == ["photo-web", "web", "photo-web"]
    assert started(path, scenario_id="tls", seed=0).state().alerting_service == "web"
    with pytest.raises(InvalidInputError, match="not one of thumbnails-disk-full, tls"):
        started(path, scenario_id="payment-500s")


def test_a_long_log_is_cut_and_a_query_reaches_the_rest(tmp_path):
    lines = [f"09:{minute:02}:00 INFO tick-{minute:02}" for minute in range(45)]
    env = started(save(tmp_path, changed("logs.photos-db", lines)))
    assert "tick-00" not in output(env, "query_logs", service="photos-db")
    assert "tick-00" in output(env, "query_logs", service="photos-db", query="tick-00")


def test_a_null_sample_is_a_gap(tmp_path):
    path = save(tmp_path, changed("metrics.thumbnailer.memory", {"9:30": None, "9:35": 40}))
    shown = output(started(path), "query_metrics", service="thumbnailer", metric="memory")
    assert shown.endswith("time: 09:35\nmemory (%): 40")


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("format_version", 2, "format_version is 2"),
        ("alert.service", "nope", "alert.service: 'nope' is not one of photo-web"),
        ("alert.time", "9 am", "alert.time: cannot read '9 am'"),
        ("services.Photo-Web", {}, "services: 'Photo-Web' is given twice"),
        ("dependencies.upload-api", ["db"], "dependencies.upload-api: 'db' is not one of"),
        ("logs.search-api", ["no time"], "logs.search-api.0: should read like"),
        ("logs.search-api", [{"09:00 ERROR a": "b"}], "logs.search-api.0: put quotes"),
        ("logs.search-api", ["09:00 LOUD a"], "logs.search-api.0.level: 'LOUD' is not one of"),
        ("logs.search-api", ["25:00 INFO a"], "logs.search-api.0: cannot read '25:00'"),
        ("logs.search-api", ["23:59 INFO a"], "logs.search-api.0: '23:59' is over 12 hours"),
        ("logs.search-api", ["2026-01-01T09:00Z INFO a"], "write every time like"),
        ("metrics.photo-web.disk", {}, "metrics.photo-web.disk"),
        ("metrics.photo-web.cpu", {"09:30": "high"}, "metrics.photo-web.cpu.09:30"),
        ("answer.fault", "gremlins", "answer.fault: 'gremlins' is not one of bad_config"),
        ("answer.remedy", "wipe_data", "answer.remedy: 'wipe_data' is not one of"),
        ("answer.evidence", {"logs": "absent"}, "answer.evidence.logs: no log line"),
        ("answer.evidence", {"metrics": "cpu"}, "thumbnailer has no cpu metric"),
        ("answer", {**INCIDENT["answer"], "service": "photos-db", "evidence": {}}, "no tool would"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, place, value, message):
    with pytest.raises(InvalidInputError, match=rf"incidents\.json: .*{re.escape(message)}"):
        make("triage", data=save(tmp_path, changed(place, value)))


def test_an_error_names_which_incident(tmp_path):
    path = save(tmp_path, {"incidents": [{**SMALL, "id": "a"}, {**SMALL, "id": "A"}]})
    with pytest.raises(InvalidInputError, match="incident 2: id: 'a' is given twice"):
        make("triage", data=path)


def places(node, prefix=""):
    for key, value in node.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from places(value, f"{prefix}{key}.")


@given(place=st.sampled_from(list(places(INCIDENT))), value=json_values)
def test_any_file_is_played_or_refused(tmp_path, place, value):
    path = save(tmp_path, changed(place, value))
    try:
        make("triage", data=path)
    except InvalidInputError as error:
        assert str(path) in str(error)
    else:
        assert 0 < played("farmer", path).score < 1
