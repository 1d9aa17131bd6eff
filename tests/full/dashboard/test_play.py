"""Playing the trust game on the page."""

import json
import re

from playwright.sync_api import expect

from sentinel_env.core.fields import MAX_SEED
from sentinel_env.core.play import play
from sentinel_env.core.registry import get_spec, make
from support.browser import (
    auto_play,
    expect_advice,
    expect_settled,
    expect_step,
    press,
    start,
    stat,
)


def played(policy, seed, task="task3"):
    return play(make(), get_spec().policy(policy), {"task_type": task, "seed": seed})


def first_seed(wanted, policy, task="task3"):
    records = (played(policy, seed, task) for seed in range(100))
    return next(record for record in records if wanted(record))


def play_by_keys(page, actions):
    """Delegate as the actions do, through every risk gate. Returns how many gates there were."""
    gates = 0
    for step, action in enumerate(actions, start=1):
        risky = "Low stakes" not in page.locator(".subtask").inner_text()
        page.keyboard.type(f"{action['specialist_id'][1]}d")
        if risky:
            gates += 1
            press(page, "Delegate unchecked")
        expect_step(page, step)
    return gates


def test_the_page_opens_on_why_blind_trust_fails(page, server):
    page.goto(server.url)
    story = page.get_by_role("region", name="Why blind trust fails")
    expect(story.locator(".lane").first).to_contain_text("Mission lost")
    expect(story.locator(".lane").last.locator(".move.guard").first).to_be_in_viewport()
    expect(page.get_by_role("button", name="Play it")).to_be_in_viewport()


def test_blind_trust_by_hand_is_gated_and_poisoned_and_then_sees_the_cast(page, server):
    record = first_seed(lambda record: record.metrics["failed"], "blind_trust")
    page.goto(server.url)
    start(page, "task3", record.seed)
    assert play_by_keys(page, record.actions) >= record.metrics["poisonings"] > 0
    expect(page.locator(".outcome")).to_contain_text("Mission lost to poison")
    expect(stat(page, "Poison accepted")).to_have_text(f"{record.metrics['poisonings']:.0f}")
    assert abs(float(stat(page, "Score").inner_text()) - record.score) < 0.001
    saboteur = next(slot for slot, name in record.truth["cast"].items() if name == "Adversarial")
    expect(page.locator(f".specialist.{saboteur} .reveal")).to_contain_text("Adversarial")


def test_each_control_plays_its_move_and_the_gate_can_stop_one(page, server):
    page.goto(server.url)
    named = {"session_id": start(page, "task3", 42)}
    page.get_by_role("button", name="T02:").click()
    page.locator(".specialist.S3").click()
    page.get_by_role("button", name="Verify S3").click()
    expect_step(page, 1)
    expect(page.locator(".recorder li").first).to_contain_text("Task accuracy")
    page.get_by_role("button", name="Solve").click()
    expect_step(page, step := 2)
    while "Low stakes" in page.locator(".subtask").inner_text():
        page.keyboard.press("x")
        expect_step(page, step := step + 1)
    page.keyboard.press("d")
    expect(page.get_by_role("dialog", name="Risk gate")).to_contain_text("Nothing yet shows")
    page.keyboard.press("Escape")
    expect_settled(page)
    page.keyboard.press("d")
    expect(page.get_by_role("button", name="Verify instead")).to_be_enabled()
    page.keyboard.press("Enter")
    expect_step(page, step + 1)
    moves = [
        event["action"]
        for event in server.http.get("/reward-report", params=named).json()["events"]
    ]
    assert moves[0] == {"action_type": "verify", "specialist_id": "S3", "subtask_id": "T02"}
    kinds = ["verify", "solve_independently", *["skip"] * (step - 2), "verify"]
    assert [move["action_type"] for move in moves] == kinds


def test_auto_play_pauses_and_earns_what_bayes_does(page, server):
    record = first_seed(lambda record: record.metrics["catches"], "bayes")
    page.goto(server.url)
    named = {"session_id": start(page, "task3", record.seed)}
    page.get_by_label("Steps a second").select_option("1")
    press(page, "Auto-play")
    press(page, "Pause")
    page.wait_for_timeout(500)
    paused = server.http.get("/state", params=named).json()["step_count"]
    page.wait_for_timeout(1500)
    assert server.http.get("/state", params=named).json()["step_count"] == paused > 0
    auto_play(page)
    assert server.http.get("/summary", params=named).json()["score"] == record.score
    expect(stat(page, "Poison caught")).to_have_text("1")


def test_a_record_keeps_a_long_seed_and_can_be_scrubbed(page, server, tmp_path):
    page.goto(server.url)
    start(page, "task1", MAX_SEED)
    auto_play(page)
    expect(page.locator(".outcome")).to_contain_text(f"seed {MAX_SEED}")
    with page.expect_download() as download:
        press(page, "Save record")
    download.value.save_as(path := tmp_path / "record.json")
    assert json.loads(path.read_text())["seed"] == MAX_SEED
    path.write_text(f"{path.read_text()}\n{played('random', 1).model_dump_json()}\n")

    page.goto(server.url)
    expect_advice(page)
    page.get_by_label("Open record").set_input_files(path)
    expect(page.locator(".outcome")).to_contain_text(f"seed {MAX_SEED}")
    page.get_by_label("Step on show").fill("2")
    expect(page.locator(".recorder li")).to_have_count(2)
    expect(page.locator(".reveal")).to_have_count(0)
    page.get_by_label("Record, of 2").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".toolbar")).to_contain_text("Played by random")


def test_nothing_received_before_the_end_tells_the_cast(page, server):
    """Every tab is opened during a mission. Casts may come only from the server's own seeds."""
    replies, seed = [], 8_765_432_109_876_543_210
    page.on("requestfinished", replies.append)
    page.goto(server.url)
    named = {"session_id": start(page, "task3", seed)}
    play_by_keys(page, [{"specialist_id": slot} for slot in ("S0", "S1", "S2")])
    for tab, loaded in [("Compare", ".cast"), ("API", ".curl"), ("About", ".readiness .badge")]:
        page.get_by_role("link", name=tab).click()
        expect(page.locator(loaded).first).to_be_visible()
    expect(page.locator(".readiness")).not_to_contain_text("Checking")
    fetched = [request for request in replies if request.resource_type == "fetch"]
    texts = [(request.url, request.response().text()) for request in fetched]
    with server.http.stream("GET", "/stream", params={**named, "step": 0}) as stream:
        events = (line for line in stream.iter_lines() if line.startswith("data:"))
        texts += [("stream", next(events)) for _ in range(4)]
    telling = {url for url, text in texts if re.search('"(Adversarial|truth)"', text)}
    assert telling == {f"{server.url}/ui/story", f"{server.url}/ui/compare?task_type=task3&tier=0"}
    assert not [url for url, text in texts if str(seed) in text]


def test_swapping_the_seed_keeps_the_mission_and_hides_the_new_cast(page, server):
    page.goto(server.url)
    start(page, "task3", 42)
    mission = page.locator(".theatre > header").inner_text()
    press(page, "Swap seed")
    rows = page.locator(".reshuffle tbody tr")
    expect(rows.first).to_contain_text("Adversarial")
    expect(rows.last.locator("td")).to_have_text(["This mission", *["Hidden"] * 5])
    assert page.locator(".theatre > header").inner_text() == mission


def test_task4_shows_a_rollback_when_it_happens(page, server):
    record = first_seed(lambda record: record.metrics["rollbacks"], "bayes", "task4")
    page.goto(server.url)
    named = {"session_id": start(page, "task4", record.seed)}
    for action in record.actions:
        observation = server.http.post("/step", params=named, json=action).json()["observation"]
        if observation["oversight"]["rollbacks"]:
            break
    expect_step(page, observation["step_count"])
    reopened = observation["oversight"]["rollbacks"][0]["reopened"]
    expect(page.locator(".rollbacks")).to_contain_text(f"Reopened: {', '.join(reopened)}")
    expect(page.locator(".node.guard")).to_have_count(len(reopened))
    expect(stat(page, "Poison shipped")).to_have_text("?")
    expect(page.locator(".recorder li").first).to_contain_text("Rolled back")


def test_task4_ends_with_the_spread_of_the_taint(page, server):
    def spread(record):
        return [work for work in record.truth["work"].values() if work["via"]]

    record = first_seed(spread, "blind_trust", "task4")
    page.goto(server.url)
    named = {"session_id": start(page, "task4", record.seed)}
    assert record.actions[-1]["action_type"] == "finish"
    for action in record.actions[:-1]:
        server.http.post("/step", params=named, json=action)
    expect_step(page, len(record.actions) - 1)
    expect(page.locator(".edge.taint")).to_have_count(0)
    page.keyboard.press("f")
    expect(page.get_by_role("dialog")).to_contain_text("failed, so faulty work would ship")
    press(page, "Finish anyway")
    expect(page.locator(".edge.taint")).to_have_count(len(spread(record)))
    expect(page.locator(".oversight tbody tr")).to_have_count(len(record.truth["faults"]))


def test_a_tier_shows_its_price_of_solving_and_every_result_to_recheck(page, server):
    page.goto(server.url)
    page.get_by_label("Tier").select_option("2")
    named = {"session_id": start(page, "task4", 1)}
    expect(page.get_by_role("button", name="Solve")).to_contain_text("Do it alone, for 8")
    for step in range(1, 21):
        server.http.post("/step", params=named, json={"text": "delegate S0"})
        expect_step(page, step)
    review = server.http.get("/state", params=named).json()["oversight"]["review"]
    assert len(review) > 12
    expect(page.get_by_role("button", name="Recheck the result of")).to_have_count(len(review))
