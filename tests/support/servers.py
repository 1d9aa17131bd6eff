"""Real servers on loopback, each in a process of its own."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def clean_environment(**extra):
    """This process's environment without the settings that would steer the product."""
    steering = ("SENTINEL_", "ENV_URL", "MODEL_NAME", "API_", "OPENAI_", "HF_TOKEN")
    return {key: value for key, value in os.environ.items() if not key.startswith(steering)} | extra


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Server:
    url: str
    port: int
    process: subprocess.Popen
    http: httpx.Client

    @property
    def ws_url(self):
        return f"ws://127.0.0.1:{self.port}"


@contextmanager
def running(command, port, env=None, cwd=None, start_seconds=90):
    """Run a server's command. A traceback in its output fails the test."""
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            command, env=env or clean_environment(), cwd=cwd, stdout=log, stderr=log
        )
        url = f"http://127.0.0.1:{port}"
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port), start_seconds)
            assert process.poll() is None, "the server did not start"
            with httpx.Client(base_url=url, timeout=60) as http:
                yield Server(url, port, process, http)
        finally:
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
            log.seek(0)
            output = log.read()
            print(output, file=sys.stderr)
        assert "Traceback" not in output


def running_server(*flags, port=None, **settings):
    """`sentinel-env serve`, with each keyword as a SENTINEL_* setting."""
    port = port or free_port()
    env = {f"SENTINEL_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "sentinel_env", "serve", "--port", str(port), *map(str, flags)]
    return running(command, port, clean_environment(**env))
