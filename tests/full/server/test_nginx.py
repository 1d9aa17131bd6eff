"""The server behind real nginx, set up by the block in docs/deployment.md."""

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from support.browser import chromium, clean_page, press
from support.nginx import behind_nginx
from support.playing import SKIP, ask, events, start


@pytest.fixture(scope="module")
def nginx(server):
    with behind_nginx(server) as front:
        yield front


@pytest.mark.parametrize("base", ["/sentinel", "/sentinel/envs/trust"])
def test_the_stream_follows_a_socket_without_buffering(nginx, base):
    session = start(nginx.http, base)
    with nginx.http.stream("GET", f"{base}/stream", params=session, timeout=10) as stream:
        seen = events(stream.iter_lines())
        assert next(seen)[0] == "state"
        with connect(f"{nginx.ws_url}{base}/ws?session_id={session['session_id']}") as socket:
            ask(socket, "step", SKIP)
        assert next(seen)[:2] == ("step", "1")


def try_out(page, route):
    """Send a route's example request from the API docs, and give the reply's status."""
    block = page.locator(f'.opblock-post:has([data-path="{route}"])')
    block.locator(".opblock-summary-control").click()
    press(block, "Try it out")
    block.locator("textarea").fill('{"id": 1, "method": "ping"}' if route == "/mcp" else "{}")
    with page.expect_response(lambda reply: reply.request.method == "POST") as sent:
        press(block, "Execute")
    return sent.value.url.partition("?")[0], sent.value.status


def test_the_page_and_the_api_docs_stay_under_the_prefix(nginx):
    root = f"{nginx.url}/sentinel"
    with chromium() as browser, clean_page(browser) as page:
        page.goto(root)
        expect(page.locator(".network")).to_be_visible()
        links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
        own = {link for link in links if link.startswith(nginx.url)}
        assert {nginx.http.get(link, follow_redirects=True).status_code for link in own} == {200}
        for base, route in [(root, "/mcp"), (f"{root}/envs/triage", "/reset")]:
            page.goto(f"{base}/docs")
            assert try_out(page, route) == (base + route, 200)
