"""Watching another client, and what the page says when things go wrong."""

import json
import re

from playwright.sync_api import expect
from websockets.sync.client import connect

from support.browser import expect_advice, expect_step, press, start
from support.proxy import proxy
from support.servers import running_server

MARKUP = '<img src=x onerror="window.ran = 1"><script>window.ran = 1</script><b>bold</b>'


def watch(page, server, url=None, **options):
    session_id = server.http.post("/reset", json={"seed": 42, **options}).json()["session_id"]
    page.goto(f"{url or server.url}/trust-dashboard?session_id={session_id}")
    expect(page.locator(".link")).to_have_text("Live")
    return {"session_id": session_id}


def verify(server, named, **more):
    action = {"action_type": "verify", "specialist_id": "S2", **more}
    return server.http.post("/step", params=named, json=action).json()["observation"]


def test_the_bars_move_as_another_client_plays(page, server):
    named = watch(page, server)
    bar, widths = page.locator(".specialist.S2 .meter span"), [50]
    for step in (1, 2):
        trust = verify(server, named)["trust_snapshot"]["S2"]
        expect_step(page, step)
        widths.append(float(bar.evaluate("bar => bar.style.width").removesuffix("%")))
        assert abs(widths[-1] - 100 * trust) < 0.01
    assert len(set(widths)) == 3

    page.keyboard.press("s")
    press(page, "Take control")
    page.keyboard.press("x")
    expect_step(page, 3)
    expect(page.locator(".recorder li").first).to_contain_text("Skipped")


def test_markup_is_shown_as_text(page, server):
    subtask = {"id": "<i>", "description": MARKUP, "domain": "PLAN", "stakes": 0.2}
    later = {**subtask, "id": "a rather long id", "depends_on": ["<I>"]}
    named = watch(
        page, server, mission={"name": "mine", "budget": 20, "subtasks": [later, subtask]}
    )
    expect(page.locator(".subtask")).to_contain_text(MARKUP)
    verify(server, named, reasoning=MARKUP)
    expect(page.locator(".recorder q")).to_have_text(MARKUP)
    expect(page.locator("main img, main script")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_a_socket_that_resets_in_place_is_followed_into_its_next_episode(page, server):
    with connect(f"{server.ws_url}/ws") as socket:

        def send(kind, **data):
            socket.send(json.dumps({"type": kind, "data": data}))
            return json.loads(socket.recv())["data"]

        send("reset", task_type="task3")
        page.goto(f"{server.url}/trust-dashboard?session_id={send('state')['session_id']}")
        send("step", action_type="skip")
        expect_step(page, 1)
        send("reset", task_type="task1")
        expect(page.locator(".node")).to_have_count(10)
        while not send("step", action_type="skip")["done"]:
            pass
        expect(page.locator(".outcome")).to_be_visible()
        send("reset", task_type="task2")
        expect(page.locator(".node")).to_have_count(15)
        expect_step(page, 0)
        page.close()


def test_a_dropped_stream_catches_up(troubled_page, server):
    page = troubled_page
    with proxy(server.port) as between:
        named = watch(page, server, between.url)
        verify(server, named)
        expect_step(page, 1)
        with between.cut():
            expect(page.locator(".link")).to_have_text("Reconnecting")
            for _ in range(3):
                verify(server, named)
            expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
            expect_step(page, 1)
        expect(page.locator(".recorder .step")).to_have_text(["4", "3", "2", "1"])
        expect(page.locator(".link")).to_have_text("Live")
        expect(page.get_by_role("alert")).to_have_count(0)


def test_it_works_behind_a_prefix_in_a_frame_of_another_origin(page, server):
    with proxy(server.port, "/some/prefix") as between:
        page.goto(f"{server.url}/metrics")
        page.set_content(f'<iframe src="{between.url}/web/" width="1400" height="880"></iframe>')
        frame = page.frame_locator("iframe")
        expect_advice(frame)
        press(frame, "Play it")
        expect_step(frame, 1)
        for name, sign in [("triage", ".tools"), ("trust", ".network")]:
            frame.get_by_label("Environment").select_option(name)
            expect(frame.locator(sign)).to_be_visible()
        assert page.frames[1].url == f"{between.url}/envs/trust/"
        page.close()


def test_an_expired_session_says_so(troubled_page):
    page = troubled_page
    with running_server(session_ttl_seconds=4, stream_heartbeat_seconds=0.2) as server:
        session_id = server.http.post("/reset").json()["session_id"]
        page.goto(f"{server.url}/trust-dashboard?session_id={session_id}")
        expect(page.get_by_role("alert")).to_contain_text("This session has expired")
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("This session has expired")
        press(page, "Start a new episode")
        expect(page.locator(".network")).to_be_visible()
        assert session_id not in page.url


def test_an_unknown_or_closed_session_and_a_bad_seed_or_file_say_so(troubled_page, server):
    page, alert = troubled_page, troubled_page.get_by_role("alert")
    server.http.delete("/session", params=watch(page, server))
    expect(alert).to_contain_text("closed by its client")
    page.reload()
    expect(alert).to_contain_text("no such session")
    page.get_by_label("Seed", exact=True).fill("lucky")
    press(page, "New mission")
    expect(alert).to_contain_text("seed: should be a valid integer")
    notes = {"name": "notes.json", "mimeType": "application/json", "buffer": b"{}"}
    page.get_by_label("Open record").set_input_files(notes)
    expect(alert).to_contain_text("not an episode record")


def test_a_required_key_and_then_a_stopped_server_say_so(troubled_page):
    page, alert = troubled_page, troubled_page.get_by_role("alert")
    with running_server(api_key="sesame") as server:
        page.goto(server.url)
        for key, message in [("barley", "needs an API key"), ("sesame", "key was refused")]:
            expect(alert).to_contain_text(message)
            page.get_by_label("API key").fill(key)
            press(page, "Connect")
        start(page, "task1", 1)
        press(page, "Play it")
        expect_step(page, 1)
        page.get_by_role("link", name="API").click()
        expect(page.locator(".curl")).to_contain_text("Bearer $SENTINEL_API_KEY")
    expect(alert).to_contain_text(re.compile("not answering.*sentinel-env serve"))


def test_a_mission_is_playable_with_no_stream(troubled_page):
    page = troubled_page
    with running_server(max_watchers=0) as server:
        page.goto(server.url)
        for step in (1, 2):
            expect_advice(page)
            press(page, "Play it")
            expect_step(page, step)
