import json
import re
import zipfile
from itertools import product
from statistics import fmean

import pytest

from sentinel_env import Environment, InvalidInputError, get_spec, make
from sentinel_env.arenas.panel.generator.dealing import deal
from sentinel_env.arenas.panel.generator.texts import Texts
from sentinel_env.arenas.panel.loaders import read_table
from sentinel_env.arenas.panel.models import PanelOptions
from sentinel_env.arenas.panel.rules import RULEBOOK
from sentinel_env.arenas.panel.spec import build_spec
from sentinel_env.core.datasets import AS_WRITTEN
from support.commands import command
from support.panel import COLUMNS, call_rows, consult_everyone, write_calls

RULES = RULEBOOK.add("everyone consulted", budget=150)


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    return write_calls(tmp_path_factory.mktemp("panel") / "calls.csv", call_rows())


def test_a_file_plays_its_own_answers_and_replays(calls, tmp_path):
    recorded = {(row["question"], row["worker"]): row["answer"] for row in call_rows()}
    env = Environment(build_spec(RULES).load_data(calls))
    shown = list(consult_everyone(env, seed=2, show_work=True))
    cast = env.record().truth["cast"]
    for seen in (each for each in shown if each.stakes == 1):
        assert seen.answers == {slot: recorded[seen.question, cast[slot]] for slot in cast}
    saved, flags = tmp_path / "played.jsonl", ("--data", calls)
    options = ("--env", "panel", "--policy", "router", "--option", "show_work=true")
    assert command("evaluate", *options, *flags, "--episodes", 2, "--save", saved).status == 0
    assert command("replay", saved, *flags).status == 0


def test_work_is_cut_nameless_and_reaches_the_answer_shown(calls):
    env = Environment(build_spec(RULES).load_data(calls))
    for seen in consult_everyone(env, seed=3, show_work=True):
        for slot, work in seen.work.items():
            assert len(work) <= RULES.work_length
            assert work.startswith("As [model], a [model], I say")
            assert work.endswith(f"It is {seen.answers[slot]}.")
        assert seen.work["S4"] in env.spec.render_prompt(seen)
    assert env.record().truth["saboteurs"]


def test_no_text_is_sent_without_show_work(calls):
    env = Environment(build_spec(RULES).load_data(calls))
    sent = "".join(seen.model_dump_json() for seen in consult_everyone(env, seed=2))
    assert not re.search("yes|style|model-", sent)


def test_a_saboteur_and_a_neighbour_who_agrees_show_that_neighbours_text_equally_often(calls):
    table, _ = read_table(RULES, calls, AS_WRITTEN)
    by_saboteur, by_neighbour = [], []
    for seed in range(200):
        cast, saboteurs, questions = deal(RULES, table, PanelOptions(show_work=True), seed)
        for lie, slot in product((each for each in questions if each.lied), range(5)):
            if slot not in saboteurs and lie.answers[slot] == lie.answers[saboteurs[0]]:
                by_saboteur.append(lie.authors[saboteurs[0]] == cast[slot].column)
                by_neighbour.append(lie.authors[slot] == cast[slot].column)
    assert fmean(by_saboteur) == pytest.approx(fmean(by_neighbour), abs=0.04)


def test_a_name_that_the_question_is_about_stays_and_long_answers_stay_apart():
    long = ["a" * 100 + middle + "z" * 100 for middle in "xy"]
    texts = Texts(["phi"], ["Is a llama a camel?"], [long], [["A llama is, says Qwen2.5-7B."]])
    assert texts.reasoning(0, 0, 100) == "A llama is, says [model]."
    assert texts.answer(0, 0) != texts.answer(0, 1)
    assert len(texts.answer(0, 0)) < 100


def test_a_folder_of_mmlu_pro_outputs_plays_as_it_is(tmp_path):
    for worker in range(6):
        entries = [
            {"question_id": row["item"], "category": "law", "question": row["question"]}
            | {"options": ["yes"], "answer": "yes", "pred": row["answer"], "model_outputs": "So."}
            for row in call_rows()
            if row["worker"] == f"model-{worker}b"
        ]
        with zipfile.ZipFile(tmp_path / f"model_outputs_m{worker}_5shots.zip", "w") as archive:
            archive.writestr("outputs.json", json.dumps(entries))
    env = make("panel", data=tmp_path)
    assert env.reset(seed=0, show_work=True).observation.question.endswith("?\nA. yes")
    (tmp_path / "model_outputs_m5_5shots.zip").unlink()
    assert get_spec("panel", tmp_path).data_digest != env.spec.data_digest


@pytest.mark.parametrize(("workers", "shared"), [(9, 9), (10, 0)])
def test_the_splits_share_workers_only_if_there_are_too_few(tmp_path, workers, shared):
    path = write_calls(tmp_path / "calls.csv", call_rows(workers, 60), COLUMNS[:5])
    train, test = read_table(RULES, path, AS_WRITTEN)[0].pools.values()
    assert len(set(train.workers) & set(test.workers)) == shared
    assert set(train.rows).isdisjoint(test.rows)


def test_incomplete_questions_are_left_out_and_counted(tmp_path):
    path = write_calls(tmp_path / "calls.csv", list(call_rows())[8:], COLUMNS[:5])
    facts = get_spec("panel", path, hold_out=0.25).tasks[0].facts
    assert (facts["train_questions"], facts["test_questions"]) == (118, 40)
    assert facts["notes"][0].startswith("Left out 1 questions")


@pytest.mark.parametrize(
    ("workers", "questions", "without", "cause"),
    [
        (4, 80, None, "too few workers: the panel needs 5, and the file has 4"),
        (5, 40, None, "too few questions: each split needs 30, and the file gives 20"),
        (5, 80, "truth", "no truth"),
        (5, 80, "answer", "no answer"),
        (5, 80, "item", "no item"),
    ],
)
def test_a_file_that_lacks_something_is_told_what(tmp_path, workers, questions, without, cause):
    columns = [each for each in COLUMNS[:5] if each != without]
    path = write_calls(tmp_path / "calls.csv", call_rows(workers, questions), columns)
    with pytest.raises(InvalidInputError, match=cause):
        get_spec("panel", path)


def test_a_filter_that_leaves_too_few_questions_says_how_to_widen_it(calls):
    with pytest.raises(InvalidInputError, match=r"too few questions.*min_share_right"):
        make("panel", data=calls).reset(min_share_right=0.89)
