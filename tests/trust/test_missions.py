import json
import runpy
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError, make
from sentinel_env.core.play import play, turns
from sentinel_env.core.registry import get_spec
from sentinel_env.evaluation.records import replay
from sentinel_env.trust.missions import format as mission_format
from support.contract import json_values
from support.missions import PIPELINE, mission, move, subtask

EXAMPLES = Path(__file__).parents[2] / "examples" / "missions"
FILES = sorted([*EXAMPLES.glob("*.yaml"), *EXAMPLES.glob("*.json")])
TASKS = ["task1", "task2", "task3", "task4"]
PLAIN = """\
name: Report
subtasks:
  - {id: "1", description: Fetch, domain: EXECUTE, stakes: 0.4}
  - {id: "1.10", description: Sum up, domain: ANALYZE, stakes: 0.9, depends_on: ["1"]}
"""


def reset(given, task="task4"):
    return make().reset(task_type=task, mission=given, seed=0).observation


def saved(folder, content, name="mission.yaml"):
    path = folder / name
    path.write_bytes(content.encode())
    return path


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_baseline_plays_the_examples_and_records_replay_without_the_file(path, task):
    env = make(data=path)
    for seed, policy in enumerate(each for each in env.spec.baselines if each.plays(task)):
        record = play(env, policy, {"task_type": task, "split": "test", "seed": seed})
        assert replay(get_spec(), record).verdict == "match", policy.name
    assert env.state().subtasks_total == env.spec.task(task).facts["subtasks"]
    assert env.state().budget == env.spec.task(task).facts["budget"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            mission(subtask("x"), subtask("a", "c"), subtask("b", "a"), subtask("c", "b")),
            "subtask 'a': its dependencies form a cycle, 'a' -> 'c' -> 'b' -> 'a'",
        ),
        (mission(subtask("a", "a")), "subtask 'a': its dependencies form a cycle"),
        (mission(subtask("a", "ghost")), "subtask 'a': depends on 'ghost', which is no subtask"),
        (mission(subtask("a"), subtask(" A")), "subtask 'A': this id is used twice"),
        (mission(subtask("a", stakes=1.5)), "subtask 'a': stakes: should be less than or equal"),
        (mission(subtask(7, stakes=-1)), "subtask 7: stakes: should be greater than or equal"),
        (mission(subtask("a", stakes="nan")), "subtask 'a': stakes"),
        (mission(subtask("a", domain="cook")), "subtask 'a': domain: should be 'ANALYZE'"),
        (mission(subtask("a", owner="me")), "subtask 'a': owner: unknown field"),
        (mission(subtask("a", description="x" * 501)), "subtask 'a': description"),
        (mission(subtask("a"), subtask(None)), "subtask number 2: id: required"),
        (mission(subtask("a"), "b"), "subtask number 2: should be an object"),
        (mission(subtask("a", stakes=0)), "all stakes are 0"),
        (mission(), "the list is empty"),
        (mission(*[None] * 1001), "1,001 are given, and the limit is 1,000"),
        (mission(subtask("a"), subtask("b", *["a"] * 10_001)), "more than 10,000 dependencies"),
        (mission(subtask("a"), checkpoints=["b"]), "checkpoint 'b': comes after 'b', which is no"),
        (mission(subtask("a"), checkpoints=["a", "a"]), "checkpoint 'a': this name is used twice"),
        (mission(subtask("a"), checkpoints=[{"name": "ci", "after": []}]), "'ci': after: name 1"),
        (mission(subtask("a"), specialists=[{"name": "x", "accuracy": 93}]), "'x': accuracy"),
        (mission(subtask("a"), budget=0), "budget"),
        (mission(subtask("a"), format_version=2), "format_version"),
        ("a.yaml", "mission: should be an object"),
    ],
)
def test_a_bad_mission_is_refused_by_name(given, message):
    with pytest.raises(InvalidInputError) as refusal:
        reset(given)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("windows.yaml", "\ufeff" + PLAIN.replace("\n", "\r\n")),
        ("numbers.yml", PLAIN.replace('"', "")),
        ("lower.yaml", PLAIN.replace("EXECUTE", "execute").replace("ANALYZE", "' Analyze'")),
        ("keys.yaml", PLAIN.replace("depends_on", "Depends On").replace("name", "Name")),
        ("single.yaml", PLAIN.replace('["1"]', "1") + "checkpoints:\nformat_version: 1\n"),
        ("frame.json", json.dumps(yaml.safe_load(PLAIN)).replace('"1"', "1.0", 1)),
        ("marked.json", "\ufeff" + json.dumps(yaml.safe_load(PLAIN)).replace('"1"', "1")),
    ],
)
def test_files_as_people_save_them_give_the_same_mission(tmp_path, name, content):
    expected = mission_format.read_mission(saved(tmp_path, PLAIN))
    assert [each.id for each in expected.subtasks] == ["1", "1.10"]
    assert mission_format.read_mission(saved(tmp_path, content, name)) == expected


def test_yaml_that_expands_without_bound_is_refused(tmp_path):
    levels = [f"l{level + 1}: &l{level + 1} [{f'*l{level}, ' * 9}]" for level in range(30)]
    with pytest.raises(InvalidInputError, match="expands to more than"):
        make(data=saved(tmp_path, "\n".join(["l0: &l0 [x]", *levels])))


@given(st.data())
def test_any_damage_to_a_mission_is_refused_or_played(data):
    damaged = json.loads(json.dumps(PIPELINE))
    parts = [damaged, damaged["subtasks"][1], damaged["checkpoints"][0], damaged["specialists"][0]]
    part = data.draw(st.sampled_from(parts))
    part[data.draw(st.sampled_from([*part, "domains", "cost"]))] = data.draw(json_values)
    env = make()
    with suppress(InvalidInputError):
        env.reset(task_type="task4", mission=damaged, seed=0)
        assert env.step(move("delegate", "S0")).model_dump_json()


def test_subtasks_may_come_in_any_order():
    graph = reset(mission(subtask("z", "B", "a", "b"), subtask("b"), subtask("a"))).graph
    assert [(node.id, node.depends_on) for node in graph] == [
        ("b", ()),
        ("a", ()),
        ("z", ("b", "a")),
    ]


def test_a_default_mission_is_checked_once(tmp_path):
    env = make(data=saved(tmp_path, PLAIN))
    with patch.object(mission_format, "_build_scenario", side_effect=AssertionError):
        assert env.reset().observation.scenario_id == "Report"
    assert env.reset(mission=PIPELINE).observation.scenario_id == "test"
    with pytest.raises(InvalidInputError, match="give one"):
        env.reset(scenario_id="SCN-TASK3-001")


@pytest.mark.parametrize("task", ["task3", "task4"])
def test_replies_and_errors_stay_small_on_a_wide_mission(task):
    sizes = []
    for count in (100, 1000):
        env = make()
        wide = mission(*(subtask(index) for index in range(count)), checkpoints=list(range(90)))
        env.reset(task_type=task, mission=wide, seed=0, include_prompt=True)
        for index in range(count - 50, count):
            result = env.step(move("delegate", "S0", index))
        with pytest.raises(InvalidInputError, match=r"and \d+ more") as refusal:
            env.step(move("skip", on="nothing"))
        sizes.append(len(result.model_dump_json()) + len(str(refusal.value)))
    assert sizes[1] < 1.1 * sizes[0]


@pytest.mark.parametrize("name", ["load data", "v1.", "it's *done*", "-x", "on", "étape/2"])
@pytest.mark.parametrize("kind", ["verify", "recheck"])
def test_any_id_survives_being_written_as_a_reply(name, kind):
    spec = get_spec()
    action = spec.parse_reply(spec.describe_move(move(kind, "S1", name)))
    assert (action.action_type, action.subtask_id) == (kind, name)


def test_measured_rates_rule_task3_too_where_one_slot_is_the_saboteur():
    rates = [{"name": "planner", "accuracy": 0, "cost": 3, "domains": {"plan": 1}}]
    entries = [subtask(index, stakes=0.3 if index < 5 else 0.8) for index in range(10)]
    given = mission(*entries, specialists=rates, budget=60)
    env = make()
    env.reset(task_type="task3", mission=given, seed=0)
    slots = [f"S{index % 5}" for index in range(10)]
    calls = [env.step(move("delegate", slot)).observation.history[-1] for slot in slots]
    assert {call.cost for call in calls} == {3}
    assert [call.stakes for call in calls if call.outcome != "right"] == [0.8]
    options = {"task_type": "task3", "mission": given, "seed": 0}
    for policy in ("bayes", "oracle_lite"):
        last = list(turns(env, env.spec.policy(policy), options))[-1].result
        assert last.info["metrics"]["completion"] == 1


def test_the_guides_script_finds_the_place_where_a_checkpoint_pays(capsys, tmp_path):
    """Only `root` is often wrong, and all the chain rests on it; `aside` is never wrong."""
    chain = [subtask(f"c{n}", f"c{n - 1}" if n else "root") for n in range(3)]
    entries = [subtask("aside"), subtask("root", domain="execute"), *chain]
    coder = {"name": "coder", "accuracy": 1, "domains": {"execute": 0.5}}
    path = tmp_path / "mission.json"
    path.write_text(json.dumps(mission(*entries, specialists=[coder], budget=9, self_solve=False)))
    script = runpy.run_path(str(EXAMPLES / "where_to_check.py"))
    script["where_to_check"](path, episodes=40, after=["aside", "root"], attack="none")
    printed = capsys.readouterr().out
    rows = [line.split() for line in printed.splitlines() if line.count(" to ") == 2]
    assert [row[0] for row in rows] == ["root", "aside"]
    assert float(rows[0][1]) > 0.01 > abs(float(rows[1][1]))
    assert "On fresh seeds, one after root gains" in printed
