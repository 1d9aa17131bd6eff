"""The router's state and its log."""

import gzip
import json
import resource
from contextlib import contextmanager
from pathlib import Path

import pytest

from sentinel_env import InvalidInputError
from sentinel_env.routing import Router
from support.teams import Team

PRICES, SKILLS = {"small": 0.01, "large": 0.08}, {"small": 0.4, "large": 0.8}
STORED = Path(__file__).parents[1] / "fixtures" / "formats" / "router_1.json"


@contextmanager
def disk_full_at(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_loaded_router_goes_on_as_the_saved_one_would(tmp_path):
    router = Router(PRICES, 0.1, seed=0)
    last = Team(SKILLS).work(router, 40, domain="sql", feedback=0)[-1]
    router.save(tmp_path / "router.json")
    futures = []
    for each in (router, Router.load(tmp_path / "router.json")):
        each.feedback(last.id, right=False)
        outcomes = Team(SKILLS, seed=1).work(each, 40, domain="sql")
        futures.append(([(one.steps, one.chance_right) for one in outcomes], each.report()))
    assert futures[0] == futures[1]


def test_format_1_opens_whole(tmp_path):
    router = Router.load(STORED)
    router.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(STORED.read_text())
    assert router.report()["large"].reliability > router.report()["small"].reliability


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "router.json"),
        (lambda text: "{}", "not a saved router"),
        (lambda text: text.replace('"format_version":1', '"format_version":2'), "format"),
        (lambda text: text.replace('["small",', "["), "do not fit"),
        (lambda text: text.replace('"mean":[', '"mean":[NaN,'), "mean"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage, cause):
    (path := tmp_path / "router.json").write_text(damage(STORED.read_text()))
    with pytest.raises(InvalidInputError, match=cause):
        Router.load(path)


def test_the_state_stops_growing(tmp_path):
    router, team, sizes = Router(PRICES, 0.5, seed=0, remember=20), Team(SKILLS), []
    for batch in range(2):
        outcomes = [team.work(router, 1, domain=f"{batch} {job}")[0] for job in range(270)]
        router.save(path := tmp_path / "router.json")
        sizes.append(path.stat().st_size)
    assert sizes[1] < 1.3 * sizes[0]
    with pytest.raises(InvalidInputError, match="latest 20 jobs"):
        router.feedback(outcomes[-21].id, right=True)


def test_a_full_disk_harms_neither_the_files_nor_the_job(tmp_path, caplog):
    router = Router(PRICES, seed=0, log=tmp_path / "calls.jsonl")
    router.run(str)
    router.save(tmp_path / "router.json")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with disk_full_at(len(before[tmp_path / "calls.jsonl"]) + 10):
        assert router.run(str).answer in PRICES
        with pytest.raises(OSError, match=r"router\.json"):
            router.save(tmp_path / "router.json")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert "were not logged" in caplog.text


def test_the_log_has_a_row_for_each_call_and_each_feedback(tmp_path):
    router = Router(PRICES, 0.1, seed=0, log=(path := tmp_path / "calls.jsonl.gz"))
    outcomes = Team(SKILLS).work(router, 20, feedback=1)
    rows = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    asked = [(o.id, s.worker, s.answer) for o in outcomes for s in o.steps if s.action == "ask"]
    assert [(r["item"], r["worker"], r["answer"]) for r in rows if r["event"] == "call"] == asked
    assert sum(r["event"] == "feedback" for r in rows) == sum(bool(o.worker) for o in outcomes)


def test_a_formula_stays_text_in_a_csv_log(tmp_path):
    Router({"=cmd()": 0}, log=tmp_path / "calls.csv").run(str, same=str.__eq__, domain="@sum")
    assert ",'=cmd(),'@sum," in (tmp_path / "calls.csv").read_text()


def test_the_log_never_adds_to_another_kind_of_file(tmp_path):
    (path := tmp_path / "notes.csv").write_text("a,b\n")
    with pytest.raises(InvalidInputError, match="not a router's log"):
        Router(PRICES, log=path)
    assert path.read_text() == "a,b\n"
