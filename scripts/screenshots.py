"""Photograph the dashboard for the docs. With a folder as argument, every tab at every size.

Needs Playwright, and `chromium` on PATH.
"""

import sys
from itertools import product
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Browser, Page

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support import browser as pages  # noqa: E402
from support.servers import Server, running_server  # noqa: E402

MISSION_SEED = 0
INCIDENT_SEED = 3
# Each tab, and what shows that it has loaded.
TABS = {"Play": ".advice", "Compare": ".cast", "API": ".curl", "About": ".readiness .good"}


def save(page: Page, path: Path) -> None:
    page.screenshot(path=path, full_page=True)
    # Six bits a channel look the same, in a smaller file.
    ImageOps.posterize(Image.open(path).convert("RGB"), 6).save(path, optimize=True)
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
    pages.press(page, "query_metrics")
    page.locator(f'[data-key="query_metrics"] [value="{service}"]').check()
    pages.press(page, "Call")
    pages.expect_step(page, 1)
    pages.expect_advice(page)


def photograph_everything(browser: Browser, server: Server, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for viewport, scheme in product((pages.DESKTOP, pages.PHONE), ("light", "dark")):
        with pages.clean_page(browser, viewport=viewport, color_scheme=scheme) as page:
            catch_the_saboteur(page, server)
            for tab, loaded in TABS.items():
                page.get_by_role("link", name=tab).click()
                page.locator(loaded).first.wait_for()
                save(page, folder / f"{tab.lower()}-{viewport['width']}-{scheme}.png")


def main() -> None:
    with running_server() as server, pages.chromium() as browser:
        if len(sys.argv) > 1:
            return photograph_everything(browser, server, Path(sys.argv[1]))
        for name, scheme, stage in [
            ("dashboard", "dark", catch_the_saboteur),
            ("triage", "light", read_the_metrics),
        ]:
            with pages.clean_page(browser, color_scheme=scheme) as page:
                stage(page, server)
                save(page, ROOT / "docs" / "images" / f"{name}.png")
    return None


if __name__ == "__main__":
    main()
