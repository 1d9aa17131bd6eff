from dataclasses import replace

import pytest

from sentinel_env.core import registry
from sentinel_env.trust.rules import RULEBOOK
from sentinel_env.trust.spec import build_spec
from support.commands import command


@pytest.fixture
def audit_task1(monkeypatch):
    """The whole audit is in tests/full."""

    def audit(rules, *flags):
        spec = build_spec(rules)
        checks = [check for check in spec.checks if check.task == "task1"]
        monkeypatch.setitem(registry._REGISTRY, "trust", replace(spec, checks=checks))
        return command("audit", *flags)

    return audit


def test_the_audit_passes_the_real_rules(audit_task1):
    ran = audit_task1(RULEBOOK.standard)
    assert ran.status == 0
    assert "0 fail" in ran.out


def test_the_audit_fails_when_self_solving_is_free(audit_task1):
    ran = audit_task1(RULEBOOK.add("free_solving", self_solve_cost=0), "--episodes", 30)
    assert ran.status == 1
    assert any("solve_always" in line and "FAIL" in line for line in ran.out.splitlines())
