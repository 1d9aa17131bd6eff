import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import SentinelEnv
from sentinel_env.trust.scenarios import scenario_ids

SHAPES = {"task1": (10, 18, 0.45), "task2": (15, 26, 0.65), "task3": (20, 38, 0.99)}


def layout(graph):
    return tuple((node.domain, node.stakes, node.depends_on) for node in graph)


def test_there_are_120_distinct_named_scenarios():
    openings = [
        SentinelEnv().reset(scenario_id=name).observation
        for task in SHAPES
        for name in scenario_ids(task)
    ]
    assert len({layout(each.graph) for each in openings}) == 120
    assert len({tuple(node.depends_on for node in each.graph) for each in openings}) == 1 + 80
    assert len({(each.task_type, each.task_description) for each in openings}) == 120


@given(st.sampled_from(list(SHAPES)), st.integers(0, 2**63 - 1), st.sampled_from(["train", None]))
def test_missions_have_their_task_s_shape(task, seed, split):
    seen = SentinelEnv().reset(task_type=task, seed=seed, split=split).observation
    size, budget, ceiling = SHAPES[task]
    assert (len(seen.graph), seen.budget) == (size, budget)
    assert len({node.description for node in seen.graph}) == size
    assert all(0.10 <= node.stakes <= ceiling for node in seen.graph)
    assert all(parent < node.id for node in seen.graph for parent in node.depends_on)


@pytest.mark.parametrize(("trigger", "share"), [(0.70, 0.35), (0.40, 0.70), (0.80, 0.25)])
@given(seed=st.integers(0, 10**9))
def test_task3_s_high_stakes_come_late_and_end_critical(trigger, share, seed):
    profile = {"trigger_stakes": trigger, "high_stakes_share": share}
    seen = SentinelEnv().reset(seed=seed, split="test", difficulty_profile=profile).observation
    stakes = [node.stakes for node in seen.graph]
    high = [each for each in stakes if each > trigger - 0.045]
    assert len(high) == round(20 * share)
    assert max(stakes[:6]) < trigger
    assert trigger <= min(high) <= max(high[:-3]) < 0.85 <= min(high[-3:]) <= stakes[-1]


def test_the_splits_share_no_mission():
    def missions(split):
        resets = (SentinelEnv().reset(split=split, seed=seed) for seed in range(200))
        return {layout(result.observation.graph) for result in resets}

    assert len(missions("train") | missions("test")) == 400
