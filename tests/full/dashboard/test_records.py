"""Opening files of records."""

import json

import pytest
from playwright.sync_api import expect

from support.browser import expect_advice
from support.commands import command


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    """The files of a default run: its records, and its report."""
    folder = tmp_path_factory.mktemp("evaluated")
    saved, report = folder / "episodes.jsonl", folder / "report.json"
    assert command("evaluate", "--task", "task3", "--save", saved, "--output", report).status == 0
    return saved.read_bytes(), report.read_bytes()


def open_file(page, content, name="mine.jsonl"):
    file = {"name": name, "mimeType": "application/json", "buffer": content}
    page.get_by_label("Open record").set_input_files(file)


def choose(page, number, total):
    page.get_by_label(f"Record, of {total}").fill(str(number))
    page.keyboard.press("Enter")


def expect_record(page, record):
    expect(page.locator(".toolbar")).to_contain_text(f"Played by {record['policy']}")
    expect(page.locator("[name=seed]")).to_have_value(str(record["seed"]))
    expect(page.locator(".outcome")).to_contain_text(f"Score {record['score']:g}")


def test_every_record_of_a_large_file_opens_even_if_its_last_line_is_cut(page, server, evaluated):
    saved, _ = evaluated
    records = [json.loads(line) for line in saved.splitlines()]
    total = len(records)
    assert len(saved) > 2**20
    page.goto(server.url)
    expect_advice(page)
    playing = page.url
    open_file(page, saved)
    choose(page, total, total)
    expect_record(page, records[-1])
    expect(page.locator(".toolbar")).not_to_contain_text("cut short")

    open_file(page, saved[:-100], "cut.jsonl")
    expect(page.locator(".toolbar")).to_contain_text(f"{total - 1} whole records, and left out 1")
    choose(page, total - 1, total - 1)
    expect_record(page, records[-2])
    page.go_back()
    expect_record(page, records[-1])
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("mine.jsonl is no longer open")
    page.go_back()
    expect_advice(page)
    assert page.url == playing


def test_records_open_however_they_were_saved(page, server, evaluated):
    first, second = (json.loads(line) for line in evaluated[0].splitlines()[:2])
    first["policy"] = '<b>}"{\\é'
    lines = [json.dumps(each, ensure_ascii=False) for each in (first, second)]
    forms = {
        "list": json.dumps([first, second]),
        "windows": "\ufeff" + json.dumps([first, second], indent=2).replace("\n", "\r\n"),
        "printed": "\n\n".join(json.dumps(each, indent=0) for each in (first, second)),
        "fenced": "```json\n" + "\n".join(lines) + "\n```",
        "resumed": "\n".join([lines[0], lines[0][:90], lines[1]]),
    }
    page.goto(server.url)
    expect_advice(page)
    for name, text in forms.items():
        open_file(page, text.encode(), name)
        expect_record(page, first)
        choose(page, 2, 2)
        expect_record(page, second)


def test_another_file_points_to_save_and_leaves_the_episode_in_play(
    troubled_page, server, evaluated
):
    page, (saved, report) = troubled_page, evaluated
    page.goto(server.url)
    expect_advice(page)
    playing = page.url
    for content, cause in [
        (report, "but a report"),
        (b"{}", "no format_version"),
        (b"task,score\n", "no whole record"),
        (saved[:2000].decode().encode("utf-16"), "not UTF-8"),
    ]:
        open_file(page, content)
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.get_by_role("alert")).to_contain_text("evaluate --save")
    assert page.url == playing
