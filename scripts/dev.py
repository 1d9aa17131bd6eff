"""Serve or test a checkout with nothing but Python. It makes .venv and installs on first use.

python scripts/dev.py serve [FLAGS]     the server; FLAGS go to `sentinel-env serve`
python scripts/dev.py test [ARGS]       lint, types and tests; ARGS go to pytest
python scripts/dev.py test --all        also what needs heavy extras or system programs
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"

TORCH = "torch==2.13.0"
FULL = ["-e", ".[dev,openenv,llm,gym,train,qlora,redis,skyrl]", "-r", "tests/full/requirements.txt"]
# Clients that cannot share an environment with the others. They live inside .venv, the one
# place where OpenEnv's validator allows symlinks.
CLIENTS = {
    "openenv-core-0.2.3": ["openenv-core==0.2.3", "-e", ".[openenv-core]"],
    "openenv-core-0.3.0": ["openenv-core==0.3.0", "-e", ".[openenv-core]"],
    "openenv-0.10": ["-e", ".[openenv]"],
    "inspect": ["-e", ".[inspect]"],  # it cannot have the pinned matplotlib
    "mcp-2": ["mcp>=2,<3"],
    "verifiers": ["-e", ".[verifiers]"],
}
PROGRAMS = ("chromium", "nginx", "redis-server", "curl", "npm", "git")


def tool(name: str, home: Path = VENV) -> str:
    return str(home / ("Scripts" if os.name == "nt" else "bin") / name)


def run(*command: str) -> None:
    print("+", Path(command[0]).name, *command[1:], file=sys.stderr, flush=True)
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install(arguments: list[str], home: Path = VENV, *, with_uv: bool = False) -> None:
    """Install, unless that has been done with these arguments and these project files."""
    files = ["pyproject.toml", "constraints.txt", *(a for a in arguments if a.endswith(".txt"))]
    content = repr((arguments, [(ROOT / name).read_bytes() for name in files]))
    stamp = home / f"installed-{hashlib.sha256(content.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    if not (home / "pyvenv.cfg").exists():
        venv.create(home, with_pip=not with_uv, symlinks=os.name != "nt")
    python = tool("python", home)
    if with_uv:
        run(
            tool("uv"),
            "pip",
            "install",
            "--quiet",
            "--system-certs",
            "--python",
            python,
            *arguments,
        )
    else:
        run(python, "-m", "pip", "install", "--quiet", *arguments)
    stamp.touch()


def prepare_full_run() -> None:
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        sys.exit(f"error: test --all needs these programs on PATH: {', '.join(missing)}")
    # pip takes torch, as it may be set up with a CPU build. uv takes the rest, in far less time.
    install([TORCH, "uv>=0.13"])
    install(["-c", "constraints.txt", *FULL], with_uv=True)
    for name, packages in CLIENTS.items():
        install(packages, VENV / "clients" / name, with_uv=True)


def test(arguments: list[str]) -> None:
    install(["-c", "constraints.txt", "-e", ".[dev]"])
    run(tool("ruff"), "check", ".")
    run(tool("ruff"), "format", "--check", ".")
    run(tool("mypy"))
    run(tool("lint-imports"))
    if "--all" in arguments:
        prepare_full_run()
        run(shutil.which("npm") or "npm", "run", "--silent", "lint")
    # The tests run in several processes already; threads in each would only fight for the cores.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    # Containers often forbid bytecode, and then each process that a test starts compiles it all.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    run(tool("python"), "-m", "pytest", "-q", "-n", "auto", "--dist", "loadfile", *arguments)


def serve(arguments: list[str]) -> None:
    install(["-r", "requirements.txt"])
    command = [tool("python"), "-m", "sentinel_env", "serve", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)  # so that signals reach the server


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("error: SENTINEL needs Python 3.11 or later")
    chosen = {"serve": serve, "test": test}.get("".join(sys.argv[1:2]))
    if chosen is None:
        sys.exit(__doc__)
    chosen(sys.argv[2:])
