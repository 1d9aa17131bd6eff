"""Each way of installing, in an empty venv outside the checkout."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from sentinel_env import environment_names
from support.checkouts import empty_venv, fresh_clone, pip_install, run
from support.servers import clean_environment, free_port, running


@pytest.fixture
def clone(tmp_path):
    return fresh_clone(tmp_path / "clone")


def wheel(clone):
    run(sys.executable, "-m", "build", "--wheel", cwd=clone)
    (built,) = (clone / "dist").glob("*.whl")
    tops = {name.partition("/")[0] for name in zipfile.ZipFile(built).namelist()}
    packages = {top for top in tops if not top.endswith(".dist-info")}
    assert packages == {"sentinel_env", "sentinel_verifiers"}
    return built


def git_url(clone):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for step in (("init",), ("add", "."), (*identity, "commit", "-m", "Test")):
        run("git", *step, cwd=clone)
    return f"git+{clone.as_uri()}"


def check_server(server):
    assert server.http.get("/health").json()["status"] == "healthy"
    page = server.http.get("/").text
    assets = re.findall(r'(?:src|href)="((?:\./)?static/[^"]+)"', page)
    assert assets
    for path in (*assets, "assets/baseline_comparison.png"):
        assert server.http.get(f"/{path.removeprefix('./')}").status_code == 200
    for name in environment_names():
        assert server.http.post(f"/envs/{name}/reset").status_code == 200


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_plain_install_serves_plays_and_evaluates(clone, tmp_path, source):
    programs, port = empty_venv(tmp_path / "venv"), free_port()
    pip_install(programs, "--no-compile", "-c", clone / "constraints.txt", source(clone))
    shutil.rmtree(clone)
    command = programs / "sentinel-env"
    with running([command, "serve", "--port", str(port)], port, cwd=tmp_path) as server:
        check_server(server)
    for name in environment_names():
        assert "Outcome" in run(command, "play", "--env", name, cwd=tmp_path)
        flags = ("--env", name, "--episodes", 2, "--json")
        assert json.loads(run(command, "evaluate", *flags, cwd=tmp_path))["results"]
    local = {"API_BASE_URL": "http://127.0.0.1:9/v1", "SENTINEL_REDIS_URL": "redis://127.0.0.1:9"}
    for extra, arguments in {
        "llm": ["evaluate", "--policy", "llm"],
        "redis": ["serve"],
        "train": ["train", "grpo"],
    }.items():
        environment = clean_environment(**local, MODEL_NAME="local")
        ran = subprocess.run(
            [command, *arguments], env=environment, cwd=tmp_path, capture_output=True, text=True
        )
        (line,) = ran.stderr.splitlines()
        assert (ran.returncode, f'pip install ".[{extra}]"' in line) == (2, True)


def test_the_dev_script_serves_a_fresh_clone(clone):
    port = free_port()
    command = [sys.executable, "scripts/dev.py", "serve", "--port", str(port)]
    with running(command, port, cwd=clone, start_seconds=600) as server:
        check_server(server)


def test_the_dockerfile_s_steps_give_a_server_that_writes_nothing(clone, tmp_path):
    """No engine is needed: the copy, install, start and health steps are carried out here."""
    text = (clone / "Dockerfile").read_text().replace("\\\n", " ")
    steps = [line.split(None, 1) for line in text.splitlines() if re.match("[A-Z]+ ", line)]
    single, image, port = dict(steps), tmp_path / "image", free_port()
    image.mkdir()
    for *sources, target in (shlex.split(rest) for kind, rest in steps if kind == "COPY"):
        for source in sources:
            copy = shutil.copytree if (clone / source).is_dir() else shutil.copy
            copy(clone / source, image / target)
    programs = tmp_path / "venv" / "bin"
    run(sys.executable, "-m", "venv", programs.parent)
    environment = dict(pair.split("=") for pair in single["ENV"].split())
    assert environment["SENTINEL_PORT"] == single["EXPOSE"]
    environment |= {"SENTINEL_HOST": "127.0.0.1", "SENTINEL_PORT": str(port), "HOME": str(image)}
    path = f"{programs}:{clean_environment()['PATH']}"
    run("sh", "-c", single["RUN"], cwd=image, PATH=path)

    def files():
        return {each: each.stat().st_mtime_ns for each in tmp_path.rglob("*")}

    before, environment = files(), environment | {"PATH": path, "TMPDIR": str(image)}
    with running(json.loads(single["CMD"]), port, environment, image) as server:
        check_server(server)
        run(*json.loads(single["HEALTHCHECK"].partition("CMD")[2]), **environment)
    assert files() == before
    assert not single["USER"].startswith(("0", "root"))
