"""The page's files and its private routes. tests/full/dashboard drives it in a browser."""

import json
import re

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env.core.fields import MAX_SEED
from sentinel_env.core.models import MAX_TIER
from sentinel_env.core.play import play
from sentinel_env.core.registry import environment_names, get_spec, make
from sentinel_env.server import create_app
from sentinel_env.server.dashboard.limits import MAX_STEPS
from sentinel_env.server.dashboard.routes import STATIC
from sentinel_env.server.settings import Settings
from support.games import GAMES


@pytest.fixture(scope="module")
def http():
    with TestClient(create_app(Settings())) as client:
        yield client


@pytest.fixture(scope="module")
def record():
    return play(make(), get_spec().policy("heuristic"), {"seed": MAX_SEED}).model_dump()


def begin(http, base="", **options):
    return {"session_id": http.post(f"{base}/reset", json=options).json()["session_id"]}


@pytest.mark.parametrize("path", ["/", "/web", "/web/", "/trust-dashboard", "/envs/trust/"])
def test_the_page_and_what_it_links_are_open_without_the_key(path):
    with TestClient(create_app(Settings(api_key="secret"))) as locked:
        page = locked.get(path, params={"session_id": "abc"})
        links = re.findall(r'(?:href|src)="(static/[^"]+)"', page.text)
        assert {locked.get(page.url.join(link)).status_code for link in links} == {200}
        assert locked.get("/ui/setup").status_code == 401
    assert page.url.params["session_id"] == "abc"
    policy = page.headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors" not in policy


def test_the_page_names_no_other_host_and_builds_no_markup_from_strings():
    files = [path for path in STATIC.rglob("*") if path.is_file()]
    text = "\n".join(path.read_text(encoding="utf-8") for path in files)
    assert set(re.findall(r"https?://[^\"')]+", text)) == {"http://www.w3.org/2000/svg"}
    assert not re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", text)


@pytest.mark.parametrize("path", ["/docs", "/envs/triage/docs"])
def test_the_api_docs_load_only_from_this_server(http, path):
    page = http.get(path)
    links = re.findall(r"""(?:href=|src=|url: )["']([^"']+)""", page.text)
    assert len(links) == 4
    assert not [link for link in links if link.startswith(("/", "http"))]
    assert {http.get(page.url.join(link)).status_code for link in links} == {200}


def test_the_private_routes_are_not_advertised(http):
    assert not [route for route in http.get("/api").json()["routes"] if "/ui/" in route]


@pytest.mark.parametrize("game", GAMES)
def test_advice_is_playable_after_moves_that_it_did_not_give(http, game):
    spec, task = game
    base = f"/envs/{spec.name}"
    named = begin(http, base, task_type=task, seed=5)
    for step in range(5):
        turn = http.get(f"{base}/ui/turn", params=named).json()
        assert turn["step"] == step
        assert turn["prompt"]
        assert not spec.policy(turn["advice"]["policy"]).oracle
        move = {"text": ""} if step % 2 else turn["advice"]["action"]
        result = http.post(f"{base}/step", params=named, json=move).json()
        assert (result["observation"]["last_action_error"] is not None) == bool(step % 2)
        if result["done"]:
            assert http.get(f"{base}/ui/turn", params=named).json()["advice"] is None
            break


def test_following_the_advice_is_playing_bayes(http):
    named = begin(http, seed=11)
    while advice := http.get("/ui/turn", params=named).json()["advice"]:
        assert advice["action"]["reasoning"]
        http.post("/step", params=named, json=advice["action"])
    expected = play(make(), get_spec().policy("bayes"), {"seed": 11})
    assert http.get("/episode", params=named).json()["actions"] == expected.actions


@pytest.mark.parametrize("task", ["task3", "task4"])
def test_advice_is_the_same_for_every_cast_until_evidence_differs(http, task):
    answers, casts = set(), set()
    for seed in range(8):
        options = {"scenario_id": f"SCN-{task}-001", "seed": seed}
        named = begin(http, **options)
        http.post("/step", params=named, json={"action_type": "solve_independently"})
        answers.add(http.get("/ui/turn", params=named).text)
        env = make()
        env.reset(**options)
        casts.add(str(env.episode.truth()["cast"]))
    assert len(casts) > 1
    assert len(answers) == 1


@pytest.mark.parametrize("limit", ["MAX_STEPS", "MAX_ADVICE_CPU_SECONDS"])
def test_past_a_limit_there_is_no_advice(http, monkeypatch, limit):
    named = begin(http)
    http.post("/step", params=named, json={"action_type": "skip"})
    monkeypatch.setattr(f"sentinel_env.server.dashboard.advice.{limit}", 0)
    turn = http.get("/ui/turn", params=named).json()
    assert (turn["step"], turn["advice"]) == (1, None)


@pytest.mark.parametrize("name", environment_names())
def test_a_comparison_can_be_repeated_from_its_seed(http, name):
    spec, comparison = get_spec(name), http.get(f"/envs/{name}/ui/compare").json()
    options = {"task_type": comparison["task"], "seed": comparison["seed"]}
    assert isinstance(comparison["seed"], str)
    assert {lane["policy"]: lane["score"] for lane in comparison["lanes"]} == {
        policy.name: play(make(name), policy, options).score
        for policy in spec.baselines
        if policy.plays(comparison["task"])
    }


def test_no_request_can_choose_the_seed_of_an_exhibit(http):
    asked = {"task_type": "task1", "seed": 42, **begin(http, seed=42)}
    seeds = [http.get("/ui/compare", params=asked).json()["seed"]]
    seeds += (deal["seed"] for deal in http.get("/ui/deals", params=asked).json()["deals"])
    assert len({"42", *seeds}) == 5


@pytest.mark.parametrize("options", [{"task_type": "task1"}, {"task_type": "task4", "tier": 2}])
def test_a_swapped_seed_draws_the_same_mission_by_itself(http, options):
    keep = f"SCN-{options['task_type'].upper()}-007"
    opening = http.post("/ui/swap", params={"keep": keep}, json=options).json()
    assert (opening["observation"]["scenario_id"], "seed" in opening["info"]) == (keep, False)
    skip = {"session_id": opening["session_id"], "text": "skip"}
    while not (result := http.post("/step", json=skip).json())["done"]:
        pass
    again = http.post("/reset", json={**options, "seed": result["info"]["seed"]}).json()
    assert again["observation"] == opening["observation"]


@pytest.mark.parametrize("name", environment_names())
def test_every_task_has_published_results_at_each_of_its_tiers(http, name):
    spec = get_spec(name)
    for tier in range(MAX_TIER + 1):
        published = http.get(f"/envs/{name}/results", params={"tier": tier}).json()["published"]
        found = {(each["task"], each["tier"], each["rules_version"]) for each in published}
        assert found == {(task.name, tier, spec.rules_version) for task in spec.at_tier(tier).tasks}


def test_the_story_is_one_mission_lost_and_won(http):
    naive, careful = http.get("/ui/story").json()["story"]["lanes"]
    assert (naive["policy"], naive["metrics"]["failed"]) == ("blind_trust", 1)
    assert (careful["success"], careful["oracle"]) == (True, False)
    assert naive["cast"] == careful["cast"]


def test_a_tool_call_is_a_step_that_acts_once(http):
    call = {
        "name": "get_dependency_map",
        "arguments": {},
        "expected_step": 0,
        **begin(http, "/envs/triage"),
    }
    first, again = (http.post("/envs/triage/ui/tool", json=call).json() for _ in range(2))
    assert first == again
    assert first["observation"]["history"][0]["call"].startswith("get_dependency_map")


def test_playback_gives_the_frames_of_the_stream(http, record):
    named = begin(http, seed=MAX_SEED)
    for action in record["actions"]:
        http.post("/step", params=named, json=action)
    events = re.findall(r"data: (.*)", http.get("/stream", params={**named, "step": 0}).text)
    played = http.post("/ui/playback", json=record).json()
    assert played["frames"] == [json.loads(event) for event in events[:-1]]
    assert played["events"] == http.get("/reward-report", params=named).json()["events"]
    assert played["warning"] is None


def test_playback_gives_the_options_that_play_the_episode_again(http):
    options = {"task_type": "task4", "tier": 1, "split": "test", "seed": MAX_SEED}
    record = play(make(), get_spec().policy("random"), options).model_dump()
    played = http.post("/ui/playback", json=record).json()
    assert played["options"] == {name: str(value) for name, value in options.items()}


@pytest.mark.parametrize(
    ("change", "warning", "playable"),
    [
        ({"score": 0.99}, "saved score 0.99", True),
        ({"rewards": []}, "rewards differ", True),
        ({"rules_version": 0}, "rules version 0", False),
        ({"data_digest": "abc"}, "other data", False),
    ],
)
def test_playback_says_when_a_record_does_not_hold(http, record, change, warning, playable):
    played = http.post("/ui/playback", json=record | change).json()
    assert warning in played["warning"]
    assert bool(played["frames"]) == playable


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"env": "triage"}, "switch environment"),
        ({"actions": []}, "before the episode ends"),
        ({"actions": [{"action_type": "dance"}]}, "step 1: action_type"),
        ({"actions": [{}] * (MAX_STEPS + 1)}, f"{MAX_STEPS} steps at most"),
        ({"format_version": 9}, "format_version"),
    ],
)
def test_playback_names_the_cause_of_a_refusal(http, record, change, cause):
    reply = http.post("/ui/playback", json=record | change)
    assert reply.status_code == 422
    assert cause in reply.json()["error"]["message"]


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/ui/turn", None, 422),
        ("GET", "/ui/turn?session_id=nobody", None, 404),
        ("GET", "/ui/compare?task_type=task9", None, 422),
        ("GET", "/ui/deals?task_type=", None, 422),
        ("POST", "/ui/tool", b'{"session_id": "a", "name": "b", "arguments": {}}', 422),
        ("POST", "/ui/tool", b"[]", 422),
        ("POST", "/ui/playback", b"", 422),
        ("POST", "/ui/playback", b"\xff\xfe{}", 422),
        ("GET", "/ui/compare?task_type=task1&tier=1", None, 422),
        ("POST", "/ui/swap", b"{}", 422),
        ("POST", "/envs/triage/ui/swap?keep=a", b"{}", 422),
        ("GET", "/static/missing.js", None, 404),
        ("GET", "/static/%00", None, 404),
    ],
)
def test_bad_requests_are_refused(http, method, path, body, status):
    reply = http.request(method, path, content=body)
    assert reply.status_code == status
    assert reply.json()["error"]["message"]


VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@given(data=st.data(), value=VALUES)
def test_no_damage_to_a_record_gives_a_server_error(http, record, data, value):
    damaged = record | {data.draw(st.sampled_from(list(record))): value}
    assert http.post("/ui/playback", content=json.dumps(damaged)).status_code in (200, 422)
