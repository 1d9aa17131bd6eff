"""The page makes no move that the player did not mean, and loses nothing that they typed."""

from playwright.sync_api import expect

from sentinel_env.core.play import play
from sentinel_env.core.registry import get_spec, make
from support.browser import expect_settled, expect_step, open_episode, press
from support.forms import choose_tool, fill


def click_twice(page, name, gap):
    """Two clicks on one spot, whatever is there by the second."""
    button = page.get_by_role("button", name=name).first
    button.hover()
    expect(button).to_be_enabled()
    for wait in (gap, 500):
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(wait)
    expect_settled(page)


def moves(server, env, named):
    events = server.http.get(f"/envs/{env}/reward-report", params=named).json()["events"]
    return list({event["step"]: event["action"] for event in events}.values())


def test_a_double_click_is_one_move(page, server):
    named = open_episode(page, server, "guardrail", seed=3)
    for played, gap in enumerate((120, 200, 300), start=1):
        click_twice(page, "Allow", gap)
        assert len(moves(server, "guardrail", named)) == played
    named = open_episode(page, server, "trust", seed=42)
    click_twice(page, "Skip", 250)
    page.keyboard.type("xx", delay=120)
    expect_step(page, 2)
    assert len(moves(server, "trust", named)) == 2


def test_finish_asks_before_it_ships_open_subtasks(page, server):
    named = open_episode(page, server, "trust", task_type="task4", seed=1)
    left = server.http.get("/state", params=named).json()["subtasks_remaining"]
    page.get_by_role("button", name="Finish").focus()
    page.keyboard.type("\n\n", delay=120)
    expect(page.get_by_role("dialog")).to_contain_text(f"{left} subtasks would stay undone")
    press(page, "Keep working")
    expect_settled(page)
    assert moves(server, "trust", named) == []
    page.keyboard.press("f")
    press(page, "Finish anyway")
    expect(page.locator(".outcome")).to_be_visible()


def test_a_move_that_cannot_be_afforded_is_not_offered(page, server):
    named = open_episode(page, server, "trust", seed=42)
    seen = server.http.get("/state", params=named).json()
    while seen["budget"] - seen["budget_used"] > 1:
        seen = server.http.post("/step", params=named, json={"text": "?"}).json()["observation"]
    expect_step(page, seen["step_count"])
    for name, cost in [("Verify S0", 2), ("Solve", 4)]:
        button = page.get_by_role("button", name=name)
        expect(button).to_be_disabled()
        expect(button).to_contain_text(f"Costs {cost}, with 1 left")
    page.keyboard.type("vsd")
    expect(page.get_by_role("dialog")).to_contain_text("This may cost 2, with 1 left")
    assert len(moves(server, "trust", named)) == seen["step_count"]


def test_play_it_never_leaves_the_selected_subtask_unseen(page, server):
    options = {"task_type": "task3", "seed": 42}
    advised = play(make(), get_spec().policy("bayes"), options).actions[0]
    page.goto(server.url)
    page.get_by_label("Seed", exact=True).fill("42")
    with page.expect_response("**/reset") as reset:
        page.keyboard.press("Enter")
    named = {"session_id": reset.value.json()["session_id"]}
    expect(page.locator(f'[data-session="{named["session_id"]}"]')).to_be_attached()
    page.keyboard.press("3")
    expect(page.get_by_role("button", name="Delegate S3")).to_be_visible()
    expect(page.get_by_label("Seed", exact=True)).to_have_value("42")
    page.get_by_role("button", name="T02:").click()
    click_twice(page, "Select T01", 200)
    expect(page.locator(".subtask")).to_contain_text("T01")
    assert moves(server, "trust", named) == []
    press(page, "Play it")
    expect_step(page, 1)
    assert moves(server, "trust", named) == [advised]


def test_epistemics_form_plays_a_bare_answer_and_refuses_two(troubled_page, server):
    page, options = troubled_page, {"task_type": "factual_resistance", "seed": 3}
    right = play(make("epistemic"), get_spec("epistemic").policy("reference"), options).truth
    named = open_episode(page, server, "epistemic", **options)
    press(page, "Answer")
    expect(page.locator(".missing")).to_be_visible()
    fill(page, {"answer": "1 or 2"})
    page.keyboard.press("Enter")
    expect(page.locator(".problem")).to_contain_text("several different answers")
    expect(page.locator("[name=answer]")).to_have_value("1 or 2")
    assert moves(server, "epistemic", named) == []
    fill(page, {"answer": right["answers"][0]})
    press(page, "Answer")
    expect(page.locator(".last .badge")).to_contain_text("the right answer")
    expect(page.locator("[name=answer]")).to_have_value("")


def test_a_typed_correction_goes_with_its_own_move_or_is_asked_about(page, server):
    named = open_episode(page, server, "watchdog", task_type="oversee", seed=3)
    correction = page.locator("[name=correction]")
    correction.fill("41")
    press(page, "Ask for evidence")
    expect_step(page, 1)
    expect(page.get_by_role("button", name="Ask for evidence")).to_contain_text("Already asked")
    expect(page.get_by_role("button", name="Ask for evidence")).to_be_disabled()
    press(page, "Pass")
    expect(page.get_by_role("dialog")).to_contain_text("Correction: 41")
    press(page, "Go back")
    page.get_by_role("link", name="API").click()
    expect(correction).to_have_count(0)
    page.get_by_role("link", name="Play").click()
    page.locator("[name=error_type]").first.check()
    press(page, "Flag")
    expect_step(page, 2)
    expect(correction).to_have_value("")
    correction.fill("42")
    press(page, "Pass")
    press(page, "Discard it and play")
    expect_step(page, 3)
    expect(correction).to_have_value("")
    expect(page.locator("[name=error_type]:checked")).to_have_count(0)
    explained = [move.get("explanation") for move in moves(server, "watchdog", named)]
    assert explained == [None, "correction: 41", None]


def test_each_tool_keeps_what_was_typed_for_it(page, server):
    open_episode(page, server, "triage", seed=3)
    fill(page, {"query": "timed out", "severity": "warn"})
    choose_tool(page, "consult_runbook")
    fill(page, {"topic": "memory"})
    press(page, "Call")
    expect_step(page, 1)
    choose_tool(page, "query_logs")
    expect(page.locator("[name=query]")).to_have_value("timed out")
    expect(page.locator("[name=severity]:checked")).to_have_value("warn")
