import json

import pytest

from sentinel_env import InvalidInputError
from sentinel_env.arenas.triage.loaders import load_incidents
from sentinel_env.arenas.triage.rules import RULEBOOK

AT = 9 * 3600 + 37 * 60 + 44
DATED = "2026-03-09T09:40:00Z"


def loaded(folder, log, alert="09:40", **more):
    incident = {
        "alert": {"service": "web", "time": alert, "summary": "Down"},
        "services": ["web", "db"],
        "logs": {"web": log, "db": f"{alert} ERROR disk full"},
        "answer": {"service": "db", "fault": "disk_full", "remedy": "scale_out"},
    }
    (folder / "incident.json").write_text(json.dumps(incident | more))
    (written,) = load_incidents(folder / "incident.json", RULEBOOK.standard).values()
    return written


def entries(*given):
    return [(line.time, line.level, line.message) for line in loaded(*given).logs("web", 0)]


@pytest.mark.parametrize(
    ("line", "level", "message"),
    [
        ("09:37:44,123 - web - INFO - GET /", "info", "web: GET /"),
        ("09:37:44,123 - WARNING - web - GET /", "warn", "web - GET /"),
        ("2026-03-09 09:37:44,123 app.web ERROR no info here", "error", "app.web: no info here"),
        ("2026-03-09 09:37:44.123 | CRITICAL | GET /", "fatal", "GET /"),
        ("2026-03-09T10:37:44+01:00 [main] DEBUG GET /", "debug", "[main]: GET /"),
        ("2026-03-09 10:37:44 +0100 ERROR GET /", "error", "GET /"),
        ("2026-03-09 09:37:44.123 UTC [41] LOG:  ready", "info", "[41]: ready"),
        ("2026/03/09 09:37:44 [crit] GET /", "fatal", "GET /"),
        ("[2026-03-09 09:37:44] [web] [ERROR] GET /", "error", "[web]: GET /"),
        ("[09:37:44][WARN ] GET /", "warn", "GET /"),
        ("09:37:44,123:ERROR:GET /", "error", "GET /"),
        ("[ERROR] 09:37:44 GET /", "error", "GET /"),
        ("Mar  9 09:37:44 host1 web[12]: GET /", "info", "host1 web[12]: GET /"),
        ("Mar  9 09:37:44 host1 web: no error found", "info", "host1 web: no error found"),
        ("Mar  9 09:37:44 host1 web[12]: error: GET /", "error", "host1 web[12]: GET /"),
    ],
)
def test_common_layouts(tmp_path, line, level, message):
    alert = DATED if "2026" in line else "09:40"
    assert entries(tmp_path, f"{line}\n{line}", alert) == [(AT, level, message)] * 2


def test_syslog_takes_the_year_nearest_the_alert(tmp_path):
    log = "Dec 31 23:59:00 host web: slow"
    assert entries(tmp_path, log, "2027-01-01T00:01:00Z")[0][0] == -60


@pytest.mark.parametrize("form", ["\n".join, list])
def test_a_line_with_no_time_belongs_to_the_entry_above(tmp_path, form):
    frames = ['  File "app.py", line 3, in serve'] * 60
    trace = ["Traceback (most recent call last):", *frames, "", "KeyError: 3", "2 errors in all"]
    first, second = entries(tmp_path, form(["09:37:44 ERROR failed", *trace, "09:38 INFO up"]))
    assert first[2].startswith("failed Traceback")
    assert first[2].endswith("KeyError: 3 2 errors in all")
    assert second[1:] == ("info", "up")


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("Traceback\n09:38 INFO up", "web.0: should read like"),
        ("09:38 INFO up\n09.03.2026 09:39:00 ERROR down", "web.1"),
        ("09:38 INFO up\n09:39 LOUD down", "web.1.level"),
        ("Mar  8 09:37:44 a b: c\nMar  9 09:37:44 a b: c", "cannot read 'Mar  8"),
    ],
)
def test_an_unknown_line_is_refused_and_not_joined(tmp_path, log, cause):
    with pytest.raises(InvalidInputError, match=cause):
        entries(tmp_path, log)


def test_nan_is_a_missed_sample_and_a_float_id_is_whole(tmp_path):
    cpu = {"09:37:44": 5.0, "09:38": float("nan"), "09:39": ".nan", "09:40": "+Inf"}
    assert loaded(tmp_path, [], metrics={"web": {"cpu": cpu}}).samples("web", "cpu") == [(AT, 5)]
    loaded(tmp_path, [], id=7.0)
    assert list(load_incidents(tmp_path / "incident.json", RULEBOOK.standard)) == ["7"]
