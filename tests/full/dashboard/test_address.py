"""The address names the episode on show, and the toolbar describes it."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from sentinel_env.core.registry import make
from support.browser import expect_advice, expect_settled, expect_step, press, start
from support.servers import free_port, running_server


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def expect_toolbar(page, task, tier="0", seed="", adaptive=False):
    expect(page.locator("[name=task]")).to_have_value(task)
    expect(page.locator("[name=tier]")).to_have_value(tier)
    expect(page.locator("[name=seed]")).to_have_value(seed)
    expect(page.locator("[name=adaptive]")).to_be_checked(checked=adaptive)
    expect(page.locator(".toolbar")).not_to_contain_text("Not started")


def expect_another(page, session_id):
    expect(page.locator(f'.toolbar:not([data-session="{session_id}"]) .link')).to_have_text("Live")
    expect_settled(page)


def finish(page, server):
    skip = {"session_id": address(page)["play"], "text": "skip"}
    while not (result := server.http.post("/step", json=skip).json())["done"]:
        pass
    expect(page.locator(".outcome")).to_be_visible()
    return result


def test_reload_back_and_another_environment_return_to_the_episode_in_play(page, server):
    page.goto(f"{server.url}/?task=task4&tier=2&seed=7")
    expect_advice(page)
    first = address(page)
    page.keyboard.press("x")
    expect_step(page, 1)

    def expect_the_first():
        expect(page.locator(f'[data-session="{first["play"]}"] .link')).to_have_text("Live")
        expect_step(page, 1)
        expect_toolbar(page, "task4", "2", "7")
        assert address(page) == first

    page.reload()
    expect_the_first()
    start(page, "task1", 3)
    expect_toolbar(page, "task1", seed="3")
    page.go_back()
    expect_the_first()
    page.get_by_label("Environment").select_option("triage")
    expect_step(page, 0)
    page.go_back()
    expect_the_first()
    expect(page.get_by_label("Environment")).to_have_value("trust")
    for name, step in [("triage", 0), ("trust", 1)]:
        page.get_by_label("Environment").select_option(name)
        expect_step(page, step)
    expect_the_first()
    page.keyboard.press("x")
    expect_step(page, 2)

    page.goto(page.url.replace("tier=2", "tier=1"))
    expect_another(page, first["play"])
    expect_toolbar(page, "task4", "1", "7")


def test_the_toolbar_describes_the_episode_on_show(page, server):
    page.goto(server.url)
    page.get_by_label("Adaptive").check()
    expect(page.locator(".toolbar")).to_contain_text("Not started")
    page.get_by_label("Seed", exact=True).fill("42")
    opening = address(page)["play"]
    page.keyboard.press("Enter")
    expect_another(page, opening)
    page.keyboard.press("x")
    expect_step(page, 1)
    for tab in ("About", "Play"):
        page.get_by_role("link", name=tab).click()
        expect(page.get_by_role("link", name=tab)).to_have_attribute("aria-current", "true")
    expect_toolbar(page, "task3", seed="42", adaptive=True)

    finish(page, server)
    page.locator("[name=task]").select_option("task1")
    ended = address(page)["play"]
    press(page, "Play another")
    expect_another(page, ended)
    expect_toolbar(page, "task3", adaptive=True)
    page.get_by_label("Adaptive").uncheck()
    press(page, "Not started: undo")
    expect_toolbar(page, "task3", adaptive=True)


def test_the_seed_shown_after_a_swap_plays_that_mission_again(page, server):
    page.goto(server.url)
    session_id = start(page, "task2", 42)
    press(page, "Swap seed")
    expect_another(page, session_id)
    expect_toolbar(page, "task2")
    ending = finish(page, server)
    seed = int(re.search(r"seed (\d+)", page.locator(".outcome").inner_text())[1])
    first, again = make(), make()
    missions = [
        env.reset(task_type="task2", seed=each).observation.scenario_id
        for env, each in [(first, 42), (again, seed)]
    ]
    assert missions == [ending["observation"]["scenario_id"]] * 2
    assert again.episode.truth()["cast"] == ending["info"]["truth"]["cast"]


def test_after_a_restart_the_page_says_that_the_episode_is_gone(troubled_page):
    page, port = troubled_page, free_port()
    with running_server(port=port) as server:
        page.goto(f"{server.url}/?task=task2&seed=5&split=test")
        expect_advice(page)
    with running_server(port=port):
        expect(page.get_by_role("alert")).to_contain_text("you were playing is gone")
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("you were playing is gone")
        press(page, "Start a new episode")
        expect_advice(page)
        expect_toolbar(page, "task2", seed="5")
        expect(page.get_by_label("Split: test")).to_be_checked()
        page.close()


@pytest.mark.parametrize("query", ["tier=9", "task=<b>task9</b>", "seed=-1"])
def test_a_wrong_option_in_the_address_is_named(troubled_page, server, query):
    page = troubled_page
    page.goto(f"{server.url}/?{query}")
    expect(page.get_by_role("alert")).to_contain_text(query.partition("=")[0])
    page.locator("[name=seed]").fill("")
    press(page, "New mission")
    expect_advice(page)
