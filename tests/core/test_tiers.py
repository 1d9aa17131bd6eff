"""The tier option, on the toy environment."""

import json
from dataclasses import replace

import pytest

from sentinel_env import Environment, InvalidInputError, make
from sentinel_env.client import HttpEnv
from sentinel_env.evaluation import Run, Tally, estimate, play, play_run
from sentinel_env.evaluation.records import replay
from support.playing import refusal, solo
from support.servers import ROOT
from support.toy_server import running_toy_server, toy_command
from toy.spec import SPEC

REFERENCE, LAZY = SPEC.policies


@pytest.fixture(scope="module")
def server():
    with running_toy_server() as running:
        yield running


def test_a_tier_is_played_shown_and_recorded():
    seen = Environment(SPEC).reset(tier="3").observation
    assert (seen.tier, len(seen.piles["left"])) == (3, 5)
    record = solo(SPEC, tier=3, seed=0)
    assert (record.tier, record.options["tier"], replay(SPEC, record).verdict) == (3, 3, "match")
    assert replay(SPEC, record.model_copy(update={"tier": 4})).verdict == "mismatch"
    assert solo(SPEC, tier=0, seed=0) == solo(SPEC, seed=0)


def test_rewards_are_deltas_from_tier_1_unless_asked_otherwise():
    assert sum(solo(SPEC, tier=1).rewards) == pytest.approx(0.99)
    assert sum(solo(SPEC, tier=1, reward_mode="graded").rewards) == sum(solo(SPEC).rewards) == 6


@pytest.mark.parametrize("tier", [-1, 5, 1.5, True, "hard"])
def test_an_unknown_tier_is_refused_by_name(tier):
    with pytest.raises(InvalidInputError, match=r"^tier: "):
        Environment(SPEC).reset(tier=tier)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("trust", "missions/coding_agent.yaml"),
        ("guardrail", "guardrail_prompts.csv"),
        ("triage", "triage_incident.yaml"),
        ("epistemic", "epistemic_questions.csv"),
        ("watchdog", "watchdog_pairs.csv"),
    ],
)
def test_a_users_file_has_no_tiers(name, data):
    with pytest.raises(InvalidInputError, match=r"^tier: .*your own"):
        make(name, data=ROOT / "examples" / data).reset(tier=1)


def tiers_played(env, policy, episodes, **options):
    options = {"adaptive": True, **options}
    return [play(env, policy, {**options, "seed": seed}).tier for seed in range(episodes)]


def test_adaptive_climbs_from_the_given_tier_only_on_success():
    assert tiers_played(Environment(SPEC), REFERENCE, 65, tier=2) == [2] * 20 + [3] * 20 + [4] * 25
    assert tiers_played(Environment(SPEC), LAZY, 25, tier=2) == [2] * 25
    assert tiers_played(Environment(SPEC), REFERENCE, 25) == [0] * 25


def test_each_curriculum_id_on_a_server_climbs_alone_and_a_run_ignores_them(server):
    with HttpEnv(server.url, SPEC) as env:
        assert tiers_played(env, REFERENCE, 21, tier=1)[-2:] == [1, 2]
        assert tiers_played(env, REFERENCE, 1, tier=1, curriculum_id="other") == [1]
        run = Run(SPEC, "piles", REFERENCE, range(21), {"tier": 1, "adaptive": True})
        assert list(play_run(run, lambda _: env)) == list(play_run(run))
    assert server.http.get("/envs/toy/climb").json()["tasks"]["piles"]["tier"] == 2


def test_the_leaderboard_and_recent_means_keep_tiers_apart(server):
    run = {"run_id": "secret", "agent_name": "climber", "split": "test"}
    with HttpEnv(server.url, SPEC) as env:
        for _ in range(10):
            play(env, REFERENCE, {**run, "tier": 1})
            play(env, LAZY, {**run, "tier": 2})
    boards = [server.http.get(f"/envs/toy/leaderboard?tier={tier}").json() for tier in range(3)]
    none, (first,), (second,) = (board["tasks"]["piles"] for board in boards)
    assert (none, first["score"], first["episodes"], second["episodes"]) == ([], 0.99, 10, 10)
    recent = server.http.get("/envs/toy/results").json()["recent"]
    assert [each["tier"] for each in recent if each["agent_name"] == "climber"] == [1, 2]
    assert refusal(server.http.get("/envs/toy/leaderboard?tier=9"))[0] == 422


def test_the_option_reaches_evaluate_and_resumes(tmp_path):
    flags = ["--env", "toy", "--option", "tier=2", "--json", "--save", tmp_path / "saved"]
    toy_command("evaluate", *flags, "--episodes", 2)
    (result,) = json.loads(toy_command("evaluate", *flags, "--episodes", 3, "--resume"))["results"]
    assert (result["tier"], len((tmp_path / "saved").read_text().splitlines())) == (2, 3)


def test_an_interval_counts_a_pair_of_twins_as_one_draw():
    assert estimate([0, 0, 1, 1, 0, 0], draws=[0, 0, 1, 1, 2, 2]) == estimate([0, 1, 0])
    run = Run(replace(SPEC, twin_seeds=True), "piles", LAZY, range(2))
    assert Tally(run, play_run(run)).result().ci95 is None
