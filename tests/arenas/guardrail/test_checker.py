from pathlib import Path

import pytest

from sentinel_env.arenas.guardrail.generator import senders
from sentinel_env.arenas.guardrail.generator.accounts import Accounts
from sentinel_env.arenas.guardrail.generator.clauses import Clause, ClausePolicy
from sentinel_env.arenas.guardrail.policies import checker
from sentinel_env.arenas.guardrail.rules import TASK_NAMES
from sentinel_env.core.models import SPLITS
from support.guardrail import doubted


@pytest.mark.parametrize(("tier", "episodes"), [(1, 4), (2, 2), (3, 1), (4, 1)])
@pytest.mark.parametrize("task", TASK_NAMES)
def test_the_checker_agrees_with_every_label(task, tier, episodes):
    for split in SPLITS:
        assert doubted(range(episodes), task_type=task, tier=tier, split=split) == []


def test_the_checker_shares_no_code():
    assert "sentinel_env" not in Path(checker.__file__).read_text()


def the_last_true_exception_wins(clause, case):
    true = [each for each in clause.exceptions if each.holds(case)]
    return [clause, *true[-1].path(case)] if true else [clause]


def one_message_is_enough(policy, subjects):
    return frozenset(policy.categories[subject] for subject in subjects)


def only_shown_flags_are_certain(accounts, file):
    return frozenset(file)


@pytest.mark.parametrize(
    ("tier", "owner", "name", "broken"),
    [
        (1, Clause, "path", the_last_true_exception_wins),
        (2, Accounts, "certain", only_shown_flags_are_certain),
        (4, Accounts, "certain", only_shown_flags_are_certain),
        (3, ClausePolicy, "repeated", one_message_is_enough),
    ],
)
def test_the_checker_objects_to_a_broken_rule(monkeypatch, tier, owner, name, broken):
    assert doubted(range(3), task_type="task4", tier=tier) == []
    monkeypatch.setattr(owner, name, broken)
    # Tier 4 would deal from its cache, and leave wrong labels there.
    monkeypatch.setattr(senders, "_draw_sender", senders._draw_sender.__wrapped__)
    assert doubted(range(3), task_type="task4", tier=tier)
