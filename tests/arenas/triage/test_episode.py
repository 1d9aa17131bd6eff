import dataclasses

import jsonschema
import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.arenas.triage.episode import TriageEpisode
from sentinel_env.arenas.triage.episode.diagnostics import DIAGNOSTICS
from sentinel_env.arenas.triage.models import TriageAction
from sentinel_env.arenas.triage.models.incident import Answer
from sentinel_env.arenas.triage.spec import SPEC
from support.triage import EXAMPLE, call, output, played, started


@pytest.fixture
def env():
    return started(EXAMPLE)


@pytest.mark.parametrize("task_id", [2, "2", "upstream_culprit"])
def test_a_task_is_chosen_by_its_id(task_id):
    assert make("triage").reset(task_id=task_id).observation.task_type == "task2"


@pytest.mark.parametrize(
    ("name", "task", "service", "fault"),
    [
        ("payment-500s", "task1", "payment-api", "bad_config"),
        ("inventory-oom", "task2", "inventory-service", "memory_leak"),
        ("pool-cascade", "task3", "postgres-primary", "pool_exhausted"),
    ],
)
def test_named_scenarios_are_fixed_and_can_be_solved(name, task, service, fault):
    record = played("reference", scenario_id=name)
    assert (record.options["task_type"], record.score) == (task, 0.99)
    assert (record.truth["service"], record.truth["fault"]) == (service, fault)
    assert played("reference", scenario_id=name).actions == record.actions


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenario_id": "nope"}, "not one of payment-500s"),
        ({"scenario_id": "inventory-oom", "task_id": 1}, "belongs to task2"),
        ({"scenario_id": "inventory-oom", "twin": True}, "twin"),
        ({"task_id": 4}, "not one of task1"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InvalidInputError, match=message):
        started(**options)


def test_step_rewards(env):
    rewards = [
        call(env, "query_logs", service="search-api").reward,  # a red herring
        call(env, "query_logs", service="photos-db").reward,
        call(env, "query_logs", service=" Photos-DB ", severity="all").reward,
        call(env, "query_logs", service="search-api", query="model").reward,  # nothing new
        call(env, "query_logs", service="nowhere").reward,
    ]
    assert rewards == [0.11, -0.03, -0.06, -0.06, -0.04]
    assert env.state().cumulative_reward == pytest.approx(sum(rewards))


def test_nothing_before_the_end_depends_on_the_answer():
    incident = started(task_id=3, seed=5).episode.incident
    calls = [
        TriageAction(tool_name=tool, parameters={"service": service})
        for service in incident.facts.roles
        for tool in DIAGNOSTICS
    ]

    def transcript():
        episodes = [TriageEpisode(incident, SPEC.rules) for _ in calls]
        frame = {"task_type": "", "step_count": 0, "reward_breakdown": {}, "last_action_error": ""}
        return [
            (each.act(action), each.observe(frame | {"score": each.score()}, full=True))
            for each, action in zip(episodes, calls, strict=True)
        ]

    before = transcript()
    other = Answer(incident.facts.alerting, "clock_skew", "resync_clock", ("cpu",))
    incident.facts = dataclasses.replace(incident.facts, answer=other)
    assert transcript() == before


def test_logs_honour_query_and_severity(env):
    def rows(**filters):
        return output(env, "query_logs", service="thumbnailer", **filters).splitlines()[1:]

    assert len(rows()) == len(rows(query="all")) == 4
    assert len(rows(severity="WARNING")) == 3
    assert len(rows(severity="error")) == 2
    assert rows(severity="fatal") == []
    assert [row[:8] for row in rows(query="SPACE 81bb")] == ["09:44:02"]


def test_metrics_come_as_text_and_as_charts(env):
    seen = call(env, "query_metrics", service="thumbnailer", metric="error rate").observation
    assert "error_rate (%): 0 0 0.1 88 97" in seen.tool_output
    assert seen.model_dump()["metric_series"] == [
        {
            "name": "thumbnailer error_rate",
            "unit": "%",
            "points": [[-20, 0], [-15, 0], [-10, 0.1], [-5, 88], [0, 97]],
        }
    ]
    flat = call(env, "query_metrics", service="thumbnailer", metric="memory")
    assert flat.reward == -0.03
    assert "cpu: no data" in output(env, "query_metrics", service="thumbnailer")
    assert call(env, "get_dependency_map").observation.metric_series == []


def test_the_map_and_the_changes_honour_their_service(env):
    assert output(env, "get_dependency_map", service="photos-db").splitlines()[1:] == [
        "photos-db (database) calls nothing",
        "photos-db is called by search-api, upload-api",
    ]
    assert len(output(env, "get_dependency_map").splitlines()) == 6
    assert "album grid" in output(env, "check_recent_changes")
    assert "album grid" not in output(env, "check_recent_changes", service="thumbnailer")


def test_runbooks_are_found_by_kind_or_word(env):
    assert "renew_certificate" in output(env, "consult_runbook", topic="TLS errors")
    assert "free_disk_space" in output(env, "consult_runbook", topic="disk_full")
    assert "Other topics: bad_config" in output(env, "consult_runbook", topic="anything else")


def test_the_status_gives_a_lead_where_logs_are_lost():
    env = started(scenario_id="pool-cascade")
    assert "log agent is down" in output(env, "query_logs", service="user-profile-service")
    assert "auth-service" in output(env, "get_service_status", service="user-profile-service")


@pytest.mark.parametrize(
    ("tool", "parameters", "message"),
    [
        ("reboot", {}, "'reboot' is not one of query_logs, query_metrics"),
        ("query_logs", {"service": "x"}, "'x' is not one of photo-web, photos-db"),
        ("query_logs", {}, "service: required, one of photo-web"),
        ("query_logs", {"service": "photo-web", "since": 5}, "not one of service, query, severity"),
        ("query_metrics", {"service": "photo-web", "metric": "disk"}, "not one of all, cpu"),
        ("consult_runbook", {}, "topic: required"),
        ("submit_resolution", {}, "root_cause: required, one of bad_config"),
    ],
)
def test_an_invalid_action_is_charged_and_says_what_exists(env, tool, parameters, message):
    result = call(env, tool, **parameters)
    assert (result.reward, result.done) == (-0.04, False)
    assert message in result.observation.last_action_error


@pytest.mark.parametrize("parameters", ["photo-web", {"service": ["photo-web"]}])
def test_a_malformed_action_is_refused(env, parameters):
    with pytest.raises(InvalidInputError, match="parameters"):
        env.step({"tool_name": "query_logs", "parameters": parameters})
    assert env.state().step_number == 0


def test_the_twentieth_step_is_the_last(env):
    results = [call(env, "submit_resolution") for _ in range(20)]
    assert [result.done for result in results] == [False] * 19 + [True]
    assert results[-1].info["score"] == results[-1].reward == 0.01


def test_the_reference_plays_through_the_mcp_schemas():
    tools = {tool.name: tool for tool in SPEC.tools}
    assert len(tools) == 7
    env = started(task_id=3, seed=1)
    for action in played("reference", task_id=3, seed=1).actions:
        tool = tools[action["tool_name"]]
        jsonschema.validate(action["parameters"], tool.input_schema)
        result = env.step(tool.action(action["parameters"]))
    assert result.info["score"] == 0.99
