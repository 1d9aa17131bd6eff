"""The server behind a path prefix, which a proxy either strips or passes on."""

from urllib.parse import urljoin

import httpx
import pytest
from websockets.sync.client import connect

from sentinel_env.client import HttpEnv
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.server.settings import load_settings
from support.playing import SKIP, ask, events, start
from support.proxy import proxy
from support.servers import running_server

PREFIX = "/tools/sentinel"


@pytest.fixture(scope="module", params=["stripped", "passed on"])
def root(request, server):
    if request.param == "stripped":
        with proxy(server.port, PREFIX) as relay:
            yield relay.url
    else:
        with running_server(path_prefix=f"{PREFIX}/") as told:
            assert told.http.get("/health").status_code == 200
            yield told.url + PREFIX


@pytest.fixture(scope="module")
def http():
    with httpx.Client(follow_redirects=True) as client:
        yield client


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("/envs/triage?tab=play", "/envs/triage/?tab=play"),
        ("/docs/", "/docs"),
        ("/web/?session_id=a%20b", "/web?session_id=a%20b"),
        ("/envs/triage/tasks/", "/envs/triage/tasks"),
    ],
)
def test_a_redirect_stays_under_the_prefix(root, http, asked, reached):
    reply = http.get(root + asked)
    assert (reply.status_code, str(reply.url)) == (200, root + reached)


@pytest.mark.parametrize(("base", "name"), [("", "trust"), ("/envs/triage", "triage")])
def test_links_lead_to_the_right_environment(root, http, base, name):
    def name_at(page, link):
        return http.get(urljoin(urljoin(page, link), "metadata")).json()["name"]

    document = f"{root}{base}/openapi.json"
    assert [name_at(document, each["url"]) for each in http.get(document).json()["servers"]] == [
        name
    ]
    listing = f"{root}{base}/envs"
    links = {each["name"]: each["href"] for each in http.get(listing).json()["envs"]}
    assert name_at(listing, links["trust"]) == "trust"
    assert http.get(f"{root}{base}/static/favicon.svg").status_code == 200


def test_every_transport_plays(root, http):
    with HttpEnv(root) as env:
        env.reset()
        assert env.step(SKIP).reward == 0.01
    session = start(http, root)
    with http.stream("GET", f"{root}/stream", params=session) as stream:
        assert stream.headers["X-Accel-Buffering"] == "no"
        seen = events(stream.iter_lines())
        assert next(seen)[0] == "state"
        with connect(f"ws{root[4:]}/ws?session_id={session['session_id']}") as socket:
            ask(socket, "step", SKIP)
        assert next(seen)[:2] == ("step", "1")
    page = {"Origin": "https://public.example", "X-Forwarded-Host": "public.example"}
    assert http.post(f"{root}/mcp/", json={"id": 1, "method": "ping"}, headers=page).is_success


def test_a_prefix_must_be_a_path():
    with pytest.raises(InvalidInputError, match=r"SENTINEL_PATH_PREFIX.*such as /sentinel"):
        load_settings(path_prefix="https://example.com/sentinel")
