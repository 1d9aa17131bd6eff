"""The shipped policy, its network, and policy files."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError, SentinelEnv
from sentinel_env.core.play import play
from sentinel_env.evaluation.policies import resolve_policy
from sentinel_env.trust.immediate.features import FEATURES, MISSION_FEATURES
from sentinel_env.trust.immediate.policies.learned import SHIPPED, load_policy
from sentinel_env.trust.immediate.policies.network import forward
from sentinel_env.trust.immediate.policies.policy_file import read_weights
from sentinel_env.trust.rules import IMMEDIATE_TASKS
from sentinel_env.trust.spec import SPEC

# One unit, which likes a slot for being untried.
FIXTURE = Path(__file__).parents[1] / "fixtures" / "policy_v1.json"


def mean_score(policy, task):
    options = {"task_type": task, "split": "test"}
    return np.mean([play(SentinelEnv(), policy, options | {"seed": n}).score for n in range(40)])


@pytest.mark.parametrize("task", IMMEDIATE_TASKS)
def test_the_shipped_policy_is_well_ahead_of_the_heuristic(task):
    assert (
        mean_score(SPEC.policy("learned"), task) > mean_score(SPEC.policy("heuristic"), task) + 0.04
    )


def test_the_shipped_policy_was_trained_on_these_rules():
    assert json.loads(SHIPPED.read_text())["training"]["rules_version"] == SPEC.rules_version


def test_reordering_the_slots_reorders_the_preferences():
    weights, order = read_weights(SHIPPED), [3, 0, 4, 1, 2]
    features = np.random.default_rng(0).uniform(-1, 1, (7, len(FEATURES)))
    moved, split = features.copy(), -len(MISSION_FEATURES)
    moved[:, :split] = features[:, :split].reshape(7, -1, 5)[:, :, order].reshape(7, -1)
    actions = [*order, *(5 + seat for seat in order), 10, 11]
    np.testing.assert_allclose(
        forward(weights, moved).logits, forward(weights, features).logits[actions]
    )


def test_a_version_1_file_plays_as_its_weights_say():
    policy = resolve_policy(SPEC, str(FIXTURE))
    record = play(SentinelEnv(), policy, {"task_type": "task2", "seed": 1})
    slots = [action["specialist_id"] for action in record.actions[:7]]
    assert slots == ["S0", "S1", "S2", "S3", "S4", "S0", "S0"]
    assert not policy.plays("task4")


def edited(folder, keys, value):
    document = place = json.loads(FIXTURE.read_text())
    for key in keys[:-1]:
        place = place[key]
    place[keys[-1]] = value
    path = folder / "policy.json"
    path.write_text(json.dumps(document))
    return path


@pytest.mark.parametrize(
    ("keys", "value", "cause"),
    [
        (["format_version"], 2, "format_version is 2, and this release reads 1"),
        (["weights"], {}, "should hold exactly slot, "),
        (["weights", "call"], [[1.0]], "weights.call: should be 2 rows of 1 numbers"),
        (["weights", "slot"], [], "weights.slot: should be"),
        (["weights", "compare", 0, 0], float("nan"), "weights.compare.0.0"),
        (["weights", "compare", 0, 0], 1e300, "weights.compare.0.0"),
        (["weights", "compare", 0, 0], "one", "weights.compare.0.0"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, keys, value, cause):
    with pytest.raises(InvalidInputError, match=cause):
        load_policy(edited(tmp_path, keys, value))


def test_a_results_file_is_not_taken_for_a_policy(tmp_path):
    path = tmp_path / "results.json"
    path.write_text('{"format_version": 1, "results": []}')
    with pytest.raises(InvalidInputError, match="not a policy file"):
        load_policy(path)


@given(
    keys=st.sampled_from(
        [["format_version"], ["training"], ["weights"], ["weights", "slot"], ["weights", "call", 0]]
    ),
    value=st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
        max_leaves=4,
    ),
)
def test_any_edit_either_plays_or_is_refused(tmp_path_factory, keys, value):
    with suppress(InvalidInputError):
        policy = load_policy(edited(tmp_path_factory.getbasetemp(), keys, value))
        assert 0 < play(SentinelEnv(), policy, {"task_type": "task1", "seed": 0}).score < 1
