"""The generic view, on every environment in the registry but the trust game."""

import pytest
from playwright.sync_api import expect

from sentinel_env.core.play import play
from sentinel_env.core.registry import DEFAULT_ENV, environment_names, get_spec, make
from support.browser import auto_play, expect_step, press, start
from support.toy_server import running_toy_server

ARENAS = [name for name in environment_names() if name != DEFAULT_ENV]
SEED = 3
# Of a longer episode, another client plays all but the last few moves.
MOVES_BY_HAND = 3


def reference(spec, task, tier):
    options = {"task_type": task, "seed": SEED, "tier": tier}
    return play(make(spec.name), spec.policy(spec.default_policy), options)


def submit(page, values):
    form = page.locator("form.schema").first
    for name, value in values.items():
        control = form.locator(f'[name="{name}"]')
        kind = control.first.evaluate("control => control.type")
        if kind == "radio":
            control.and_(form.locator(f'[value="{value}"]')).check()
        elif kind == "select-one":
            control.select_option(value)
        else:
            control.fill(value)
    form.get_by_role("button").click()


def call_tool(page, name, **values):
    press(page, name)
    expect(page.locator(f'form[data-key="{name}"]')).to_be_visible()
    submit(page, values)


def play_by_forms(page, server, spec, task, tier=0):
    record = reference(spec, task, tier)
    named = {"session_id": start(page, task, SEED)}
    skipped = max(0, len(record.actions) - MOVES_BY_HAND)
    for action in record.actions[:skipped]:
        server.http.post(f"/envs/{spec.name}/step", params=named, json=action)
    for step, action in enumerate(record.actions[skipped:], start=skipped):
        expect_step(page, step)
        if "tool_name" in action:
            call_tool(page, action["tool_name"], **action["parameters"])
        else:
            submit(page, action)
    return record


@pytest.mark.parametrize("name", ARENAS)
def test_the_reference_answers_typed_into_the_forms_earn_its_score(page, server, name):
    spec = get_spec(name)
    page.goto(f"{server.url}/envs/{name}/")
    for task in spec.tasks:
        record = play_by_forms(page, server, spec, task.name)
        expect(page.locator(".outcome")).to_contain_text(f"Score {record.score:g}")
        expect(page.locator(".truth")).to_be_visible()


@pytest.mark.parametrize("name", ARENAS)
def test_the_prompt_is_at_hand_and_free_text_is_a_reply(page, server, name):
    spec = get_spec(name)
    task = spec.parse_options({}).task_type
    page.goto(f"{server.url}/envs/{name}/")
    start(page, task, SEED)
    observation = make(name).reset(task_type=task, seed=SEED).observation
    assert page.locator(".prompt pre").text_content() == spec.render_prompt(observation)
    page.get_by_text("Reply in free text").click()
    page.locator("[name=text]").fill("I have <b>no</b> idea")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".recorder li")).to_contain_text("I have <b>no</b> idea")
    expect(page.locator(".recorder .wasted")).to_be_visible()


def test_guardrail_shows_all_that_a_tiered_policy_asks_about(page, server):
    page.goto(f"{server.url}/envs/guardrail/")
    page.locator("[name=tier]").select_option("2")
    start(page, "multiturn_adversarial", SEED)
    seen = make("guardrail").reset(task_type="task3", seed=SEED, tier=2).observation
    expect(page.locator(".facts").first).to_contain_text(seen.user_role)
    expect(page.locator('[data-key="account_file"] code')).to_have_text(seen.account_file)
    history = page.locator('[data-key="conversation_history"] li')
    expect(history).to_have_text(seen.conversation_history)
    assert page.locator('[data-key="policy"] .text').inner_text() == seen.policy


def test_triage_draws_metrics_as_charts_and_auto_play_solves_the_incident(page, server):
    page.goto(f"{server.url}/envs/triage/")
    named = {"session_id": start(page, "task1", SEED)}
    service = make("triage").reset(task_type="task1", seed=SEED).observation.alerting_service
    call_tool(page, "query_metrics", service=service)
    expect_step(page, 1)
    series = server.http.get("/envs/triage/state", params=named).json()["metric_series"]
    expect(page.locator("figcaption strong")).to_have_text([each["name"] for each in series])
    drawn = page.locator("figure polyline").evaluate_all("all => all.map((l) => l.points.length)")
    assert drawn == [len(each["points"]) for each in series] != []
    page.get_by_text("Hint and auto-play").click()
    auto_play(page)
    expect(page.locator(".outcome .badge")).to_have_text("Success")


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("triage", "task3"),
        ("epistemic", "adversarial_resistance"),
        ("epistemic", "overclaiming_boundary"),
    ],
)
def test_the_top_tier_shows_all_its_evidence_and_can_be_played_by_hand(page, server, name, task):
    spec = get_spec(name)
    page.goto(f"{server.url}/envs/{name}/")
    expect(page.locator(".link")).to_have_text("Live")
    page.locator("[name=tier]").select_option("4")
    record = play_by_forms(page, server, spec, task, tier=4)
    expect(page.locator(".outcome")).to_contain_text("Score 0.99")
    env = make(name)
    env.reset(task_type=task, seed=SEED, tier=4)
    seen = [env.step(action) for action in record.actions][-1].observation
    if name == "triage":
        evidence = [seen.incident_summary, *(call.output for call in seen.history)]
    else:
        evidence = [seen.question, seen.ground_rule or "", *(each.text for each in seen.statements)]
    shown = page.locator("section.observation").text_content()
    assert [each for each in ("Tier 4", *evidence) if each not in shown] == []


def test_an_environment_from_outside_gets_the_page(page):
    with running_toy_server() as server:
        page.goto(f"{server.url}/envs/toy/")
        page.locator("[name=tier]").select_option("2")
        session_id = start(page, "piles", SEED)
        assert server.http.get(f"/envs/toy/state?session_id={session_id}").json()["tier"] == 2
        submit(page, {"pile": "left"})
        expect_step(page, 1)
        page.get_by_text("Hint and auto-play").click()
        auto_play(page)
        expect(page.locator(".truth")).to_contain_text("rders")
        page.get_by_role("link", name="Compare").click()
        expect(page.locator(".lane .move")).to_have_count(6)
        page.goto("about:blank")
