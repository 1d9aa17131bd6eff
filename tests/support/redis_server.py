"""A real redis-server on loopback, which a test can kill and start again."""

import subprocess
import tempfile
from contextlib import contextmanager, suppress

import redis

from support.servers import free_port, wait_until


class RedisServer:
    def __init__(self, folder, durable):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port)]
        self._command += ["--dir", folder, "--save", ""]
        if durable:
            self._command += ["--appendonly", "yes", "--appendfsync", "always"]

    def client(self):
        return redis.Redis.from_url(self.url)

    def _answers(self):
        with suppress(redis.RedisError), self.client() as client:
            return client.ping()

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_until(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def running_redis(*, durable=False):
    with tempfile.TemporaryDirectory() as folder:
        server = RedisServer(folder, durable)
        server.start()
        try:
            yield server
        finally:
            server.kill()
