"""Watching another client, and what the page says when things go wrong."""

import re

from playwright.sync_api import expect

from support.agent import agent
from support.browser import expect_advice, expect_step, press, saved_record, start
from support.proxy import proxy
from support.servers import running_server

MARKUP = '<img src=x onerror="window.ran = 1"><script>window.ran = 1</script><b>bold</b>'
NOTE_EPISODES_SHOWN = """() => {
  window.shown = new Set();
  const note = (changes) => window.shown.add(+changes[0].target.dataset.episode);
  const watched = { attributeFilter: ["data-episode"] };
  new MutationObserver(note).observe(document.querySelector(".toolbar"), watched);
}"""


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


def test_a_socket_that_resets_in_place_is_followed_into_each_episode(troubled_page, server):
    page = troubled_page  # it may ask about an episode just as the client abandons it
    with agent(server) as client:
        client.send("reset", task_type="task3")
        page.goto(client.link(server.url))
        client.send("step", action_type="skip")
        expect_step(page, 1)
        client.send("reset", task_type="task1")
        expect(page.locator(".node")).to_have_count(10)
        client.finish()
        for seed in range(4):
            client.play(task_type="task1", seed=seed)
        client.send("reset", task_type="task2")
        expect(page.locator(".node")).to_have_count(15)
        expect(page.locator("[name=task]")).to_have_value("task2")
        expect(page.locator("[name=episode] option")).to_have_count(7)
        expect(page.locator(".toolbar")).not_to_contain_text("passed over")
        page.close()


def test_fifty_episodes_at_full_speed_are_shown_or_counted_and_each_can_be_saved(page, server):
    with agent(server) as client:
        client.send("reset", task_type="task1", seed=1)
        page.goto(client.link(server.url))
        expect(page.locator(".link")).to_have_text("Live")
        page.evaluate(NOTE_EPISODES_SHOWN)
        client.finish()
        for seed in range(2, 51):
            client.play(task_type="task1", seed=seed)
        expect(page.locator('[data-episode="50"] .link')).to_have_text("Waiting for the next")
        passed = set(range(2, 51)) - set(page.evaluate("[...window.shown]"))
        expect(page.locator(".passed")).to_have_text(f"{len(passed)} episodes passed over")
        marked = page.locator("[name=episode] option", has_text="passed over")
        assert set(marked.evaluate_all("all => all.map(({value}) => +value)")) == passed

        for number in range(1, 51):
            page.locator("[name=episode]").select_option(str(number))
            expect(page.locator(f'[data-episode="{number}"] .link')).to_have_text("Ended")
            expect(page.locator(".outcome")).to_contain_text(re.compile(rf"seed {number}(?!\d)"))
            assert saved_record(page)["seed"] == number
        expect(page.locator(".passed")).to_have_count(0)
        page.close()


def test_the_record_and_the_terms_are_those_on_screen_while_the_client_goes_on(page, server):
    with agent(server) as client:
        client.play(task_type="task1", seed=7)
        page.goto(client.link(server.url))
        expect(page.locator(".outcome")).to_be_visible()
        page.get_by_label("Step on show").fill("1")
        page.wait_for_url("**episode=1&step=1")
        for _ in range(2):
            client.play(task_type="task2", seed=8, move={"text": "verify S1"})
        page.reload()
        expect(page.locator(".scrubber")).to_contain_text("1 / 10")
        expect(page.locator(".recorder .total dt")).to_have_text("Skip")
        press(page, "Last step")
        for _ in range(70):
            client.send("reset", task_type="task1")
        assert saved_record(page)["seed"] == 7
        page.locator("[name=episode]").select_option(label="Follow the latest")
        expect(page.locator('[data-episode="73"] .link')).to_have_text("Live")
        page.close()


def test_a_watcher_receives_no_secret_of_the_episode_in_play(page, server):
    """The proxy sees every byte, the stream's too. The episode before has ended, and may tell."""
    seed, secrets = 8_765_432_109_876_543_210, ("8765432109876543210", "colluding_pair")
    with agent(server) as client, proxy(server.port) as between:
        client.play(task_type="task1", seed=1)
        page.goto(client.link(between.url))
        expect(page.locator(".outcome")).to_be_visible()
        client.send("reset", task_type="task4", seed=seed, attack="colluding_pair")
        expect(page.locator('[data-episode="2"] .link')).to_have_text("Live")
        told_at_first = between.received()
        for step in range(1, 4):
            client.send("step", text="delegate S0")
            expect_step(page, step)
        expect_advice(page)
        later = between.received().removeprefix(told_at_first)
        assert '"step_count":3' in later
        assert not re.findall('"(?:Adversarial|truth|cast|seed)"', later)
        assert str(seed) not in between.received()
        assert "colluding_pair" not in later
        client.send("step", action_type="finish")
        expect(page.locator(".outcome")).to_be_visible()
        assert all(secret in between.received() for secret in secrets)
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


def test_an_unknown_or_closed_session_and_a_bad_seed_say_so(troubled_page, server):
    page, alert = troubled_page, troubled_page.get_by_role("alert")
    server.http.delete("/session", params=watch(page, server))
    expect(alert).to_contain_text("closed by its client")
    page.reload()
    expect(alert).to_contain_text("no such session")
    page.get_by_label("Seed", exact=True).fill("lucky")
    press(page, "New mission")
    expect(alert).to_contain_text("seed: should be a valid integer")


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
