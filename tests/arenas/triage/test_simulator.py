import re
from collections import Counter

import pytest

from sentinel_env.arenas.triage.generator.phrasing import table
from sentinel_env.arenas.triage.generator.planner import generate
from sentinel_env.arenas.triage.generator.simulator import Simulation
from sentinel_env.arenas.triage.models.incident import callers_of, walk
from sentinel_env.arenas.triage.rules import RULEBOOK
from sentinel_env.arenas.triage.rules.vocabulary import FAULT_NAMES, LEVELS, MINUTE, TASK_NAMES
from sentinel_env.core.models import SPLITS

RULES = RULEBOOK.standard
ERROR = LEVELS["error"]


def simulations(task, count=40, split="test"):
    return [Simulation(generate(task, split, seed, RULES)) for seed in range(count)]


def blocks(node):
    """Every {train, test} pair in a table."""
    if isinstance(node, dict):
        if "train" in node:
            yield node
        else:
            for child in node.values():
                yield from blocks(child)


def texts(node):
    if isinstance(node, str):
        return set(node.splitlines())
    return set().union(*map(texts, node.values() if isinstance(node, dict) else node))


@pytest.mark.parametrize("name", ["faults", "telemetry", "estates"])
def test_the_splits_share_no_template_or_name(name):
    pairs = list(blocks(table(name)))
    train, test = (texts([pair[split] for pair in pairs]) for split in SPLITS)
    assert train and test and not train & test


@pytest.mark.parametrize("task", TASK_NAMES)
def test_ten_thousand_incidents_differ_and_cover_every_fault_kind(task):
    plans = [generate(task, "train", seed, RULES) for seed in range(10_100)]
    assert len({(str(plan.dependencies), plan.cause.kind) for plan in plans}) >= 10_000
    kinds = Counter(plan.cause.kind for plan in plans)
    assert set(kinds) == set(FAULT_NAMES)
    assert max(kinds.values()) < 0.15 * len(plans)


@pytest.mark.parametrize(
    ("task", "depths"), [("task1", {0, 1}), ("task2", {2, 3}), ("task3", {4, 5})]
)
def test_the_cause_is_as_deep_as_the_task_says(task, depths):
    drawn = [each.facts for each in simulations(task)]
    assert {walk(c.dependencies, c.alerting)[c.answer.service][0] for c in drawn} == depths


@pytest.mark.parametrize("task", TASK_NAMES)
def test_only_the_cause_begins_just_before_the_alert(task):
    for plan in (each.plan for each in simulations(task)):
        timely = [each for each in plan.faults if 0 < plan.alert_time - each.start < 15 * MINUTE]
        assert timely == [plan.cause]
        assert len(plan.faults) >= 2


@pytest.mark.parametrize("task", TASK_NAMES)
def test_twins_differ_in_timing_alone_and_have_different_answers(task):
    for seed in range(25):
        one, other = (
            Simulation(generate(task, "test", seed, RULES, twin=twin)) for twin in (False, True)
        )
        assert one.facts.dependencies == other.facts.dependencies
        assert one.facts.summary == other.facts.summary
        assert one.facts.answer.fault != other.facts.answer.fault
        for suspect in one.plan.faults[:2]:
            logs = [each.logs(suspect.service, 0) for each in (one, other)]
            assert sorted(x.message for x in logs[0]) == sorted(x.message for x in logs[1])
            assert [x.time for x in logs[0]] != [x.time for x in logs[1]]


def test_trouble_reaches_each_caller_after_its_dependency():
    for incident in simulations("task3", 15):
        facts, cause = incident.facts, incident.plan.cause
        reached = walk(callers_of(facts.dependencies), cause.service)
        for name, (hops, via) in reached.items():
            errors = incident.samples(name, "error_rate")
            assert errors[-1][1] > errors[0][1] + 5
            assert incident.status(name).health != "healthy"
            if hops:
                first = next(line for line in incident.logs(name, ERROR) if via in line.message)
                assert first.time == cause.start + hops * incident.plan.lag


def test_a_red_herring_never_crosses_the_alert_threshold():
    for incident in simulations("task1"):
        samples = incident.samples(incident.facts.alerting, "error_rate")
        assert all(value < 2 for time, value in samples if time < incident.plan.cause.start)


def test_a_resource_fault_shows_in_its_own_metric_only():
    seen = set()
    for incident in simulations("task2", 80):
        answer = incident.facts.answer
        for metric in ("cpu", "memory", "connections"):
            samples = incident.samples(answer.service, metric)
            assert (samples[-1][1] > 1.5 * samples[0][1]) == (metric in answer.metrics)
        seen.update(answer.metrics)
    assert seen == {"cpu", "memory", "connections"}


@pytest.mark.parametrize("split", SPLITS)
def test_telemetry_is_filled_in_and_never_from_the_future(split):
    for incident in simulations("task3", 25, split):
        changes = incident.changes(None)
        for name in incident.facts.roles:
            lines = incident.logs(name, 0)
            assert incident.logs(name, ERROR) == [line for line in lines if line.level == "error"]
            assert incident.changes(name) == [each for each in changes if each.service == name]
            assert lines[-1].time <= incident.facts.now
            assert not re.search("[{}]", " ".join(line.message for line in lines))
        assert all(each.time <= incident.facts.now and "{" not in each.summary for each in changes)
