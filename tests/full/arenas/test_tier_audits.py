"""Smaller runs of the commands that docs/tiers.md publishes."""

import pytest

from sentinel_env import environment_names
from support.playing import python


@pytest.mark.parametrize("env", environment_names())
def test_the_audit_passes_at_tier_1(env):
    # One of watchdog's five error types turns up in too few of 100 episodes to measure its cost.
    flags = ("--env", env, "--option=tier=1", "--episodes", 200 if env == "watchdog" else 100)
    ran = python("-m", "sentinel_env", "audit", *flags)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_the_checkers_agree_at_every_tier():
    ran = python("scripts/check_labels.py", "--episodes=120")
    assert ran.stdout.count("agrees on 120 of 120") == 16, ran.stdout + ran.stderr
