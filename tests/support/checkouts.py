"""Fresh copies of the project, and the separate environments that `dev.py test --all` makes."""

import shutil
import subprocess
import sys
import venv

from support.servers import ROOT, clean_environment

CLIENTS = ROOT / ".venv" / "clients"
OPENENV_VERSIONS = ("openenv-core-0.2.3", "openenv-core-0.3.0", "openenv-0.10")


def run(*command, cwd=None, **environment):
    """Run a program that must succeed, and give its output."""
    ran = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=clean_environment(**environment),
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert ran.returncode == 0, (ran.stdout + ran.stderr)[-4000:]
    return ran.stdout


def fresh_clone(folder):
    """What a user would get from git, were the working tree committed."""
    listed = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def empty_venv(folder):
    """Its bin folder. pip is left out for speed; use `pip_install`."""
    venv.create(folder, symlinks=True)
    return folder / "bin"


def pip_install(programs, *arguments, cwd=None):
    run(
        sys.executable, "-m", "pip", "--python", programs / "python", "install", *arguments, cwd=cwd
    )
