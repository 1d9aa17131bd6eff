from dataclasses import replace

from sentinel_env.evaluation.imitators import IMITATORS

from sentinel_env.arenas.epistemic.spec import SPEC
from sentinel_env.evaluation.audit import audit


def test_every_fixed_shortcut_loses():
    checks = [check for check in SPEC.checks if check.policy not in IMITATORS]
    findings = list(audit(replace(SPEC, checks=checks), episodes=30))
    assert len(findings) > 60
    assert [each.check for each in findings if each.verdict != "pass"] == []
