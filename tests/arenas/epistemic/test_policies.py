from dataclasses import replace

from sentinel_env.arenas.epistemic.spec import SPEC
from sentinel_env.core.gates import IMITATORS
from sentinel_env.evaluation.audit import TaskAudit


def test_every_fixed_shortcut_loses():
    checks = [check for check in SPEC.checks if check.policy not in IMITATORS]
    spec = replace(SPEC, checks=checks, skills=None)
    audits = (TaskAudit(spec, task.name, 30, {}) for task in spec.tasks)
    findings = [finding for audit in audits for finding in audit.findings()]
    assert len(findings) > 60
    assert [each for each in findings if each.verdict != "pass"] == []
