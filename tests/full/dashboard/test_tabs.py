"""Compare, API and About, and the layout of every tab on a phone."""

import json
import shlex

import pytest
from playwright.sync_api import expect

from sentinel_env.core.fields import MAX_SEED
from sentinel_env.core.registry import environment_names, get_spec
from support.browser import PHONE, clean_page, press


def test_compare_shows_every_policy_and_the_published_scores(page, server):
    published = server.http.get("/results").json()["published"]
    page.goto(f"{server.url}/#compare")
    for task in get_spec().tasks:
        page.get_by_label("Task").select_option(task.name)
        players = [policy for policy in get_spec().baselines if policy.plays(task.name)]
        expect(page.locator(".intro")).to_contain_text(task.description)
        expect(page.locator(".comparison .lane")).to_have_count(len(players))
        scores = [result["score"] for result in published if result["task"] == task.name]
        shown = page.locator(".baselines td b").all_inner_texts()
        assert list(map(float, shown)) == pytest.approx(scores, abs=0.001)


@pytest.mark.parametrize(("name", "task"), [("trust", "task4"), ("panel", "questions")])
def test_compare_shows_a_tier_and_keeps_it_in_the_address(page, server, name, task):
    published = server.http.get(f"/envs/{name}/results?tier=2").json()["published"]
    scores = [result["score"] for result in published if result["task"] == task]
    page.goto(f"{server.url}/envs/{name}/?task={task}#compare")
    expect(page.locator(".baselines")).to_contain_text("Tier 0")
    page.get_by_label("Tier").select_option("2")
    expect(page.locator(".baselines")).to_contain_text("Tier 2")
    page.reload()
    expect(page.locator(".comparison .lane")).to_have_count(len(scores))
    shown = page.locator(".baselines td b").all_inner_texts()
    assert list(map(float, shown)) == pytest.approx(scores, abs=0.001)


def test_the_playground_sends_raw_requests_and_copies_them_as_curl(browser, server):
    with clean_page(browser, permissions=["clipboard-read", "clipboard-write"]) as page:
        page.goto(f"{server.url}/#api")
        body = json.dumps({"seed": MAX_SEED, "task_type": "task1", "episode_id": "it's mine"})
        page.get_by_label("Body").fill(body)
        press(page, "Copy as curl")
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        command = shlex.split(page.evaluate("navigator.clipboard.readText()"))
        assert (command[:4], command[-1]) == (["curl", "-X", "POST", f"{server.url}/reset"], body)

        press(page, "Send")
        response = page.locator(".response pre")
        named = {"session_id": json.loads(response.inner_text())["session_id"]}
        press(page, "POST /step")
        expect(page.get_by_label("Path")).to_have_value(f"/step?session_id={named['session_id']}")
        press(page, "Send")
        expect(response).to_contain_text('"step_count": 1,')
        while not server.http.post("/step", params=named, json={"text": "skip"}).json()["done"]:
            pass
        press(page, "GET /episode")
        expect(page.locator(".curl")).to_contain_text("/episode")
        press(page, "Send")
        expect(response).to_contain_text(f'"seed": {MAX_SEED},')


def test_readiness_is_checked_live(troubled_page, server):
    page = troubled_page

    def status(check):
        return page.get_by_role("row", name=check).locator(".badge")

    page.goto(f"{server.url}/#about")
    for check in ("Reset and step", "Seeds repeat", "Live stream", "OpenEnv socket", "MCP tools"):
        expect(status(check)).to_have_text("Passed")
    expect(status("Docker image")).to_have_text("Unverified")
    page.route("**/mcp", lambda route: route.abort())
    press(page, "Check again")
    expect(status("MCP tools")).to_have_text("Failed")


@pytest.mark.parametrize("name", environment_names())
def test_no_tab_is_wider_than_a_phone(browser, server, name):
    tabs = {"Play": ".recorder", "Compare": ".comparison .lane", "API": ".curl", "About": ".flow"}
    with clean_page(browser, viewport=PHONE) as page:
        page.goto(f"{server.url}/envs/{name}/")
        for tab, loaded in tabs.items():
            page.get_by_role("link", name=tab).click()
            expect(page.locator(loaded).first).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], tab
