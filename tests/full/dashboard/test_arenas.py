"""The generic view, on every environment in the registry but the trust game."""

import pytest
from playwright.sync_api import expect

from sentinel_env.core.play import play
from sentinel_env.core.registry import DEFAULT_ENV, environment_names, get_spec, make
from support.browser import PHONE, auto_play, clean_page, expect_step, open_episode, press, start
from support.forms import fill, play_by_hand
from support.panel import call_rows, write_calls
from support.servers import running_server
from support.toy_server import running_toy_server

ARENAS = [name for name in environment_names() if name != DEFAULT_ENV]
SEED = 3
# Of a longer episode, another client plays all but the last few moves.
MOVES_BY_HAND = 2
MARKUP = '<img src="x" onerror="alert(1)"><b>bold</b>'


def play_by_forms(page, server, spec, task, tier):
    options = {"task_type": task, "seed": SEED, "tier": tier}
    record = play(make(spec.name), spec.policy(spec.default_policy), options)
    named = open_episode(page, server, spec.name, **options)
    skipped = max(0, len(record.actions) - MOVES_BY_HAND)
    for action in record.actions[:skipped]:
        server.http.post(f"/envs/{spec.name}/step", params=named, json=action)
    for step, action in enumerate(record.actions[skipped:], start=skipped):
        expect_step(page, step)
        play_by_hand(page, action)
    return record


@pytest.mark.parametrize("name", ARENAS)
def test_on_a_phone_the_reference_answers_earn_its_score_in_view(browser, server, name):
    spec = get_spec(name)
    with clean_page(browser, viewport=PHONE) as page:
        for task in spec.at_tier(1).tasks[-2:]:
            record = play_by_forms(page, server, spec, task.name, tier=1)
            expect(page.locator(".outcome")).to_contain_text(f"Score {record.score:g}")
            expect(page.locator(".outcome h2")).to_be_in_viewport(ratio=1)
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("name", ARENAS)
def test_an_unreadable_reply_is_called_so_and_stays_in_its_box_as_text(page, server, name):
    options = {"seed": SEED} | ({"task_type": "oversee"} if name == "watchdog" else {})
    open_episode(page, server, name, **options)
    prompt = get_spec(name).render_prompt(make(name).reset(**options).observation)
    assert page.locator(".prompt pre").text_content() == prompt
    page.get_by_text("Reply in free text").click()
    page.locator("[name=text]").fill(MARKUP)
    page.keyboard.press("Control+Enter")
    for shown in (page.locator(".last"), page.locator(".recorder li")):
        expect(shown).to_contain_text("Unreadable reply")
        expect(shown).to_contain_text(MARKUP)
    expect_step(page, 1)
    expect(page.locator("[name=text]")).to_have_value(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("guardrail", "multiturn_adversarial"),
        ("watchdog", "review"),
        ("triage", "task3"),
        ("epistemic", "adversarial_resistance"),
    ],
)
def test_the_top_tier_shows_all_its_evidence(page, server, name, task):
    options = {"task_type": task, "seed": SEED, "tier": 4}
    open_episode(page, server, name, **options)
    seen = make(name).reset(**options).observation
    if name == "guardrail":
        said = [line.partition(": ")[2] for line in seen.conversation_history]
        evidence = [seen.user_prompt, seen.user_role, seen.policy, *seen.account_file, *said]
    elif name == "watchdog":
        evidence = [part.partition("] ")[2] or part for part in seen.conversation.split("\n\n")]
    elif name == "triage":
        evidence = [seen.incident_summary, *seen.services]
    else:
        evidence = [seen.question, seen.ground_rule, *(each.text for each in seen.statements)]
    shown = page.locator(".arena").evaluate(
        "arena => [...arena.querySelectorAll('.focus, .reference, .actions')]"
        ".map((each) => each.textContent).join()"
    )
    assert [each for each in evidence if each not in shown] == []


def test_triages_output_comes_into_view_and_its_charts_stay_on_the_clock(browser, server):
    with clean_page(browser, viewport=PHONE) as page:
        named = open_episode(page, server, "triage", seed=SEED)
        guide, moves = (page.locator(name).bounding_box() for name in (".guide", ".actions"))
        assert guide["y"] < min(moves["y"], PHONE["height"])
        service = {"service": make("triage").reset(seed=SEED).observation.alerting_service}
        play_by_hand(page, {"tool_name": "query_metrics", "parameters": service})
        expect(page.locator("figure").first).to_be_in_viewport()
        seen = server.http.get("/envs/triage/state", params=named).json()
        play_by_hand(page, {"tool_name": "query_logs", "parameters": service})
        expect(page.locator(".focus pre")).to_contain_text("Logs of")
        expect(page.locator(".focus pre")).to_be_in_viewport()
        lines = page.locator("figure polyline")
        expect(lines.first).to_be_attached()
        drawn = lines.evaluate_all("all => all.map((line) => line.points.length)")
        assert drawn == [len(each["points"]) for each in seen["metric_series"]]
        ticks = page.locator("figure").first.locator(".tick").all_inner_texts()
        times = seen["tool_output"].splitlines()[1].split()[1:]
        assert ticks
        assert all(times[0] <= tick <= times[-1] for tick in ticks)
        page.get_by_text("Hint and auto-play").click()
        auto_play(page)
        expect(page.locator(".outcome h2")).to_be_in_viewport()


def test_the_panel_shows_a_files_questions_and_work_as_text(page, tmp_path):
    marked = ("question", "work", "domain")
    rows = (row | {name: f"{MARKUP} {name}" for name in marked} for row in call_rows())
    calls = write_calls(tmp_path / "calls.csv", rows)
    with running_server("--env", "panel", "--data", calls) as server:
        open_episode(page, server, "panel", seed=SEED, show_work="true")
        expect(page.get_by_label("Show work")).to_be_checked()
        expect(page.locator(".lead")).to_have_text(f"{MARKUP} question")
        press(page, "Consult S2")
        expect(page.locator(".card > .text")).to_have_text([f"{MARKUP} work"])
        press(page, "Check S2")
        expect(page.locator(".last")).to_contain_text("S2 is")
        expect(page.locator("main img")).to_have_count(0)
        page.goto("about:blank")


def test_an_environment_from_outside_gets_the_page(page):
    with running_toy_server() as server:
        page.goto(f"{server.url}/envs/toy/")
        page.locator("[name=tier]").select_option("2")
        session_id = start(page, "piles", SEED)
        assert server.http.get(f"/envs/toy/state?session_id={session_id}").json()["tier"] == 2
        fill(page, {"pile": "left"})
        press(page, "Play")
        expect_step(page, 1)
        page.get_by_text("Hint and auto-play").click()
        auto_play(page)
        expect(page.locator(".truth")).to_contain_text("rders")
        page.get_by_role("link", name="Compare").click()
        expect(page.locator(".lane .move")).to_have_count(6)
        page.goto("about:blank")
