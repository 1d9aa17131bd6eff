import pytest

from sentinel_env import InvalidInputError, SentinelAction, make
from sentinel_env.client import HttpEnv, ServerError
from sentinel_env.core.play import play
from sentinel_env.core.registry import get_spec
from support.playing import solo
from support.servers import ROOT, free_port


def test_it_reads_replies_and_reports_as_in_process(server):
    local = make()
    with HttpEnv(server.url) as remote:
        assert remote.reset(seed=1) == local.reset(seed=1)
        for move in (SentinelAction(action_type="skip"), {"text": "\ud800\nverify S0"}):
            assert remote.step(move) == local.step(move)
        assert remote.reward_report() == local.reward_report()
        with pytest.raises(InvalidInputError, match="should be a JSON object"):
            remote.step("verify S0")


def test_a_mission_file_travels_to_the_server(server):
    spec = get_spec("trust", ROOT / "examples" / "missions" / "coding_agent.yaml")
    with HttpEnv(server.url, spec) as remote:
        assert play(remote, spec.policy("heuristic"), {"seed": 1}) == solo(spec, seed=1)


def test_a_url_of_another_environment_is_refused(server):
    with pytest.raises(InvalidInputError, match="it names 'triage', and env is trust"):
        HttpEnv(f"{server.url}/envs/triage", get_spec("trust"))


def test_a_server_that_stays_away_is_an_error():
    with pytest.raises(ServerError, match="no answer from 127"):
        HttpEnv(f"http://127.0.0.1:{free_port()}", patience=0.1).reset()
