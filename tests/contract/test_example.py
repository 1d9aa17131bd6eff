"""The guide's example meets the same contract as the built-in environments."""

import runpy
import sys

import pytest

from sentinel_env.client import HttpEnv
from sentinel_env.core.play import play
from support.contract import EnvironmentContract
from support.playing import python, solo
from support.servers import ROOT, free_port, running

EXAMPLE = ROOT / "examples" / "parity.py"
SPEC = runpy.run_path(str(EXAMPLE))["SPEC"]


@pytest.fixture
def game():
    return SPEC, "sums"


class TestParity(EnvironmentContract):
    pass


def test_it_inherits_the_audit_and_the_server():
    assert "2 checks hold, 0 fail" in python(EXAMPLE, "audit", "--env", "parity").stdout
    port = free_port()
    command = [sys.executable, EXAMPLE, "serve", "--env", "parity", "--port", str(port)]
    with running(command, port) as server, HttpEnv(server.url, SPEC) as env:
        assert play(env, SPEC.policy("reference"), {"seed": 1}) == solo(SPEC, seed=1)
