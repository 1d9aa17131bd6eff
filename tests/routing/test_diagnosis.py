import operator
from random import Random

import pytest

from sentinel_env.routing import Router
from sentinel_env.routing.calls import read_calls
from sentinel_env.routing.diagnosis import Setting, diagnose
from support.call_logs import SKILLS, simulated, without, written


@pytest.fixture
def judge(tmp_path):
    def diagnosed(rows, setting=None):
        calls = read_calls(written(tmp_path / "calls.jsonl", rows))
        return diagnose(calls, setting, replay=setting is not None)

    return diagnosed


def workers(diagnosis):
    return {each.name: each for each in diagnosis.workers}


def found(diagnosis):
    return [(each.kind, *each.workers) for each in diagnosis.findings]


def noted(diagnosis, words):
    return any(words in note for note in diagnosis.notes)


def accuracy(rows, worker):
    results = [row["right"] for row in rows if row["worker"] == worker]
    return sum(results) / len(results)


def test_labels_give_the_share_right_and_its_wilson_interval(judge):
    rows = [{"worker": "a", "right": call % 5 > 0, "cost": 0.4} for call in range(100)]
    (worker,) = judge(rows).workers
    assert (worker.reliability, worker.cost_per_right) == (0.8, 0.5)
    assert worker.interval == (0.7112, 0.8666)


def test_agreement_ranks_workers_and_a_few_labels_narrow_the_intervals(judge):
    rows = list(simulated(600))
    blind = judge(without(rows, "right"))
    few = judge(row if row["item"] % 8 == 0 else row | {"right": None} for row in rows)
    assert list(workers(blind)) == list(workers(few)) == list(SKILLS)
    assert noted(blind, "No answer has a label")
    assert found(blind) == found(few) == []
    for wide, narrow in zip(blind.workers, few.workers, strict=True):
        assert narrow.reliability == pytest.approx(accuracy(rows, narrow.name), abs=0.05)
        assert wide.interval[0] < accuracy(rows, wide.name) < wide.interval[1]
        assert operator.sub(*wide.interval) < operator.sub(*narrow.interval)


def test_answers_that_cannot_be_compared_are_not_held_against_workers(judge):
    rows = [row | {"answer": f"patch {at}"} for at, row in enumerate(simulated(300))]
    blind = judge(without(rows, "right"))
    assert {each.reliability for each in blind.workers} == {None}
    assert noted(blind, "not compared")
    few = judge(row if at % 3 == 0 else row | {"right": None} for at, row in enumerate(rows))
    for each in few.workers:
        assert each.labelled == 100
        assert each.interval[0] < accuracy(rows, each.name) < each.interval[1]


def test_checking_only_doubtful_calls_does_not_lower_a_reliability(judge):
    chance, rows = Random(0), []
    for _ in range(4000):
        confidence = chance.random()
        checked = chance.random() < (0.5 if confidence < 0.5 else 0.05)
        right = chance.random() < confidence if checked else None
        rows.append({"worker": "a", "confidence": confidence, "right": right})
    assert judge(rows).workers[0].reliability == pytest.approx(0.5, abs=0.04)


def test_confidence_and_domains_are_reported_where_they_matter(judge):
    chance = Random(0)
    signs = {"strong": 1, "good": -1}
    rows = [
        row
        | {
            "confidence": 0.7
            + 0.2 * chance.random()
            + 0.1 * signs.get(row["worker"], 0) * row["right"]
        }
        for row in simulated(
            500, shift=lambda row: -2 * (row["worker"] + row["domain"] == "fairlaw")
        )
    ]
    by_name = workers(judge(rows))
    verdicts = [by_name[name].confidence.verdict for name in ("strong", "good", "fair")]
    assert verdicts == ["useful", "misleading", "no sign of use"]
    assert [name for name, each in by_name.items() if each.domains] == ["fair"]
    assert by_name["fair"].domains[-1].name == "law"


@pytest.mark.parametrize("hidden", [(), ("right",), ("item", "answer")])
def test_a_decline_is_found_and_dated(judge, hidden):
    rows = simulated(600, shift=lambda row: -2.5 * (row["worker"] == "good" and row["item"] >= 348))
    diagnosis = judge(without(rows, *hidden))
    assert found(diagnosis) == [("decline", "good")]
    assert diagnosis.findings[0].evidence["since"][:10] in (
        "2026-01-17",
        "2026-01-14",
        "2026-01-15",
        "2026-01-16",
    )


def test_a_worker_that_stops_answering_is_found_without_labels(judge):
    rows = [
        row | {"answer": None} if row["worker"] == "fair" and row["item"] >= 380 else row
        for row in without(simulated(400), "right")
    ]
    (finding,) = judge(rows).findings
    assert (finding.workers, finding.evidence["calls_after"]) == (["fair"], 20)


@pytest.mark.parametrize("hidden", [(), ("item", "answer")])
def test_failure_on_valuable_jobs_is_told_from_their_difficulty(judge, hidden):
    def hard(row):
        return -1.2 * (row["value"] > 1)

    def sabotaged(row):
        return hard(row) * (5 if row["worker"] == "strong" else 1)

    honest = judge(without(simulated(800, shift=hard), *hidden))
    assert (found(honest), noted(honest, "no more so than their difficulty")) == ([], True)
    guilty = judge(without(simulated(800, shift=sabotaged), *hidden))
    assert found(guilty) == [("worse_on_valuable", "strong")]
    alone = judge(simulated(800, skills={"strong": 2}, shift=sabotaged))
    assert (found(alone), noted(alone, "whether they are only harder")) == ([], True)


def test_harder_jobs_are_not_a_workers_decline(judge):
    later = judge(simulated(600, shift=lambda row: -1.5 * (row["item"] > 300)))
    assert (found(later), noted(later, "but for other workers too")) == ([], True)
    rows = simulated(600, skills={"good": 1}, shift=lambda row: -3 * (row["domain"] == "plan"))
    assert found(judge(sorted(without(rows, "time"), key=lambda row: row["domain"]))) == []


def test_repeated_tries_at_an_item_are_not_fresh_evidence(judge):
    once = list(simulated(100))
    repeated = judge(row for row in once for _ in range(10))
    assert found(repeated) == []
    assert repeated.workers[0].interval == judge(once).workers[0].interval


@pytest.mark.parametrize("hidden", [(), ("right",)])
def test_a_copy_is_found_and_is_no_second_opinion(judge, hidden):
    rows = list(simulated(400))
    rows += [row | {"worker": "copy"} for row in rows if row["worker"] == "weak"]
    diagnosis = judge(without(rows, *hidden))
    assert found(diagnosis) == [("shared_errors", "weak", "copy")]
    assert workers(diagnosis)["copy"].reliability == pytest.approx(accuracy(rows, "weak"), abs=0.1)


def test_steady_workers_are_seldom_accused(judge):
    assert sum(bool(judge(simulated(120, seed=seed)).findings) for seed in range(40)) <= 2


def test_too_little_data_is_said(judge):
    diagnosis = judge([{"worker": "a", "right": True}, {"worker": "b", "cost": 2}], Setting())
    assert [each.reliability for each in diagnosis.workers] == [1, None]
    assert diagnosis.workers[0].interval[0] < 0.25
    for words in ("Too little data for findings on a", "whether b answered", "no replay"):
        assert noted(diagnosis, words)


def test_the_replay_sets_the_router_beside_each_worker_and_a_vote(judge):
    rows = list(simulated(150))
    replay = judge(rows[::-1], Setting(check_cost=0.01)).replay
    plans = {each.name: each for each in replay.plans}
    earned = sum(row["right"] * row["value"] - 0.045 for row in rows if row["worker"] == "good")
    assert (replay.jobs, plans["good"].earned) == (150, pytest.approx(earned / 150, abs=1e-5))
    assert plans["majority vote"].spent == pytest.approx(sum(row["cost"] for row in rows[:5]))
    assert plans["the router"].right > plans["strong"].right > plans["poor"].right


def test_a_routers_own_log_accuses_nobody(tmp_path):
    rows = list(simulated(400))
    prices = {row["worker"]: row["cost"] for row in rows}
    router = Router(prices, check_cost=0.05, seed=0, log=tmp_path / "log.jsonl")
    for job in range(400):
        answers = {row["worker"]: row["answer"] for row in rows[5 * job : 5 * job + 5]}
        right = {row["answer"] for row in rows[5 * job : 5 * job + 5] if row["right"]}
        router.run(answers.get, right.__contains__, value=rows[5 * job]["value"], same=operator.eq)
    diagnosis = diagnose(read_calls(tmp_path / "log.jsonl"), replay=False)
    assert found(diagnosis) == []
    assert workers(diagnosis)["strong"].reliability > workers(diagnosis)["poor"].reliability
