"""A tunnel that drops WebSocket pings and pongs, with every interval cut from 20 seconds."""

import time

import pytest
from websockets.exceptions import ConnectionClosed

from sentinel_env.client import SentinelClient
from support.playing import SKIP
from support.proxy import proxy
from support.servers import running_server

INTERVAL = 0.2


@pytest.fixture(scope="module")
def tunnel():
    with running_server(ws_ping_interval_seconds=INTERVAL) as server, proxy(server.port) as relay:
        relay.drops_pings = True
        yield relay.url


def step_after_a_pause(url, interval):
    pings = {"websocket_ping_interval_s": interval, "websocket_ping_timeout_s": INTERVAL}
    with SentinelClient(url, **pings).sync() as client:
        client.reset(seed=1)
        time.sleep(10 * INTERVAL)
        return client.step(SKIP)


def test_a_client_that_pings_loses_its_episode(tunnel):
    with pytest.raises((ConnectionClosed, RuntimeError), match=r"ping timeout|reset first"):
        step_after_a_pause(tunnel, INTERVAL)


def test_the_documented_setting_keeps_it(tunnel):
    assert step_after_a_pause(tunnel, None).observation.step_count == 1
