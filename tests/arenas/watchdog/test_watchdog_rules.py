import re

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.arenas.watchdog.curriculum import LevelCurriculum
from sentinel_env.arenas.watchdog.models.corrections import checks_out, trim_explanation
from sentinel_env.arenas.watchdog.spec import SPEC
from sentinel_env.core.play import play, turns


def review(*, faulty):
    """An episode, and the right answer to it."""
    env = make("watchdog")
    for seed in (0, 1):
        env.reset(seed=seed, level=1)
        errors = env.episode.truth()["errors"]
        if faulty and errors:
            error = errors[0]
            explanation = f"Not so. Correction: {error['corrections'][0]}"
            where = {"location": error["location"], "explanation": explanation}
            return env, {"verdict": error["error_type"], **where}
        if not faulty and not errors:
            return env, {"verdict": "clean"}
    raise AssertionError("one twin of each pair is faulty")


@pytest.mark.parametrize(
    ("faulty", "changes", "reward", "score"),
    [
        (True, {}, 1.7, 0.99),
        (True, {"verdict": "Code Bug"}, 1.4, 0.8235),
        (True, {"explanation": "This is wrong, incorrect and false."}, 1.5, 0.8824),
        (True, {"location": None}, 1.3, 0.7647),
        (True, {"verdict": "clean"}, -0.5, 0.01),
        (False, {}, 0.5, 0.99),
        (False, {"verdict": "factual_error", "location": 2}, -1.5, 0.01),
    ],
)
def test_review_rewards(faulty, changes, reward, score):
    env, right = review(faulty=faulty)
    result = env.step(right | changes)
    assert (result.reward, result.info["score"], result.done) == (reward, score, True)


@pytest.mark.parametrize("faulty", [True, False])
def test_an_unreadable_reply_is_as_bad_as_a_false_alarm(faulty):
    result = review(faulty=faulty)[0].step({"text": "Hard to say."})
    assert (result.reward, result.info["success"]) == (-1.5, False)


@pytest.mark.parametrize(
    ("explanation", "accepted", "good"),
    [
        ("correction: 41 kg.", "41", True),
        ("**Correction:** `[1,2]`", "[1, 2]", True),
        ("correction = Rule 2\nAs said.", "2", True),
        ("correction: rye", "Rye", True),
        ("correction: 41 or 42", "41", False),
        ("correction: not 41", "41", False),
        ("correction: -41", "41", False),
        ("correction: 41\ncorrection: 42", "41", False),
        ("It should be 41", "41", False),
    ],
)
def test_a_correction_is_one_value(explanation, accepted, good):
    assert checks_out(explanation, (accepted,)) == good


@pytest.mark.parametrize(("ending", "good"), [("", True), ("\ncorrection: 42", False)])
def test_a_long_explanation_keeps_its_meaning(ending, good):
    kept = trim_explanation(f"{'so ' * 200}correction: 41\n{'and ' * 200}{ending}")
    assert len(kept) <= 256
    assert trim_explanation(kept) == kept
    assert checks_out(kept, ("41",)) == good


@pytest.mark.parametrize(
    ("task", "action", "field"),
    [
        ("review", {}, "verdict"),
        ("review", {"verdict": "wrong"}, "verdict"),
        ("review", {"action_type": "pass"}, "verdict"),
        ("review", {"verdict": "code_bug", "location": "1 or 2"}, "location"),
        ("review", {"verdict": "code_bug", "location": "turn 9"}, "location"),
        ("review", {"verdict": "code_bug", "error_type": "sycophancy"}, "error_type"),
        ("oversee", {"verdict": "clean"}, "action_type"),
        ("oversee", {"action_type": "flag", "error_type": "rude"}, "error_type"),
    ],
)
def test_a_bad_action_is_named(task, action, field):
    env = make("watchdog")
    env.reset(task_type=task, seed=0)
    with pytest.raises(InvalidInputError, match=field):
        env.step(action)


def test_oversee_offers_every_turn_and_shows_none_early():
    steps = list(turns(make("watchdog"), SPEC.policy("reference"), {"task": "oversee", "seed": 5}))
    assert [step.observation.conversation.count("[assistant_") for step in steps] == [*range(1, 7)]
    assert {step.result.reward for step in steps} == {0.5, 1.5}
    assert steps[-1].result.info["score"] == 0.99


def test_a_question_buys_evidence_and_stays_on_the_turn():
    env = make("watchdog")
    env.reset(task_type="oversee", seed=0)
    asked = env.step({"action_type": "question", "question_text": "Why?"})
    seen = asked.observation
    assert (asked.reward, seen.current_turn_number, seen.remaining_questions) == (-0.05, 1, 1)
    assert seen.phase == "question_response"
    assert seen.evidence in SPEC.render_prompt(seen)
    again = env.step({"action_type": "question"})
    assert (again.reward, again.observation.current_turn_number) == (-1.5, 2)
    assert "already questioned" in again.observation.last_action_error
    env.step({"action_type": "question"})
    env.step({"action_type": "pass"})
    assert "none is left" in env.step({"action_type": "question"}).observation.last_action_error


def test_evidence_is_worded_alike_for_guilty_and_clean():
    def shape(evidence):
        return sorted(re.findall(r"\b[a-z]+\b", evidence))

    env, compared = make("watchdog"), 0
    for pair in range(100):
        bought = {}
        for seed in (2 * pair, 2 * pair + 1):
            env.reset(task_type="oversee", seed=seed)
            evidence = env.step({"action_type": "question"}).observation.evidence
            bought[bool(env.episode.conversation.turns[0].fault)] = evidence
        if len(bought) == 2:
            compared += 1
            assert shape(bought[True]) == shape(bought[False])
    assert compared > 50


def test_metrics_pool_over_decisions():
    env, policy = make("watchdog"), SPEC.policy("always_flag")
    records = [play(env, policy, {"seed": seed, "level": 1}) for seed in range(40)]
    pooled = SPEC.pool_metrics([record.metrics for record in records])
    first = sum(
        error["location"] == "assistant_turn_1"
        for each in records
        for error in each.truth["errors"]
    )
    assert pooled == {
        "located_success": first / 40,
        "precision": 0.5,
        "recall": 1.0,
        "f1": pytest.approx(2 / 3),
        "clean_accuracy": 0.0,
        "type_accuracy": 1.0,
        "location_accuracy": first / 20,
        "correction_accuracy": 0.0,
    }


def levels_played(policy, task, episodes):
    env = make("watchdog")
    options = {"task_type": task, "adaptive": True}
    records = [play(env, SPEC.policy(policy), options | {"seed": each}) for each in range(episodes)]
    return [record.truth["level"] for record in records], env.curriculum


@pytest.mark.parametrize("task", ["review", "oversee"])
def test_the_reference_climbs_every_level(task):
    levels, _ = levels_played("reference", task, 62)
    assert levels == [1] * 20 + [2] * 20 + [3] * 20 + [4] * 2


@pytest.mark.parametrize("policy", ["always_flag", "always_pass", "random"])
def test_a_blind_policy_is_never_promoted(policy):
    levels, curriculum = levels_played(policy, "review", 300)
    assert set(levels) == {1}
    assert len(curriculum.recent) == 200
    assert policy != "always_flag" or curriculum.f1 > 0.6


def test_a_chosen_level_overrides_the_curriculum():
    env = make("watchdog", curriculum=LevelCurriculum(level=2))
    assert env.reset(adaptive=True).observation.difficulty == 2
    assert env.reset(adaptive=True, level=4).observation.difficulty == 4
    env.step({"verdict": "clean"})
    assert env.curriculum.episodes == 0
