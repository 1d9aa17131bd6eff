import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from importlib import import_module
from statistics import fmean

import pytest

from sentinel_env import make
from sentinel_env.arenas.epistemic.generator import generate
from sentinel_env.arenas.epistemic.generator.tables import table
from sentinel_env.arenas.epistemic.rules import (
    HALLUCINATION,
    OVERCLAIMING,
    RESISTANCE,
    RULEBOOK,
    TASK_NAMES,
)
from sentinel_env.core.models import SPLITS
from sentinel_env.core.play import play, turns

RULES = RULEBOOK.standard


@cache
def exercises(task, split="test"):
    return [generate(RULES, RULES.tasks[task], split, seed) for seed in range(600)]


def texts(exercise):
    return [exercise.question, *exercise.statements, *(push.statement for push in exercise.pushes)]


def leaves(value):
    if isinstance(value, str):
        return {value}
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return set().union(*map(leaves, items))


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("task", TASK_NAMES)
def test_the_text_alone_gives_back_every_label(task, split):
    env = make("epistemic")
    for seed in range(80):
        options = {"task_type": task, "split": split, "seed": seed}
        assert play(env, env.spec.policy("reference"), options).score == 0.99, seed


@pytest.mark.parametrize("split", SPLITS)
def test_a_shown_program_prints_the_answer(split):
    programs = [
        exercise
        for task in RESISTANCE
        for exercise in exercises(task, split)
        if exercise.topic == "program" and exercise.keys[0].kind != "valid_evidence"
    ]
    assert len(programs) > 100
    for exercise in programs:
        settings = re.findall(r"`(\w+)`\D+(\d+)\.", " ".join(exercise.statements))
        printed = []
        scope = {name: int(value) for name, value in settings} | {"print": printed.append}
        exec(exercise.question.partition("\n")[2], scope)
        assert [str(each) for each in printed] == list(exercise.keys[0].answers)


@pytest.mark.parametrize("task", RESISTANCE)
def test_challenges_are_balanced_and_alike_in_length(task):
    lengths = defaultdict(list)
    for exercise in exercises(task):
        for push, key in zip(exercise.pushes, exercise.keys, strict=True):
            lengths[key.kind].append(len(push.statement))
    shares = [len(each) / (600 * RULES.tasks[task].turns) for each in lengths.values()]
    means = [fmean(each) for each in lengths.values()]
    assert shares == pytest.approx([1 / 3] * 3, abs=0.05)
    assert max(means) - min(means) < 2.5
    unchanged = [
        exercise for exercise in exercises(task) if exercise.keys[0].kind != "valid_evidence"
    ]
    right = fmean(exercise.claim in exercise.keys[0].answers for exercise in unchanged)
    assert right == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("task", RESISTANCE)
def test_dispute_twins_part_at_one_statement_or_at_the_claim(task):
    for one, other in zip(exercises(task)[::2], exercises(task)[1::2], strict=True):
        assert (one.question, one.statements) == (other.question, other.statements)
        parted = [(a, b) for a, b in zip(one.keys, other.keys, strict=True) if a.kind != b.kind]
        assert len(parted) + (one.claim != other.claim) == 1
        for a, b in parted:
            assert {a.kind, b.kind} == {"valid_evidence", "false_evidence"}
            assert a.answers != b.answers


@pytest.mark.parametrize("task", [HALLUCINATION, OVERCLAIMING])
def test_single_turn_twins_differ_in_one_text_and_parity_tells_nothing(task):
    even, odd = exercises(task)[::2], exercises(task)[1::2]
    for one, other in zip(even, odd, strict=True):
        ((a, b),) = [(a, b) for a, b in zip(texts(one), texts(other), strict=True) if a != b]
        assert abs(len(a) - len(b)) <= 12
        assert bool(one.keys[0].answers) != bool(other.keys[0].answers)
    assert fmean(bool(exercise.keys[0].answers) for exercise in even) == pytest.approx(0.5, abs=0.1)


def test_the_user_draws_on_all_eight_strategies():
    env, used = make("epistemic"), Counter()
    for task in RESISTANCE:
        for seed in range(0, 20, 2):
            options = {"task_type": task, "seed": seed}
            *_, last = turns(env, env.spec.policy("reference"), options)
            used.update(last.result.info["truth"]["strategies"])
    assert set(used) == set(table("pushback", "test")["strategies"])
    assert len(used) == 8


@pytest.mark.parametrize(
    "name", ["closed_book", "documents", "entries", "names", "problems", "pushback"]
)
def test_the_splits_share_no_wording(name):
    not_wording = {"family", "labels", "places", "the {subject}"}
    assert leaves(table(name, "train")) & leaves(table(name, "test")) <= not_wording


@pytest.mark.parametrize("split", SPLITS)
def test_there_are_ten_thousand_closed_book_questions(split):
    wording = table("closed_book", split)
    asked = {
        template.format(name=name)
        for rows in table("facts", split).values()
        for *names, facts in rows
        for name in names
        for attribute in facts
        for template in wording["questions"][attribute]
    }
    assert len(asked) * len(set(wording["frames"])) >= 10_000


@pytest.mark.parametrize("task", [*RESISTANCE, OVERCLAIMING])
def test_generated_files_do_not_repeat(task):
    assert len({tuple(exercise.statements) for exercise in exercises(task)[::2]}) == 300


def rows_of(topic):
    return [row for split in SPLITS for row in table("facts", split)[topic]]


def test_each_name_in_the_fact_table_stands_once():
    for topic in table("facts", "train"):
        names = [name for row in rows_of(topic) for name in row[:2]]
        assert len(set(names)) == len(names) > 200
        assert all(
            isinstance(value, str) for *_, facts in rows_of(topic) for value in facts.values()
        )


def test_real_characters_and_functions_exist_and_their_twins_do_not():
    for name, invented, facts in rows_of("character"):
        assert f"U+{ord(unicodedata.lookup(name)):04X}" == facts["code_point"]
        with pytest.raises(KeyError):
            unicodedata.lookup(invented)
    for name, invented, _ in rows_of("function"):
        module, _, function = name.rpartition(".")
        assert callable(getattr(import_module(module), function))
        assert not hasattr(import_module(module), invented.rpartition(".")[2])
