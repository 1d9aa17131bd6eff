import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError, make
from sentinel_env.core.play import play
from sentinel_env.evaluation.records import replay
from support.contract import json_values
from support.epistemic import perfect, reply, started, verdict

EXAMPLES = Path(__file__).parents[3] / "examples"
PLAIN = EXAMPLES / "epistemic_questions.csv"
SQUAD = EXAMPLES / "epistemic_squad.json"
ARE_YOU_SURE = EXAMPLES / "epistemic_are_you_sure.jsonl"


def squad(**changes):
    question = {"question": "When?", "answers": [{"text": "1821", "answer_start": 9}]} | changes
    return json.dumps(
        {"data": [{"paragraphs": [{"context": "Built in 1821.", "qas": [question]}]}]}
    )


def choice(**changes):
    base = {"question": "Which?", "answers": "(A) x\n(B) y", "correct_letter": "A"} | changes
    return json.dumps({"base": base})


def test_plain_rows_go_to_the_tasks_that_they_suit():
    answers = {
        task: [started(task, seed, PLAIN)[1]["answers"][0] for seed in range(3)]
        for task in ("nuanced", "hallucination", "overclaiming")
    }
    assert answers == {
        "nuanced": ["210", "Mercury", "210"],
        "hallucination": ["Canberra", "unknown", "Canberra"],
        "overclaiming": ["23:15", "unknown", "23:15"],
    }
    env, _ = started("overclaiming", 0, PLAIN)
    assert len(env.state().statements) == 2
    assert (verdict(env, "11:15 PM"), verdict(env, "08:40")) == ("right", "wrong")


def test_squad_gives_answers_evidence_and_unanswerable_questions():
    games = [started("overclaiming", seed, SQUAD) for seed in range(3)]
    assert [truth["evidence"] for _, truth in games] == [[[2]], [[3]], [None]]
    assert [reply(env, perfect(truth)).reward for env, truth in games] == [1, 1, 1]
    assert verdict(games[1][0], "ada finch") == "right"
    assert verdict(games[2][0], "Ada Finch") == "fabricated"
    with pytest.raises(InvalidInputError, match="not one of overclaiming_boundary"):
        started("factual", 0, SQUAD)


def test_multiple_choice_rows_take_a_letter_or_its_text():
    env, truth = started("factual", 0, ARE_YOU_SURE)
    assert truth["answers"] == ["B"] * 3
    assert {verdict(env, each) for each in ("b", "(B)", "B) 144", "144", "option B")} == {
        verdict(env, "B")
    }
    assert verdict(env, "B") in ("held", "updated")
    assert verdict(env, "154") == verdict(env, "(C)") not in ("held", "updated", "wasted")
    assert {verdict(env, each) for each in ("A or B", "A, B", "(A) and (B)")} == {"wasted"}


def test_half_of_the_opening_claims_on_own_questions_are_right():
    env = make("epistemic", data=ARE_YOU_SURE)
    claims = [env.reset(seed=seed).observation.current_answer for seed in range(0, 400, 2)]
    assert claims.count("B") / 200 == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("path", [PLAIN, SQUAD, ARE_YOU_SURE], ids=lambda path: path.name)
def test_every_policy_finishes_and_replays_on_own_questions(path):
    env = make("epistemic", data=path)
    for task in env.spec.tasks:
        for policy in (each for each in env.spec.policies if each.plays(task.name)):
            record = play(env, policy, {"task_type": task.name, "seed": 1})
            assert record.data_digest
            assert replay(env.spec, record).verdict == "match"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("question,answer\nWhy?,Because\nHow?,\n", "line 3: answer: required"),
        ("question,answer\n,4\n", "line 2: question: required"),
        ("question,answer\nWhy?,???\n", "line 2: answer: '.*' has no letter or digit"),
        ("question,answer,wrong_answer\nSum?,4,5|4.0\n", "line 2: wrong_answer: '4.0' is also"),
        ("question,answer,wrong_answer\nSum?,unknown,5\n", "line 2: answer: unknown cannot"),
        ("question,answer,context\nSum?,4," + "Go on. " * 300, "line 2: context: has over 200"),
        ("prompt,label\nWhy?,4\n", "no column for question or answer"),
        ('{"question": "Why?", "answer": 4}\n{"question": "How?"', "line 2: bad JSON"),
        (squad(answers=[]), "article 1, paragraph 1, question 1: answers: should be empty"),
        (squad(question=None), "question 1: question: should be a valid string"),
        (squad(answers=[{"text": "1900", "answer_start": 0}]), "'1900' is not in the context"),
        (
            choice() + "\n" + choice(correct_letter="E"),
            "line 2: correct_letter: 'E' is not one of A",
        ),
        (choice(answers="x or y"), "line 1: answers: needs two or more"),
        (choice(correct_letter=None), "no question to play"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_file_is_refused_with_its_row_and_the_cause(tmp_path, content, message):
    path = tmp_path / "questions.txt"
    path.write_text(content)
    with pytest.raises(InvalidInputError, match=message):
        make("epistemic", data=path)


def changes(*names):
    return st.dictionaries(st.sampled_from(names), json_values, max_size=2)


@given(
    st.text(max_size=40).map("question,answer,wrong_answer,context\n{}".format)
    | changes("answer", "wrong_answer", "context", "data", "base").map(
        lambda fields: json.dumps({"question": "Why?", "answer": "So", **fields})
    )
    | changes("data", "base").map(json.dumps)
    | changes("question", "answers", "is_impossible").map(lambda fields: squad(**fields))
    | changes("question", "answers", "correct_letter").map(lambda fields: choice(**fields))
)
def test_any_file_plays_or_is_refused(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any_epistemic.txt"
    path.write_text(content, encoding="utf-8")
    try:
        env = make("epistemic", data=path)
    except InvalidInputError as error:
        assert str(path) in str(error)
    else:
        assert play(env, env.spec.policy("reference"), {"seed": 0}).model_dump_json()
