"""64 retrying clients play on while workers, or Redis, are killed outright."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil
import pytest

from sentinel_env.client import HttpEnv
from sentinel_env.evaluation.records import replay
from support.playing import solo
from support.redis_server import running_redis
from support.servers import running_server

CLIENTS = 64
SECONDS_BETWEEN_KILLS = 3


def kill_a_worker(server, redis):
    """The older of this server's two workers, once the last one killed has been replaced."""
    workers = []
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.NoSuchProcess):
            if "spawn_main" in " ".join(child.cmdline()):
                workers.append(child)
    if len(workers) < 2:
        return False
    min(workers, key=psutil.Process.create_time).kill()
    return True


def restart_redis(server, redis):
    redis.kill()
    redis.start()
    return True


def play_episodes(url, seeds, finished):
    with HttpEnv(url, patience=120) as env:
        for seed in seeds:
            expected = solo(seed=seed)
            env.reset(seed=seed)
            acknowledged = [env.step(action).reward for action in expected.actions]
            record = env.record(expected.policy)
            assert acknowledged == expected.rewards
            assert record == expected
            assert replay(env.spec, record).verdict == "match"
            finished.append(seed)


@pytest.mark.parametrize(("fault", "episodes"), [(kill_a_worker, 2000), (restart_redis, 640)])
def test_no_acknowledged_step_is_lost_or_doubled(fault, episodes):
    with (
        running_redis(durable=True) as redis,
        running_server("--workers", 2, redis_url=redis.url) as server,
        ThreadPoolExecutor(CLIENTS) as threads,
    ):
        shares = [range(client, episodes, CLIENTS) for client in range(CLIENTS)]
        finished, faults, at_last_fault = [], 0, 0
        players = [threads.submit(play_episodes, server.url, seeds, finished) for seeds in shares]
        while wait(players, SECONDS_BETWEEN_KILLS).not_done:
            # On a busy machine, faults by the clock alone would kill each worker as it starts.
            if len(finished) >= at_last_fault + CLIENTS and fault(server, redis):
                faults, at_last_fault = faults + 1, len(finished)
        for player in players:
            player.result()
        assert len(finished) == episodes
    print(f"{faults} faults in {episodes} episodes")
    assert faults >= 2
