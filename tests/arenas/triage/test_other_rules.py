import pytest

from sentinel_env import Environment, InvalidInputError
from sentinel_env.arenas.triage.rules import RULEBOOK
from sentinel_env.arenas.triage.rules.vocabulary import MINUTE, TASK_NAMES
from sentinel_env.arenas.triage.spec import SPEC, build_spec
from sentinel_env.core.draws import Draws
from sentinel_env.core.play import play
from sentinel_env.core.policy import PolicyContext
from support.triage import EXAMPLE, call, output, played, started, submit

STANDARD = RULEBOOK.standard


def row(table, name, **changes):
    return {**table, name: table[name]._replace(**changes)}


# Slow enough, and with another cure, that a policy which assumed the standard rules would fail.
OTHER = build_spec(
    RULEBOOK.add(
        "slow",
        max_steps=14,
        max_lines=30,
        step_cost=-0.05,
        weights={**STANDARD.weights, "service": 0.25, "fault": 0.10},
        tasks=row(STANDARD.tasks, "task2", depths=(4,), best_calls=(6, 9)),
        faults=row(STANDARD.faults, "expired_certificate", fix="scale_out", meaning="it is stale"),
        timing=STANDARD.timing._replace(
            felt_before_alert=(16 * MINUTE, 18 * MINUTE),
            old_before_alert=(45 * MINUTE, 50 * MINUTE),
        ),
        changes=STANDARD.changes._replace(before_fault=(7 * MINUTE, 8 * MINUTE)),
    )
)


def begun(spec=OTHER, **options):
    env = Environment(spec)
    env.reset(**options)
    return env


def test_the_prompt_and_the_pages_state_the_changed_rules():
    other, standard = (begun(spec, include_prompt=True).state().prompt for spec in (OTHER, SPEC))
    assert "Steps left: 14" in other and "expired_certificate: it is stale" in other
    assert "Steps left: 20" in standard and "it is stale" not in standard
    assert OTHER.grading["score"].startswith("0.25 * service + 0.10 * fault")
    assert OTHER.task("task2").facts["best_calls"] == [6, 9]
    assert "Remedy: scale_out" in output(begun(), "consult_runbook", topic="expired_certificate")


def test_rewards_follow_the_changed_rules_on_a_users_file_too():
    for env, cost, score in (
        (begun(OTHER.load_data(EXAMPLE)), -0.07, 0.25),
        (started(EXAMPLE), -0.03, 0.15),
    ):
        assert call(env, "get_dependency_map").reward == cost
        assert submit(env, fault="code_bug", remedy="add_index").reward == score


def test_the_episode_ends_at_the_changed_limit():
    env = begun()
    assert [call(env, "get_dependency_map").done for _ in range(14)] == [False] * 13 + [True]


@pytest.mark.parametrize("task", TASK_NAMES)
def test_the_standard_reference_plays_the_other_rules_well(task):
    records = [
        play(Environment(OTHER), SPEC.policy("reference"), {"task_type": task, "seed": seed})
        for seed in range(40)
    ]
    assert {record.score for record in records} == {0.99}
    cures = {each.truth["remedy"] for each in records if "certificate" in each.truth["fault"]}
    assert cures == {"scale_out"}


def test_interleaved_games_do_not_disturb_each_other():
    alone = played("reference", task_id=2, seed=3)
    standard, other = (begun(spec, task_id=2, seed=3) for spec in (SPEC, OTHER))
    act = SPEC.policy("reference").start(PolicyContext(Draws(0, "policy")))
    while running := [env for env in (other, standard) if not env.done]:
        for env in running:
            env.step(act(env.state()))
    assert standard.record("reference").model_dump(include={"actions", "rewards", "truth"}) == (
        alone.model_dump(include={"actions", "rewards", "truth"})
    )
    assert (other.record().rules_name, other.record().score) == ("slow", 0.99)
    assert len(other.moves) > len(standard.moves)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"weights": {"service": 1}}, "weights: should have exactly the keys"),
        ({"faults": row(STANDARD.faults, "code_bug", triggers=("config",))}, "wording only for"),
        ({"faults": row(STANDARD.faults, "disk_full", fix="wipe_data")}, "disk_full.fix"),
        ({"tasks": row(STANDARD.tasks, "task1", bystanders=(0, 1))}, "task1.bystanders"),
        ({"tasks": row(STANDARD.tasks, "task1", depths=(30,))}, "more services than have names"),
        ({"logs": STANDARD.logs._replace(errors_per_fault=(1, 1))}, "errors_per_fault"),
        ({"max_lines": 0}, "max_lines"),
        ({"efficiency_ends_at": 1}, "efficiency_ends_at"),
    ],
)
def test_rules_that_cannot_be_honoured_are_refused(changes, message):
    with pytest.raises(InvalidInputError, match=message):
        begun(build_spec(RULEBOOK.add(message, **changes)))


def test_a_file_that_needs_more_calls_than_the_rules_allow_is_refused():
    with pytest.raises(InvalidInputError, match="best_calls: should be less than 4"):
        build_spec(RULEBOOK.add("hasty", max_steps=4)).load_data(EXAMPLE)
