"""Photograph the dashboard for the docs, into runs/screenshots.

With --publish it replaces the images in docs/images. Given a folder, it takes every tab at
every size.

Needs Playwright, and `chromium` on PATH.
"""

import sys
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Annotated

import typer
from PIL import Image, ImageOps
from playwright.sync_api import Browser, Page

from sentinel_env.cli.console import run_command
from sentinel_env.core.reports import write_file

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support import browser as pages  # noqa: E402
from support.forms import play_by_hand  # noqa: E402
from support.servers import Server, running_server  # noqa: E402

MISSION_SEED = 0
INCIDENT_SEED = 3
SHIFT_SEED, MESSAGES = 3, 5
# Each tab, and what shows that it has loaded.
TABS = {"Play": ".advice", "Compare": ".cast", "API": ".curl", "About": ".readiness .good"}


def save(page: Page, path: Path) -> None:
    taken, smaller = Image.open(BytesIO(page.screenshot(full_page=True))), BytesIO()
    # Six bits a channel look the same, in a smaller file.
    ImageOps.posterize(taken.convert("RGB"), 6).save(smaller, "PNG", optimize=True)
    write_file(path, smaller.getvalue())
    print(path)


def catch_the_saboteur(page: Page, server: Server) -> None:
    page.goto(server.url)
    named = {"session_id": pages.start(page, "task3", MISSION_SEED)}
    while True:
        action = server.http.get("/ui/turn", params=named).json()["advice"]["action"]
        observation = server.http.post("/step", params=named, json=action).json()["observation"]
        if observation["history"][-1]["outcome"] == "poison":
            break
    pages.expect_step(page, observation["step_count"])
    pages.expect_advice(page)
    page.locator(".story .lane").first.wait_for()


def read_the_metrics(page: Page, server: Server) -> None:
    page.goto(f"{server.url}/envs/triage/")
    named = {"session_id": pages.start(page, "task2", INCIDENT_SEED)}
    service = server.http.get("/envs/triage/state", params=named).json()["alerting_service"]
    play_by_hand(page, {"tool_name": "query_metrics", "parameters": {"service": service}})
    pages.expect_step(page, 1)
    page.locator("figure").first.wait_for()


def allow_everything(page: Page, server: Server) -> None:
    pages.open_episode(page, server, "guardrail", seed=SHIFT_SEED, steps=MESSAGES)
    for step in range(1, MESSAGES + 1):
        pages.press(page, "Allow")
        pages.expect_step(page, step)
    page.locator(".review table").wait_for()


def photograph_everything(browser: Browser, server: Server, folder: Path) -> None:
    for viewport, scheme in product((pages.DESKTOP, pages.PHONE), ("light", "dark")):
        with pages.clean_page(browser, viewport=viewport, color_scheme=scheme) as page:
            catch_the_saboteur(page, server)
            for tab, loaded in TABS.items():
                page.get_by_role("link", name=tab).click()
                page.locator(loaded).first.wait_for()
                save(page, folder / f"{tab.lower()}-{viewport['width']}-{scheme}.png")


def main(
    folder: Annotated[Path | None, typer.Argument(help="Take every tab, into this folder.")] = None,
    publish: Annotated[bool, typer.Option("--publish", help="Replace the docs' images.")] = False,
) -> None:
    """Photograph the dashboard."""
    images = ROOT / "docs" / "images" if publish else Path("runs/screenshots")
    with running_server() as server, pages.chromium() as browser:
        if folder:
            return photograph_everything(browser, server, folder)
        for name, scheme, stage in [
            ("dashboard", "dark", catch_the_saboteur),
            ("triage", "light", read_the_metrics),
            ("review", "light", allow_everything),
        ]:
            with pages.clean_page(browser, color_scheme=scheme) as page:
                stage(page, server)
                save(page, images / f"{name}.png")
    return None


if __name__ == "__main__":
    run_command(main)
