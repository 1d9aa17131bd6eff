"""Seeded Schemathesis runs over each environment's OpenAPI document."""

import pytest

from sentinel_env import environment_names
from support.playing import python, start

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


@pytest.mark.parametrize("name", environment_names())
def test_generated_requests_get_documented_replies(server, name, tmp_path):
    base = f"{server.url}/envs/{name}"
    # A live session, so that requests get past the 404. Deleting it and streaming it are left out.
    session_id = start(server.http, f"/envs/{name}")["session_id"]
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\nsession_id = "{session_id}"\n')
    ran = python(
        *("-c", "from schemathesis.cli import schemathesis; schemathesis()"),
        *("run", f"{base}/openapi.json", "--url", base, "--checks", CHECKS),
        *("--seed", 1, "--max-examples", 25, "--phases", "examples,fuzzing"),
        *("--exclude-path-regex", "^/(stream|session)$", "--suppress-health-check", "all"),
        cwd=tmp_path,
    )
    assert ran.returncode == 0, ran.stdout[-4000:]
