"""Real Chromium, on pages that report whatever reaches their console."""

import json
import re
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

WAIT_MILLISECONDS = 30_000
DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}


@contextmanager
def chromium():
    program = shutil.which("chromium")
    assert program, "the dashboard needs `chromium` on PATH"
    expect.set_options(timeout=WAIT_MILLISECONDS)
    flags = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    # With no GPU, emulating one costs more than all the rest.
    flags += ["--disable-gpu", "--disable-software-rasterizer"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def clean_page(browser, *, refusals=False, **options):
    """A page that must log no error. Chromium logs refused requests; `refusals` allows those."""
    errors = []

    def note(message):
        refused = refusals and message.text.startswith("Failed to load resource")
        if message.type == "error" and not refused:
            errors.append(f"{message.text} at {message.location['url']}")

    with browser.new_context(
        **{"viewport": DESKTOP, "reduced_motion": "reduce", **options}
    ) as context:
        page = context.new_page()
        page.set_default_timeout(WAIT_MILLISECONDS)
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(error.stack))
        try:
            yield page
        finally:
            print(*errors, sep="\n", end="")
    assert not errors


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def stat(page, label):
    return page.locator(f'.stat[data-key="{label}"] b')


def expect_step(page, step):
    expect(page.locator(".scrubber")).to_have_text(f"{step} / {step}")
    expect_settled(page)


def expect_settled(page):
    """The page ignores a move that follows another as closely as a double click."""
    expect(page.locator("dialog")).to_have_count(0)
    # What has changed is drawn on a frame.
    page.locator(":root").evaluate("() => new Promise(requestAnimationFrame)")
    expect(page.locator(".toolbar[data-session]:not([data-settling])")).to_be_attached()


def expect_advice(page):
    expect(page.locator(".advice:not(.stale) strong")).to_be_attached()


def start(page, task, seed):
    """Start an episode from the toolbar, and return its session's id."""
    expect(page.locator(".link")).to_have_text(re.compile("Live|Ended"))
    page.locator("[name=task]").select_option(task)
    page.get_by_label("Seed", exact=True).fill(str(seed))
    with page.expect_response("**/reset") as reset:
        page.get_by_role("button", name=re.compile("^New ")).click()
    session_id = reset.value.json()["session_id"]
    expect(page.locator(f'.toolbar[data-session="{session_id}"] .link')).to_have_text("Live")
    expect_advice(page)
    expect_settled(page)
    return session_id


def open_episode(page, server, env, **options):
    """Start an episode from the address, and return the query that names its session."""
    page.goto(f"{server.url}/envs/{env}/?{urlencode(options)}")
    expect(page.locator(".link")).to_have_text("Live")
    expect_advice(page)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return {"session_id": page.locator(".toolbar").get_attribute("data-session")}


def saved_record(page):
    with page.expect_download() as download:
        press(page, "Save record")
    return json.loads(download.value.path().read_text())


def auto_play(page):
    page.get_by_label("Steps a second").select_option("20")
    press(page, "Auto-play")
    expect(page.locator(".outcome")).to_be_visible(timeout=4 * WAIT_MILLISECONDS)
