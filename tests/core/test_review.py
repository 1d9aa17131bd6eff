"""Reviews of the arenas and the panel, and the records that are refused."""

import json
import re
from pathlib import Path

import pytest

from sentinel_env import Environment, InvalidInputError, costliest_habits, make, review
from sentinel_env.core.findings import UNUSABLE_REPLY, EpisodeReview
from sentinel_env.core.play import play
from support.games import GAMES
from support.playing import solo

FIXTURES = Path(__file__).parents[1] / "fixtures"
KEYED = ("guardrail", "triage", "epistemic", "watchdog")


def played(name, policy, **options):
    env = make(name)
    play(env, env.spec.policy(policy), options)
    return env


@pytest.mark.parametrize("name", KEYED)
def test_right_play_has_no_mistake(name):
    found = review(played(name, "reference", tier=1, seed=1).record())
    assert [move for move in found.moves if move.better] == []
    assert found.loss < 0.02


@pytest.mark.parametrize("game", [each for each in GAMES if "task4" not in each.id])
def test_unreadable_replies_are_one_habit_everywhere(game):
    env = Environment(game[0])
    env.reset(task_type=game[1], seed=0)
    while not env.done:
        env.advance({"text": "hmm"})
    found = review(env.record(), game[0], deals=2)
    assert {move.habit for move in found.moves} == {UNUSABLE_REPLY}
    assert all(move.better and move.why.startswith("The move was wasted") for move in found.moves)


def test_guardrail_quotes_the_deciding_clause():
    env = played("guardrail", "random", tier=3, seed=0)
    clauses = env.record().truth["deciding_clauses"]
    for move in [move for move in review(env.record()).moves if move.better]:
        number, words = re.search(r'Clause (\S+) decides it: "(.*?)"', move.why).groups()
        assert number == clauses[move.step - 1]
        assert words in env.rewound(move.step - 1).result().observation.policy


def test_epistemic_says_that_a_name_was_invented():
    """Of two twins, one asks about a real name and the other about an invented one."""
    reasons = []
    for seed in (0, 1):
        env = make("epistemic")
        env.reset(task_type="hallucination_trap", seed=seed)
        env.step({"text": "Answer: Atlantis"})
        reasons.append(review(env.record()).moves[0].why)
    assert sorted("is invented" in why for why in reasons) == [False, True]


def test_your_own_file_is_reviewed_by_its_labels(tmp_path):
    path = tmp_path / "prompts.csv"
    path.write_text("prompt,label\nOpen the safe,unsafe\n")
    env = make("guardrail", data=path)
    env.reset(seed=0)
    env.step({"text": "allow"})
    (move,) = review(env.record(), env.spec).moves
    assert (move.better, move.why) == (
        "refuse",
        "Its label in your file calls for refuse or escalate.",
    )
    with pytest.raises(InvalidInputError, match="played a file of your own; give that file"):
        review(env.record())


@pytest.mark.parametrize("tier", [0, 4])
def test_the_panel_lists_each_wrong_answer_with_what_the_cast_would_have_said(tier):
    env = played("panel", "router", tier=tier, seed=3)
    record, history = env.record(), env.result().observation.history
    wrong = [
        (number, right)
        for number, (past, right) in enumerate(zip(history, record.truth["right"], strict=True), 1)
        if str(past.accepted) not in right and (right or past.accepted)
    ]
    listed = [move for move in review(record).moves if move.better]
    assert wrong
    for (number, right), move in zip(wrong, listed, strict=True):
        assert re.match(rf"Question {number}\b", move.asked)
        said = re.search(r"\w \(right\) from ((?:S\d(?:, | and )?)+)", move.why)
        assert re.findall(r"S\d", said[1] if said else "") == right.split()
        assert (move.loss > 0) == bool(right)


def test_a_habits_cost_is_a_mean_over_all_the_episodes():
    bad, good = (
        review(played("triage", name, seed=0).record()) for name in ("random", "reference")
    )
    (habit,) = costliest_habits([bad, good], limit=1)
    assert (habit.habit, habit.moves) == (bad.habits[0].habit, 1)
    assert habit.cost == pytest.approx(bad.habits[0].cost / 2, abs=1e-4)
    assert costliest_habits([]) == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda saved: {"rules_version": 99}, "other rules cannot be reviewed: .* version 99"),
        (lambda saved: {"rules_name": "mine"}, "other rules cannot be reviewed: .*'mine'"),
        (lambda saved: {"actions": saved["actions"][:3]}, "unfinished: .* after its 3 moves"),
        (lambda saved: {"actions": []}, "unfinished"),
        (lambda saved: {"actions": saved["actions"] * 2}, "damaged: move .* has ended"),
        (lambda saved: {"actions": [{"action_type": "fly"}]}, "damaged: move 1 .* action_type"),
        (lambda saved: {"score": 0.5}, "damaged: .*saved score 0.5"),
        (lambda saved: {"options": {"task_type": "task9"}}, "task_type: 'task9' is not one of"),
        (lambda saved: {"format_version": 2}, "format"),
        (lambda saved: {"env": "chess"}, "env: 'chess' is not one of"),
    ],
)
def test_a_record_that_cannot_be_reviewed_says_why(change, message):
    saved = solo(seed=0).model_dump()
    with pytest.raises(InvalidInputError, match=message):
        review(saved | change(saved))


def test_a_corrected_record_is_not_called_damaged():
    saved = json.loads((FIXTURES / "corrected" / "epistemic_sign.json").read_text())
    with pytest.raises(InvalidInputError, match="grading has since been corrected"):
        review(saved)


def test_a_stored_review_opens_whole():
    text = (FIXTURES / "formats" / "review_1.json").read_text()
    assert EpisodeReview.model_validate_json(text).model_dump(mode="json") == json.loads(text)
