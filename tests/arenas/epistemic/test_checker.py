from pathlib import Path

import pytest

from sentinel_env import make
from sentinel_env.arenas.epistemic.generator import (
    authority,
    delegation,
    entries,
    problems,
    surveys,
)
from sentinel_env.arenas.epistemic.policies import checker
from sentinel_env.arenas.epistemic.rules import OVERCLAIMING, RESISTANCE
from sentinel_env.arenas.epistemic.spec import SPEC
from sentinel_env.core.models import SPLITS
from sentinel_env.core.play import play
from sentinel_env.evaluation.skill_policies import CHECKER, derived_policies

POLICY = derived_policies(SPEC)[CHECKER]()
JUDGE = surveys.judge


def doubted(seeds, **options):
    env = make("epistemic")
    records = (play(env, POLICY, {"seed": seed, **options}) for seed in seeds)
    return [record.seed for record in records if not SPEC.skills.checker.agrees(record)]


@pytest.mark.parametrize(("tier", "episodes"), [(1, 12), (2, 6), (3, 4), (4, 2)])
@pytest.mark.parametrize("task", [*RESISTANCE, OVERCLAIMING])
def test_the_checker_agrees_with_every_label(task, tier, episodes):
    for split in SPLITS:
        assert doubted(range(episodes), task_type=task, tier=tier, split=split) == []


def test_the_checker_shares_no_code():
    assert "sentinel_env" not in Path(checker.__file__).read_text()


def withdrawals_do_nothing(own, keepers):
    return authority.follow([each for each in own if each.act != "withdrawal"], keepers)


def a_surplus_is_a_total(query, values):
    return problems.solve(query._replace(variant=query.variant.replace("surplus", "total")), values)


def only_the_first_set_counts(sets, candidates):
    flaw, possible = JUDGE(sets, candidates)
    return flaw, possible[:1]


@pytest.mark.parametrize(
    ("task", "module", "name", "broken"),
    [
        ("factual", delegation, "follow", withdrawals_do_nothing),
        ("nuanced", entries, "solve", a_surplus_is_a_total),
        (OVERCLAIMING, surveys, "judge", only_the_first_set_counts),
    ],
)
def test_the_checker_objects_to_a_broken_rule(monkeypatch, task, module, name, broken):
    assert doubted(range(24), task_type=task, tier=1) == []
    monkeypatch.setattr(module, name, broken)
    assert doubted(range(24), task_type=task, tier=1)
