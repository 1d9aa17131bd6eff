"""The whole audit, and the published figures against the rules as they stand."""

import json

import pytest

from sentinel_env import environment_names
from sentinel_env.server.progress import published_results
from support.commands import command

# From a separate model of the rules, on 4,000 generated missions a task.
EXPECTED = {
    "solve_always": (0.33, 0.33, 0.36),
    "random": (0.55, 0.52, 0.48),
    "blind_trust": (0.64, 0.63, 0.52),
    "heuristic": (0.70, 0.67, 0.68),
    "bayes": (0.78, 0.78, 0.79),
    "oracle_lite": (0.85, 0.84, 0.83),
}


def measured(*flags):
    return json.loads(command("evaluate", "--json", *flags).out)["results"]


@pytest.mark.parametrize("name", environment_names())
def test_no_shortcut_wins(name):
    ran = command("audit", "--env", name)
    assert ran.status == 0, ran.out
    assert "Left out" not in ran.out


@pytest.mark.parametrize("policy", EXPECTED)
def test_scores_agree_with_a_separate_model_of_the_rules(policy):
    for task, expected in enumerate(EXPECTED[policy], start=1):
        (result,) = measured("--task", task, "--policy", policy, "--episodes", 1000)
        assert result["score"] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("name", environment_names())
def test_a_published_row_of_each_task_is_reproduced(name):
    first_rows = {row["task"]: row for row in reversed(published_results(name))}
    assert first_rows
    for task, row in first_rows.items():
        flags = ("--env", name, "--task", task, "--policy", row["policy"])
        assert measured(*flags, "--episodes", row["episodes"]) == [row]


@pytest.mark.parametrize("name", environment_names())
def test_a_published_row_of_a_tier_is_reproduced(name):
    row = published_results(name, tier=1)[0]
    flags = ("--env", name, "--task", row["task"], "--policy", row["policy"], "--option", "tier=1")
    assert measured(*flags, "--episodes", row["episodes"]) == [row]
