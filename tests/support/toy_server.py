"""The toy environment's command line and server, in processes of their own."""

import sys

from support.playing import python
from support.servers import ROOT, free_port, running


def toy_command(*arguments):
    ran = python("-m", "toy.main", *arguments, cwd=ROOT / "tests")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def running_toy_server():
    port = free_port()
    command = [sys.executable, "-m", "toy.main", "serve", "--port", str(port)]
    return running(command, port, cwd=ROOT / "tests")
