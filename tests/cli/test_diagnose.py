import json
import runpy
from html.parser import HTMLParser
from pathlib import Path

import pytest
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes as conventions
from opentelemetry.semconv.attributes.error_attributes import ERROR_TYPE

from sentinel_env.routing import Router
from sentinel_env.routing.calls import otlp
from sentinel_env.routing.diagnosis import Diagnosis
from sentinel_env.trust.missions import read_mission
from support.call_logs import simulated, without, written
from support.commands import command
from support.servers import ROOT

HOSTILE = "</title><script>alert(1)</script>[red]\x1b[2J\"'"


def diagnosed(*arguments):
    ran = command("diagnose", *arguments, "--json")
    assert ran.status == 0, ran.err
    return json.loads(ran.out)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= dict(attrs).keys()

    def handle_data(self, data):
        self.texts.append(data)


def test_names_stay_text_in_the_terminal_and_the_page(tmp_path):
    rows = simulated(
        120,
        skills={HOSTILE: 3, "b": 1},
        shift=lambda row: -9 * (row["item"] > 60 and row["worker"] != "b"),
    )
    log = written(tmp_path / "calls.csv", rows)
    ran = command("diagnose", log, "--output", tmp_path / "page.html")
    assert ("[red]" in ran.out, "\x1b" in ran.out, "got worse from" in ran.out) == (
        True,
        False,
        True,
    )
    page = Page(tmp_path / "page.html")
    assert HOSTILE in page.texts
    assert ("polyline" in page.tags, "script" in page.tags) == (True, False)
    assert not page.attributes & {"src", "href"}


def test_the_router_starts_from_the_history(tmp_path):
    rows = without(simulated(150, skills={"poor": -2, "fair": 0.5, "strong": 3}), "cost")
    log = written(tmp_path / "calls.jsonl", without(rows, "answer"))
    found = diagnosed(log, "--router", tmp_path / "router.json", "--price", "strong=$0.02")
    router = Router.load(tmp_path / "router.json")
    for worker in found["workers"]:
        report = router.report()[worker["name"]]
        assert (report.calls, report.cost) == (150, pytest.approx(0.02))
        assert report.reliability == pytest.approx(worker["reliability"], abs=0.1)
    assert router.run(lambda worker: worker).worker == "strong"


def test_the_specialists_complete_a_mission(tmp_path):
    skills = {"null": 2, "a: b": 1, "c": 0, "d": 0, "e": 0, "f": 0}
    rows = simulated(200, skills=skills, shift=lambda row: -4 * (row["domain"] == "plan"))
    log, block = written(tmp_path / "calls.csv", without(rows, "item")), tmp_path / "block.yaml"
    mission = tmp_path / "mission.yaml"
    subtasks = "name: m\nsubtasks: [{id: a, description: b, domain: plan, stakes: 1}]\n"
    found = diagnosed(
        log, "--specialists", block, "--worker", "null", "--worker", "a: b", "--worker", "f"
    )
    mission.write_text(subtasks + block.read_text())
    chosen = read_mission(mission).specialists
    assert [(each.name, each.cost) for each in chosen] == [("null", 6), ("a: b", 3), ("f", 1)]
    assert chosen[0].accuracy == pytest.approx(found["workers"][0]["reliability"], abs=1e-3)
    assert chosen[0].domains["PLAN"] < 0.4 < chosen[0].accuracy
    diagnosed(log, "--specialists", block)
    mission.write_text(subtasks + block.read_text())
    assert len(read_mission(mission).specialists) == 5


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--output", "calls.csv"], "would destroy"),
        (["--router", "r.json", "--specialists", "s.yaml", "--worker", "x"], "'x' is not one of"),
        (["--price", "good"], "NAME=COST"),
        (["--price", "good=cheap"], "should be a number"),
        (["--feedback", "2"], "--feedback: should be a number from 0 to 1"),
        (["--column", "worker=agent"], "no header is 'agent'"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    before = written(Path("calls.csv"), simulated(3)).read_bytes()
    ran = command("diagnose", "calls.csv", *flags)
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


def test_a_stored_diagnosis_opens_whole():
    text = (ROOT / "tests/fixtures/formats/diagnosis_1.json").read_text()
    assert Diagnosis.model_validate_json(text).model_dump(mode="json") == json.loads(text)


def test_traces_of_the_real_sdk_are_diagnosed(tmp_path):
    tally = runpy.run_path(ROOT / "examples/routing/traces.py")["record"](tmp_path, jobs=240)
    found = diagnosed(tmp_path)
    assert {each["name"]: each["calls"] for each in found["workers"]} == {
        name: len(results) for name, results in tally.items()
    }
    for worker in found["workers"]:
        results = tally[worker["name"]]
        assert worker["reliability"] == pytest.approx(sum(results) / len(results), abs=1e-4)
        assert worker["cost_per_right"] > worker["cost"] > 0
    assert sum(each["no_answer"] for each in found["workers"]) > 0
    assert [(each["kind"], *each["workers"]) for each in found["findings"]] == [
        ("decline", "coder")
    ]


def test_the_attribute_names_are_the_conventions():
    assert [otlp.OPERATION, otlp.AGENT, otlp.MODEL, otlp.RESPONSE, otlp.ERROR] == [
        conventions.GEN_AI_OPERATION_NAME,
        conventions.GEN_AI_AGENT_NAME,
        conventions.GEN_AI_REQUEST_MODEL,
        conventions.GEN_AI_RESPONSE_ID,
        ERROR_TYPE,
    ]
    assert [otlp.EVALUATION, otlp.LABEL, otlp.SCORE] == [
        conventions.GEN_AI_EVALUATION_NAME,
        conventions.GEN_AI_EVALUATION_SCORE_LABEL,
        conventions.GEN_AI_EVALUATION_SCORE_VALUE,
    ]
