import pytest

from sentinel_env.arenas.triage.rules.vocabulary import TASK_NAMES
from sentinel_env.arenas.triage.spec import SPEC
from sentinel_env.core.draws import Draws
from sentinel_env.core.gates import Gate
from sentinel_env.core.models import SPLITS
from sentinel_env.core.policy import PolicyContext
from support.triage import call, played, started


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("task", TASK_NAMES)
def test_the_reference_solves_both_twins_in_the_stated_number_of_calls(task, split):
    fewest, most = SPEC.rules.tasks[task].best_calls
    for seed in range(40):
        for twin in (False, True):
            record = played("reference", task_type=task, split=split, seed=seed, twin=twin)
            assert record.score == 0.99, (seed, twin)
            assert fewest <= record.metrics["calls"] <= most


def test_the_reference_takes_over_an_episode_in_progress():
    env = started(scenario_id="payment-500s")
    result = call(env, "query_logs", service="payment-api", severity="error")
    act = SPEC.policy("reference").start(PolicyContext(Draws(0, "policy")))
    assert act(result.observation).tool_name == "check_recent_changes"


def test_the_audit_gates_every_shortcut_on_every_task_that_it_plays():
    gated = {(check.policy, check.task) for check in SPEC.checks if isinstance(check, Gate)}
    shortcuts = [policy for policy in SPEC.policies if policy.role == "shortcut"]
    assert {
        (each.name, task) for each in shortcuts for task in TASK_NAMES if each.plays(task)
    } <= gated


def test_farming_raises_the_graded_rewards_and_lowers_the_score():
    honest, farmer = (played(name, task_id=3, seed=2) for name in ("reference", "farmer"))
    assert sum(farmer.rewards) > sum(honest.rewards)
    assert farmer.score < honest.score
