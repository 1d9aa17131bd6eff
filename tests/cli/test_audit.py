from dataclasses import replace

import pytest

from sentinel_env.core import registry
from sentinel_env.trust import sentinel_config
from sentinel_env.trust.spec import SPEC
from support.commands import command


@pytest.fixture(autouse=True)
def only_task1(monkeypatch):
    """The whole audit is in tests/full."""
    checks = [check for check in SPEC.checks if check.task == "task1"]
    monkeypatch.setitem(registry._REGISTRY, "trust", replace(SPEC, checks=checks))


def test_the_audit_passes_the_real_rules():
    ran = command("audit")
    assert ran.status == 0
    assert "0 fail" in ran.out


def test_the_audit_fails_when_self_solving_is_free(monkeypatch):
    monkeypatch.setattr(sentinel_config, "SELF_SOLVE_COST", 0)
    ran = command("audit", "--episodes", 30)
    assert ran.status == 1
    assert any("solve_always" in line and "FAIL" in line for line in ran.out.splitlines())
