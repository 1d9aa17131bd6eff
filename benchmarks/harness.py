"""What the server benchmarks share: scripted episodes, and the tests' way of starting servers."""

import resource
import sys
from pathlib import Path

import psutil

from sentinel_env import EpisodeRecord, SentinelEnv
from sentinel_env.core.play import play

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.redis_server import running_redis
from support.servers import clean_environment, free_port, running, running_server

__all__ = ["clean_environment", "free_port", "running", "running_redis", "running_server"]


def scripted_episodes(count: int) -> list[EpisodeRecord]:
    """The heuristic's task3 episodes on seeds from 0, each played alone in process."""
    env = SentinelEnv()
    policy = env.spec.policy("heuristic")
    return [play(env, policy, {"task_type": "task3", "seed": seed}) for seed in range(count)]


def cpu_seconds(pid: int) -> float:
    times = psutil.Process(pid).cpu_times()
    return float(times.user + times.system)


def seconds_waiting_for_a_core(pid: int) -> float:
    """How long a process's main thread has been ready to run but not running. Linux only."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9


def megabytes(pid: int) -> float:
    return float(psutil.Process(pid).memory_info().rss / 1e6)


def allow_many_sockets() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
