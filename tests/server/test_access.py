import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from sentinel_env.client import HttpEnv, ServerError
from support.playing import SKIP, ask, refusal, start
from support.servers import running_server

KEY = {"Authorization": "Bearer open-sesame"}
ORIGIN = "http://friend.example"


@pytest.fixture(scope="module")
def locked():
    with running_server(api_key="open-sesame", cors_origins=ORIGIN, max_watchers=1) as server:
        yield server


@pytest.mark.parametrize("base", ["", "/envs/trust"])
@pytest.mark.parametrize("header", ["", "Bearer wrong", "open-sesame", "Basic ???"])
def test_every_transport_needs_the_key(locked, base, header):
    headers = {"Authorization": header}
    for route in ("POST /reset", "POST /step", "POST /mcp", "GET /stream", "GET /metrics"):
        method, path = route.split()
        reply = locked.http.request(method, base + path, headers=headers)
        assert refusal(reply)[:2] == (401, "unauthorized")
    with pytest.raises(InvalidStatus, match="401"):
        connect(f"{locked.ws_url}{base}/ws", additional_headers=headers).close()


def test_health_and_the_page_stay_open(locked):
    for path in ("/health", "/envs/trust/health", "/", "/web"):
        assert locked.http.get(path).status_code == 200


def test_the_key_opens_every_transport(locked):
    with HttpEnv(locked.url, api_key="open-sesame") as env:
        env.reset()
        assert env.step(SKIP).reward == 0.01
    with connect(f"ws://anyone:open-sesame@127.0.0.1:{locked.port}/ws") as socket:
        assert ask(socket, "reset")["type"] == "observation"
    with pytest.raises(ServerError, match="Bearer"):
        HttpEnv(locked.url).reset()


def test_a_configured_origin_may_step(locked):
    reply = locked.http.post("/step", headers={"Origin": ORIGIN, **KEY})
    assert reply.headers["access-control-allow-origin"] == ORIGIN


def test_watchers_are_bounded(locked):
    locked.http.headers.update(KEY)
    session = start(locked.http)
    with locked.http.stream("GET", "/stream", params=session) as first:
        lines = first.iter_lines()
        next(lines)
        assert refusal(locked.http.get("/stream", params=session))[:2] == (503, "capacity_reached")
    del locked.http.headers["Authorization"]
