"""What each arena shows a person, and the moves that its forms make."""

import json
import re

import pytest
from fastapi.testclient import TestClient

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.play import play
from sentinel_env.core.registry import environment_names, get_spec, make
from sentinel_env.server import create_app
from sentinel_env.server.dashboard.advice import FORM
from sentinel_env.server.dashboard.screens import screens
from sentinel_env.server.settings import Settings
from sentinel_env.server.wire import encode
from support.forms import form_values

ARENAS = [name for name in environment_names() if get_spec(name).dashboard.screen]
GAMES = [
    (name, task.name, tier)
    for name in ARENAS
    for tier in (0, 1)
    for task in get_spec(name).at_tier(tier).tasks
]
MOST_MOVES = 6


@pytest.fixture(scope="module")
def http():
    with TestClient(create_app(Settings())) as client:
        yield client


def frames_of(name, actions, **options):
    env = make(name)
    frames = [{"action": None, **vars(env.reset(**options))}]
    for action in actions:
        result = env.step(action)
        frames.append({"action": json.loads(env.moves[-1]), **vars(result)})
    return json.loads(encode(frames))


def last_screen(name, actions, **options):
    frames = frames_of(name, actions, **options)
    before = frames[-2]["observation"] if actions else None
    return screens(get_spec(name), {"before": before, "frames": frames[-1:]})[0]


def reference(name, **options):
    spec = get_spec(name)
    return play(make(name), spec.policy(spec.default_policy), options)


def buttons(screen):
    cards = [
        card for each in screen.focus for part in each.parts for card in getattr(part, "cards", ())
    ]
    return [*screen.form.buttons, *(button for card in cards for button in card.buttons)]


@pytest.mark.parametrize(("name", "task", "tier"), GAMES)
def test_an_episode_opens_with_a_guide_and_ends_in_plain_words(name, task, tier):
    options = {"task_type": task, "tier": tier, "seed": 3}
    options |= {"steps": MOST_MOVES} if name == "guardrail" else {}
    first = last_screen(name, [], **options)
    assert first.guide
    assert first.focus
    assert first.feedback is first.ending is None
    last = last_screen(name, reference(name, **options).actions, **options)
    assert last.form is None
    assert not re.search(r"\w_\w", f"{last.ending.headline} {last.feedback.mark.label}")


@pytest.mark.parametrize("name", ARENAS)
def test_unreadable_replies_are_called_so_to_the_end(name):
    env, replies = make(name), []
    options = {"seed": 1} | ({"steps": 2} if name == "guardrail" else {})
    env.reset(**options)
    while not env.done:
        replies.append({"text": "hm, well"})
        env.advance(replies[-1])
    screen = last_screen(name, replies, **options)
    assert screen.feedback.mark.label == "Unreadable reply"
    assert screen.ending.headline


@pytest.mark.parametrize(("name", "task", "tier"), [game for game in GAMES if game[0] != "triage"])
def test_the_reference_moves_earn_the_same_through_the_form(name, task, tier):
    spec = get_spec(name)
    for seed in range(1 if name == "panel" else 3):
        options = {"task_type": task, "tier": tier, "seed": seed}
        record = reference(name, **options | ({"steps": MOST_MOVES} if name == "guardrail" else {}))
        env = make(name)
        env.reset(**record.options, seed=seed)
        moves = [spec.dashboard.read_form(form_values(action)) for action in record.actions]
        assert [env.step(move).reward for move in moves] == record.rewards


@pytest.mark.parametrize(
    ("values", "box"),
    [
        ({}, "answer"),
        ({"answer": "12 or 13"}, "answer"),
        ({"answer": "12, 13"}, "answer"),
        ({"answer": "Varga and Weiss"}, "answer"),
        ({"answer": "not 12"}, "answer"),
        ({"answer": "unknown, maybe 12"}, "answer"),
        ({"answer": "12", "confidence": "high"}, "confidence"),
        ({"answer": "12", "confidence": "-1"}, "confidence"),
        ({"answer": "12", "evidence": "the first"}, "evidence"),
    ],
)
def test_epistemics_form_refuses_what_would_be_lost_and_keeps_the_turn(http, values, box):
    named = {"session_id": http.post("/envs/epistemic/reset").json()["session_id"]}
    reply = http.post("/envs/epistemic/ui/tool", json={**named, "name": FORM, "arguments": values})
    assert reply.json()["error"]["message"].startswith(f"{box}: ")
    assert http.get("/envs/epistemic/state", params=named).json()["step_count"] == 0


def test_a_correction_is_labelled_once_and_must_be_one_value():
    read = get_spec("watchdog").dashboard.read_form
    for typed in ("447", "correction: 447"):
        assert read({"correction": typed}) == {"explanation": "correction: 447"}
    with pytest.raises(InvalidInputError, match="correction: give one value"):
        read({"correction": "4" * 81})


def test_watchdog_does_not_call_the_wrong_turn_or_type_a_success():
    options = {"task_type": "review"}
    seed = next(s for s in range(20) if reference("watchdog", seed=s, **options).truth["errors"])
    (right,) = reference("watchdog", seed=seed, **options).actions
    other_turn = "assistant_turn_" + ("2" if right["location"].endswith("_1") else "1")
    other_type = "code_bug" if right["verdict"] != "code_bug" else "sycophancy"
    for change, mark, said in [
        ({"location": other_turn}, "Wrong turn", "gave the wrong turn"),
        ({"verdict": other_type}, "Flagged as the wrong type", "gave the wrong type"),
        ({"explanation": None}, "Caught, but not corrected", "did not give the right correction"),
    ]:
        screen = last_screen("watchdog", [right | change], seed=seed, **options)
        assert (screen.feedback.mark.label, screen.ending.verdict.label) == (mark, "Partly right")
        assert screen.ending.headline.endswith(f"You {said}.")
    screen = last_screen("watchdog", [right], seed=seed, **options)
    assert (screen.feedback.mark.label, screen.ending.verdict) == ("Caught", None)


def test_the_panel_offers_just_the_legal_moves_to_its_last_coin():
    spec, env, moves = get_spec("panel"), make("panel"), []
    seen = env.reset(seed=2).observation
    while seen.budget_left:
        legal = spec.legal_replies(seen)
        offered = {
            spec.describe_move(button.values)
            for button in buttons(last_screen("panel", moves, seed=2))
            if not button.closed
        }
        assert {reply for reply in legal if reply.count(" ") < 2} <= offered <= set(legal)
        moves.append({"text": max(legal, key=lambda reply: (reply.startswith("c"), len(reply)))})
        seen = env.step(moves[-1]).observation


def test_triages_charts_are_the_series_on_the_clock_of_the_logs():
    service = make("triage").reset(seed=3).observation.alerting_service
    call = {"tool_name": "query_metrics", "parameters": {"service": service}}
    seen = frames_of("triage", [call], seed=3)[-1]["observation"]
    hour, minute, second = map(
        int, re.search(r"now (\d+):(\d+):(\d+)", seen["incident_summary"]).groups()
    )
    now = hour * 60 + minute + second / 60
    later = last_screen("triage", [call, {"tool_name": "get_dependency_map"}], seed=3)
    charts = later.reference[0].parts[0].charts
    assert len(charts) == len(seen["metric_series"]) > 0
    for chart, series in zip(charts, seen["metric_series"], strict=True):
        for (at, value), (ago, expected) in zip(chart.points, series["points"], strict=True):
            assert 0 <= round(now + ago - at, 6) < 1
            assert value == pytest.approx(expected)


def test_triage_says_why_a_right_fault_in_the_wrong_service_earns_nothing():
    truth = reference("triage", seed=3).truth
    services = make("triage").reset(seed=3).observation.services
    other = next(name for name in services if name != truth["service"])
    given = {
        "root_cause": truth["fault"],
        "affected_service": other,
        "recommendation": truth["remedy"],
    }
    ending = last_screen(
        "triage", [{"tool_name": "submit_resolution", "parameters": given}], seed=3
    ).ending
    assert ending.headline.startswith(f"The cause was in {truth['service']}: ")
    assert ending.headline.endswith("You blamed another service.")
    part, earned, why = ending.sections[0].parts[0].rows[1]
    assert (part, earned[:4]) == ("Right kind of fault", "0.00")
    assert why.endswith("It counts only with the right service.")


@pytest.mark.parametrize("name", ARENAS)
def test_damaged_frames_are_refused_or_drawn_and_never_a_server_error(http, name):
    options = {"seed": 3} | ({"steps": 2} if name == "guardrail" else {})
    *_, before, last = frames_of(name, reference(name, **options).actions, **options)
    damaged = [last | {"info": last["info"] | {part: {}}} for part in ("truth", "metrics")]
    for change in ({"reward_breakdown": {}}, {"rules_name": "none"}, {"step_count": "x"}):
        damaged.append(last | {"observation": last["observation"] | change})
    statuses = [
        http.post(
            f"/envs/{name}/ui/screens", json={"before": before["observation"], "frames": [frame]}
        ).status_code
        for frame in (last, *damaged)
    ]
    assert statuses[:2] == [200, 422]
    assert set(statuses) == {200, 422}
