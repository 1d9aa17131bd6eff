"""The page behind proxies that cut, stall and add a path prefix."""

import pytest
from playwright.sync_api import expect

from support.agent import agent
from support.browser import expect_advice, expect_step, press, start
from support.nginx import behind_nginx
from support.proxy import proxy
from support.servers import running_server, wait_until


@pytest.fixture(scope="module")
def server():
    with running_server(stream_heartbeat_seconds=0.5) as running:
        yield running


@pytest.fixture
def between(server):
    with proxy(server.port) as relay:
        yield relay


def steps_played(server, session_id):
    return server.http.get("/state", params={"session_id": session_id}).json()["step_count"]


def test_a_watch_outlives_a_cut_or_a_stall_in_or_between_episodes(troubled_page, server, between):
    page, link = troubled_page, troubled_page.locator(".link")
    with agent(server) as client:
        client.send("reset", task_type="task1")
        page.goto(client.link(between.url))
        expect(link).to_have_text("Live")
        with between.cut():
            for _ in range(3):
                client.send("step", action_type="skip")
            expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
            expect(link).to_have_text("Reconnecting")
        expect(page.locator(".recorder .step")).to_have_text(["3", "2", "1"])
        expect(page.get_by_role("alert")).to_have_count(0)

        client.finish()
        expect(link).to_have_text("Waiting for the next")
        with between.cut():
            expect(link).to_have_text("Reconnecting")
            page.wait_for_timeout(3000)
            client.send("reset", task_type="task2")
        expect(page.locator('[data-episode="2"] .link')).to_have_text("Live")

        with between.stalled():
            client.send("step", action_type="skip")
            expect(link).to_have_text("Reconnecting")
        expect_step(page, 1)
        expect(link).to_have_text("Live")
        page.close()


def test_an_unsent_or_unanswered_move_is_played_once(troubled_page, server, between):
    page, alert = troubled_page, troubled_page.get_by_role("alert")
    page.goto(between.url)
    session_id = start(page, "task1", 1)
    with between.cut():
        page.keyboard.press("x")
        expect(alert).to_contain_text("keeps trying, and plays your move")
        assert steps_played(server, session_id) == 0
    expect_step(page, 1)
    with between.stalled():
        page.keyboard.press("x")
        wait_until(lambda: steps_played(server, session_id) == 2)
        with between.cut():
            expect(alert).to_contain_text("keeps trying")
    expect_step(page, 2)
    expect(alert).to_have_count(0)
    assert steps_played(server, session_id) == 2


def test_auto_play_goes_on_after_a_request_fails(troubled_page, server):
    page = troubled_page
    page.goto(server.url)
    start(page, "task1", 1)
    for path in ("ui/turn?*", "reward-report?*", "step"):
        page.route(f"**/{path}", lambda route: route.abort(), times=1)
    page.get_by_label("Steps a second").select_option("20")
    press(page, "Auto-play")
    expect(page.locator(".outcome")).to_be_visible()


@pytest.mark.parametrize(("tab", "loaded"), [("Compare", ".comparison .lane"), ("API", ".curl")])
def test_a_tab_keeps_trying_as_it_says(troubled_page, between, tab, loaded):
    page = troubled_page
    page.goto(between.url)
    expect_advice(page)
    with between.cut():
        page.get_by_role("link", name=tab).click()
        expect(page.get_by_role("alert")).to_contain_text("This page keeps trying")
    expect(page.locator(loaded).first).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_everything_works_behind_nginx_with_a_path_prefix(page, server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    with behind_nginx(server) as front:
        url = f"{front.url}/sentinel"
        page.goto(f"{url}/")
        session_id = start(page, "task1", 1)
        server.http.post("/step", json={"session_id": session_id, "text": "skip"})
        expect_step(page, 1)
        page.get_by_label("Environment").select_option("triage")
        page.wait_for_url(f"{url}/envs/triage/?*")
        expect(page.locator(".link")).to_have_text("Live")
        page.get_by_label("Environment").select_option("trust")
        expect_step(page, 1)
        page.get_by_role("link", name="About").click()
        expect(page.locator(".readiness .badge.good")).to_have_count(8)

        page.goto(f"{url}/envs/triage")
        expect(page.locator(".link")).to_have_text("Live")
        page.goto(f"{url}/envs/triage/docs")
        page.locator('[data-path="/metadata"]').click()
        press(page, "Try it out")
        press(page, "Execute")
        expect(page.locator(".live-responses-table")).to_contain_text('"name": "triage"')
        page.close()
    assert not [each for each in asked if not each.startswith((url, "data:"))]


def test_it_works_behind_a_prefix_in_a_frame_of_another_origin(page, server):
    with proxy(server.port, "/some/prefix") as between:
        page.goto(f"{server.url}/metrics")
        page.set_content(f'<iframe src="{between.url}/web/" width="1400" height="880"></iframe>')
        frame = page.frame_locator("iframe")
        expect_advice(frame)
        press(frame, "Play it")
        expect_step(frame, 1)
        for name, step in [("triage", 0), ("trust", 1)]:
            frame.get_by_label("Environment").select_option(name)
            expect_step(frame, step)
        assert page.frames[1].url.startswith(f"{between.url}/envs/trust/?")
        page.close()
