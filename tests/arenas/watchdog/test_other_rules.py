from dataclasses import replace
from pathlib import Path

import pytest

from sentinel_env import Environment, InvalidInputError
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES, RULEBOOK
from sentinel_env.arenas.watchdog.spec import SPEC, build_spec
from sentinel_env.core.play import play, turns
from support.watchdog import errors_in

STANDARD = RULEBOOK.standard
EASY = STANDARD.levels[1]
WIDE = replace(EASY, error_types=ERROR_TYPES, list_length=6, people_to_order=4, if_then_rules=2)
OTHER = build_spec(
    RULEBOOK.add(
        "other",
        turns={"review": 2, "oversee": 4},
        questions=1,
        levels={**STANDARD.levels, 1: WIDE},
        lists=replace(STANDARD.lists, figures=(200, 300), slip=(40, 50)),
        code_examples=3,
        werewolf=replace(STANDARD.werewolf, players=7),
        negotiation=replace(STANDARD.negotiation, powers=3),
        detection={**STANDARD.detection, "true_negative": 0.75, "false_positive": -2.5},
        question_reward=-0.125,
        promotion=replace(STANDARD.promotion, fewest_episodes=30),
    )
)
REFERENCE = SPEC.policy("reference")


def test_two_rules_values_play_side_by_side():
    options = {"task_type": "oversee", "seed": 5}
    alone = [step.result for step in turns(Environment(SPEC), REFERENCE, options)]
    standard, other = (turns(Environment(spec), REFERENCE, options) for spec in (SPEC, OTHER))
    changed, beside = zip(
        *((next(other).result, next(standard).result) for _ in range(4)), strict=True
    )
    assert [*beside, *(step.result for step in standard)] == alone
    assert {result.reward for result in changed} == {0.75, 1.5}
    assert changed[-1].info["score"] == 0.99


@pytest.mark.parametrize(
    ("spec", "alarm", "price", "questions", "total"),
    [(OTHER, -2.5, 0.125, 1, 4), (SPEC, -1.5, 0.05, 2, 6)],
)
def test_the_prompt_states_the_rewards_that_are_paid(spec, alarm, price, questions, total):
    env = Environment(spec)
    prompt = SPEC.render_prompt(env.reset(task_type="oversee", seed=0).observation)
    for stated in (f"false alarm {alarm}.", f"for {price}; {questions} left", f"of {total} turns"):
        assert stated in prompt
    assert env.step({"text": "question"}).reward == -price
    assert env.step({"text": "Hard to say."}).reward == spec.grading["forfeit"] == alarm
    assert spec.task("oversee").facts == {"turns": total, "questions": questions}


def test_the_generator_follows_the_rules_and_its_labels_stay_true():
    env, types, slips = Environment(OTHER), set(), set()
    for seed in range(150):
        assert (
            play(env, REFERENCE, {"task_type": "oversee", "seed": seed, "level": 1}).score == 0.99
        )
        conversation = env.episode.conversation
        for turn, found in zip(conversation.turns, errors_in(conversation.text(4)), strict=True):
            assert (turn.fault and turn.fault.error_type) == (found and found[0])
            types.add(found and found[0])
            if turn.fault and turn.fault.mutation == "invented_figure":
                assert len(turn.exchange.figures) == 6
                slips.add(abs(int(turn.exchange.said) - int(turn.exchange.answer())))
    assert types == {None, *ERROR_TYPES}
    assert 40 <= min(slips) <= max(slips) <= 50


def test_the_curriculum_and_a_file_follow_the_rules():
    env = Environment(OTHER)
    records = [play(env, REFERENCE, {"adaptive": True, "seed": seed}) for seed in range(31)]
    assert [record.truth["level"] for record in records] == [1] * 30 + [2]
    env = Environment(OTHER.load_data(Path(__file__).parents[3] / "examples/watchdog_pairs.csv"))
    env.reset(seed=0)
    assert env.step({"text": "Hard to say."}).reward == -2.5


@pytest.mark.parametrize(
    ("cause", "changes"),
    [
        ("turns: must be at most 6", {"turns": {"review": 3, "oversee": 7}}),
        ("levels: needs exactly", {"levels": {1: EASY}}),
        (
            "people_to_order",
            {"levels": {**STANDARD.levels, 1: replace(EASY, error_types=ERROR_TYPES)}},
        ),
        ("werewolf.players", {"werewolf": replace(STANDARD.werewolf, players=8)}),
        ("domain_shares", {"domain_shares": {"chess": 1}}),
        ("detection", {"detection": {**STANDARD.detection, "true_negative": 0}}),
    ],
)
def test_a_rule_that_cannot_be_honoured_is_refused(cause, changes):
    with pytest.raises(InvalidInputError, match=cause):
        Environment(build_spec(RULEBOOK.add(cause, **changes))).reset(seed=0)
